#pragma once

#include "core/assets/rig/mip_chain.h"
#include "core/assets/rig/pose.h"
#include "core/documents/project/scene.h"

namespace rigkiln {

/// A rig as a view draws it, where colours alone cannot do that. Any pose of the rig fits it.
struct Display {
    std::shared_ptr<const Rig> rig;
    std::shared_ptr<const std::vector<MipChain>> textures; ///< The view's textures; null to use the rig's own.
    /// The rig's vertex for each vertex of each mesh, where the view has other vertices. Otherwise it is empty.
    std::vector<std::vector<std::uint32_t>> sourceVertices;

    /// Puts the vertices that caches give a pose in the order of the view's.
    void renumber(Pose& pose) const;
};

/// Leaves the scene's hidden meshes out, and gives the UV and wireframe views their textures. So every backend draws
/// those with no code of its own.
[[nodiscard]] Result<Display> makeDisplay(const std::shared_ptr<const Rig>& rig, const Scene& scene);

} // namespace rigkiln
