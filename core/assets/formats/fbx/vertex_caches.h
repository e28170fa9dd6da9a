#pragma once

#include "core/assets/formats/fbx/document.h"
#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln::fbx {

/// The point caches that an FBX names: 3ds Max's PC2 files and Maya's nCaches.
class VertexCaches {
public:
    VertexCaches(const Document& document, Path folder);

    /// Opens the geometry's cache, if it has one, for the rig's meshes from `firstMesh` on. `toModel` is their
    /// geometric transform. It rejects (see reject.h) a cache that is missing or does not fit.
    void add(const Object& geometry, const glm::mat4& toModel, int firstMesh, Rig& rig);
    /// Plays the caches in each of the rig's clips, at their own times. With no clip, they get one.
    void addToClips(Rig& rig) const;

private:
    const Document& document_;
    Path folder_;
    std::vector<std::pair<CacheChannel, double>> channels_; ///< Each has the time of its first sample, in seconds.
};

} // namespace rigkiln::fbx
