#pragma once

#include "render/crowd/clip_atlas.h"

namespace rigkiln::gpu {

/// How an instance is drawn for one eye. Instances are listed by the number of their class.
struct DrawClass {
    Eye eye = Eye::Camera;
    int character = 0;
    int tier = 0;
    bool inCompute = false;

    [[nodiscard]] static int count(const Cast& cast) {
        return 2 * static_cast<int>(cast.performers.size()) * tierCount * 2;
    }
    [[nodiscard]] static DrawClass numbered(int number, const Cast& cast) {
        const int perEye = count(cast) / 2;
        return {static_cast<Eye>(number / perEye), number % perEye / (2 * tierCount), number / 2 % tierCount,
                number % 2 == 1};
    }
};

/// The instances that one group of threads chooses for.
inline constexpr int blockSize = 64;

/// Mirrors Role in shaders/crowd_motion.glsl.
struct RoleTable {
    glm::vec4 sphere;
    std::uint32_t below;
    float scale;
    float size;
    std::uint32_t frameTexels;
    std::uint32_t clipCount;
    std::uint32_t lodCount;
    float stride;
    std::uint32_t lapsPerStride;
    std::array<glm::uvec4, CrowdSettings::mostClips> clips;
    std::array<glm::uvec4, tierCount> tiers;

    bool operator==(const RoleTable&) const = default;
};

/// `crossover` is 0 to keep everything from the compute rasteriser.
[[nodiscard]] std::vector<RoleTable> roleTables(const CrowdFrame& crowd, const ClipAtlas& atlas, float crossover);

/// Mirrors CrowdBlock in shaders/crowd_job.glsl.
struct CrowdUniforms {
    std::array<Frustum, 2> frusta;
    glm::vec3 eye;
    float focalLength;
    glm::vec3 forward;
    float zoom;
    glm::vec2 middle;
    float spacing;
    float scaleSpread;
    std::array<glm::uvec4, 2> clocks;
    std::int32_t count;
    std::int32_t columns;
    Placement placement;
    Behaviour behaviour;
    std::uint32_t seed;
    std::uint32_t phaseSpread;
    std::uint32_t rateSpread;
    std::uint32_t tintSpread;
    std::uint32_t turnSpread;
    std::uint32_t holds;
    std::uint32_t stops;
    float fade;
    float lodError;
    float sunPixels;
    float mostPixels;
    std::uint32_t skinnedCount;
    std::uint32_t times;
    std::uint32_t showsTiers;
    std::int32_t classCount;
    std::int32_t blockCount;
    std::uint32_t drawCount;
};

[[nodiscard]] CrowdUniforms crowdUniforms(const Frame& frame, std::size_t drawCount);

/// An instance's state as shaders/crowd_choose.comp stores it, for a device that cannot run that. `pose` is where a
/// skinned one's is.
[[nodiscard]] std::array<glm::uvec4, 3> packState(const Instance& instance, const RoleTable& role,
                                                  std::optional<std::uint32_t> pose);

} // namespace rigkiln::gpu
