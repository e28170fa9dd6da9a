#pragma once

#include "core/assets/rig/mip_chain.h"
#include "core/playback/lod/flat_view.h"
#include "core/playback/vat/vat.h"

namespace rigkiln {

/// Which parts of a character take an instance's tint.
struct Tinting {
    std::vector<bool> meshes; ///< For each of the bake's meshes; if it is empty, all do.
    /// The levels of a picture on the first UVs whose red is a further factor, or null.
    std::shared_ptr<const MipChain> mask;

    [[nodiscard]] float weightOf(std::size_t mesh) const { return meshes.empty() || meshes[mesh] ? 1 : 0; }
    bool operator==(const Tinting&) const = default;
};

/// A baked character, with all that decides how its surface looks.
struct Appearance {
    const Vat& vat;
    std::span<const MipChain> textures;
    const Tinting& tinting;
};

/// A point of a character's surface. Colours are linear.
struct SurfaceSample {
    glm::vec3 position{0};
    glm::vec3 normal{0}; ///< It is turned to the side that is seen.
    glm::vec3 colour{0};
    glm::vec3 emissive{0};
    float metallic = 0;
    float roughness = 0;
    float occlusion = 0;
    float tint = 0;
};

/// Some of a character's triangles in one pose, to be looked at from many sides.
class PosedSurface {
public:
    /// `triangles` has the indices to use of each mesh. Holds on to what `appearance` refers to.
    PosedSurface(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                 const FrameBlend& blend);

    [[nodiscard]] std::span<const glm::vec3> positions() const { return positions_; }
    /// The nearest surface at each of a view's points, with rows from the top.
    [[nodiscard]] std::vector<std::optional<SurfaceSample>> look(const FlatView& view) const;

private:
    struct Source {
        int mesh;
        std::uint32_t vertex;
        glm::vec3 normal;
        glm::vec3 colour;
    };

    [[nodiscard]] const Material& materialOf(glm::uvec3 triangle) const;
    [[nodiscard]] glm::vec4 uvsAt(glm::uvec3 triangle, glm::vec3 weights) const;
    [[nodiscard]] glm::vec4 texel(int texture, glm::vec2 uv) const;
    [[nodiscard]] bool isSolid(glm::uvec3 triangle, glm::vec3 weights) const;
    [[nodiscard]] SurfaceSample sample(glm::uvec3 triangle, glm::vec3 weights, bool isBack) const;

    Appearance appearance_;
    std::vector<glm::vec3> positions_;
    std::vector<Source> sources_;
    std::vector<glm::uvec3> triangles_;
};

} // namespace rigkiln
