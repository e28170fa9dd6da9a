#pragma once

#include "core/assets/formats/gltf/document.h"
#include "core/assets/formats/visibility.h"

namespace rigkiln::gltf {

// In these, `nodes` gives the rig's node for each of the file's.

/// The number of copies that EXT_mesh_gpu_instancing draws of a node's mesh; 1 without it.
[[nodiscard]] std::int64_t instanceCount(Document& document, const Json& node);
/// Adds a child of `parent` for each instance of EXT_mesh_gpu_instancing, and returns them; none without it.
[[nodiscard]] std::vector<int> addInstanceNodes(Document& document, const Json& node, int parent, Rig& rig);

/// Reads the constraints of VRMC_node_constraint, each after those that it depends on.
void readConstraints(Document& document, std::span<const int> nodes, Rig& rig);

/// Plays KHR_node_visibility. A mesh that is never shown is marked as hidden.
class Visibility {
public:
    Visibility(Document& document, std::span<const int> nodes, Rig& rig);

    /// Adds keys of one number, which is 0 while `node` is hidden, to the last of the rig's clips.
    void addKeys(int node, const Channel& keys);
    /// Call it once all meshes and clips have been read.
    void apply();

private:
    Rig& rig_;
    std::vector<bool> isVisible_;
    AnimatedVisibility animated_;
};

} // namespace rigkiln::gltf
