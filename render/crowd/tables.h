#pragma once

#include "render/crowd/clip_atlas.h"

namespace rigkiln::gpu {

/// How an instance is drawn for one view. Instances are listed by the number of their class.
struct DrawClass {
    ViewKind viewKind = ViewKind::Camera;
    int character = 0;
    int tier = 0;
    bool inCompute = false;

    [[nodiscard]] static int countInView(const CrowdAssets& crowdAssets) {
        return static_cast<int>(crowdAssets.characters.size()) * tierCount * 2;
    }
    [[nodiscard]] static int count(const CrowdAssets& crowdAssets) {
        return (1 + Lighting::maxCascades) * countInView(crowdAssets);
    }
    [[nodiscard]] static DrawClass numbered(int number, const CrowdAssets& crowdAssets) {
        const int perView = countInView(crowdAssets);
        return {static_cast<ViewKind>(number / perView), number % perView / (2 * tierCount), number / 2 % tierCount,
                number % 2 == 1};
    }
};

/// The number of instances whose classes one group of threads chooses.
inline constexpr int blockSize = 64;

/// Mirrors CharacterParams in shaders/crowd_motion.glsl.
struct CharacterTable {
    glm::vec4 sphere;
    std::uint32_t below;
    float scale;
    float size;
    std::uint32_t frameTexels;
    std::uint32_t drawnClips;
    std::uint32_t lodCount;
    std::int32_t groupEnd;
    Turns facing;
    glm::vec2 travel;
    std::uint32_t laps;
    std::uint32_t stridesPerLap;
    std::uint32_t pauses;
    std::uint32_t colourCount;
    std::int32_t groupStart;
    std::int32_t posesPerClip;
    std::array<std::uint32_t, Role::maxColours> colours;
    std::array<glm::uvec4, CrowdSettings::maxClips> clips;
    std::array<glm::uvec4, tierCount> tiers;

    bool operator==(const CharacterTable&) const = default;
};

/// Returns a table for each character. `crossover` is in pixels, and 0 keeps everything from the compute
/// rasteriser.
[[nodiscard]] std::vector<CharacterTable> characterTables(const CrowdFrame& crowd, const ClipAtlas& atlas,
                                                          float crossover);

/// Mirrors CrowdBlock in shaders/crowd_job.glsl.
struct CrowdUniforms {
    std::array<Frustum, 1 + Lighting::maxCascades> frusta;
    glm::vec4 maxPixelsInView;
    glm::vec3 eye;
    float focalLength;
    glm::vec3 forward;
    float zoom;
    glm::vec2 middle;
    float spacing;
    std::uint32_t scaleSpread;
    std::array<glm::uvec4, 2> clocks;
    glm::uvec4 layoutStarts; ///< Where the lanes, their points and the heights start among the layout's words.
    glm::vec2 groundOrigin;
    glm::ivec2 groundSize;
    float groundScale;
    float jitter;
    WalkParams walk;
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
    float fade;
    float lodError;
    std::uint32_t viewCount;
    std::uint32_t culls;
    std::uint32_t listRoom;
    float maxPixels;
    std::uint32_t skinnedCount;
    std::uint32_t times;
    std::uint32_t showsTiers;
    std::int32_t classCount;
    std::int32_t blockCount;
    std::uint32_t padding;
};

[[nodiscard]] CrowdUniforms crowdUniforms(const Frame& frame, std::size_t listRoom);

/// A layout as the words that shaders/crowd_layout.glsl reads.
[[nodiscard]] std::vector<std::uint32_t> layoutWords(const CrowdLayout& layout);
/// Packs an instance's state as shaders/crowd_choose.comp stores it, for a device that cannot run that.
/// `pose` is where a skinned instance's pose starts.
[[nodiscard]] std::array<glm::uvec4, 3> packState(const Instance& instance, const CrowdCharacter& character,
                                                  const ClipAtlas& atlas, std::optional<std::uint32_t> pose);

} // namespace rigkiln::gpu
