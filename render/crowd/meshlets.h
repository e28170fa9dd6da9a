#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// Whether the compute rasteriser can draw a mesh of a tier: it tests no alpha but an impostor's.
[[nodiscard]] inline bool suitsCompute(const Rig& rig, int mesh, int tier) {
    return tier == impostorTier || rig.materials[rig.meshes[mesh].material].alphaCutoff <= 0;
}

/// Every tier of a crowd's characters in pieces of up to 256 points and 508 triangles, as
/// shaders/raster.glsl and raster_shade.glsl read them.
struct Meshlets {
    struct Range {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    /// An impostor's meshlet holds this many copies of its triangle, one for each instance.
    static constexpr std::uint32_t impostorsEach = 64;

    /// `rig` is that of `crowdAssets`, or a copy with other normals.
    Meshlets(Device& device, const CrowdAssets& crowdAssets, const Rig& rig);

    Buffer points;
    Buffer triangles;
    Buffer sources;
    std::uint32_t verticesAt = 0;                     ///< Where the vertices start in `sources`, in vectors.
    std::vector<std::array<Range, tierCount>> ranges; ///< Each character's meshlets, by tier.
    std::vector<int> firstVertices;                   ///< The index of each mesh's first vertex.
    std::vector<int> textureSets;                     ///< A mesh of each set of textures.
};

} // namespace rigkiln::gpu
