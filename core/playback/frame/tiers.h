#pragma once

#include "core/playback/frame/frame.h"

namespace rigkiln {

/// The view that a crowd is drawn for: the camera's, or that of one of the sun's cascades.
enum class ViewKind { Camera, NearSun, MiddleSun, FarSun };
[[nodiscard]] constexpr ViewKind viewOfCascade(std::size_t cascade) {
    return static_cast<ViewKind>(cascade + 1);
}

/// A view's matrix from the world to clip space.
[[nodiscard]] const glm::mat4& toClipOf(const Frame& frame, ViewKind viewKind);
/// Where a view is seen from: the eye and 1, or the direction to the sun and 0.
[[nodiscard]] glm::vec4 viewerOf(const Frame& frame, ViewKind viewKind);

/// A character is an impostor under this many pixels tall whatever its error, and is skinned only from this many.
inline constexpr float impostorPixels = 1.5f;
inline constexpr float skinnedPixels = 64;

/// The six planes of a view volume, the near one first. Their normals are of length 1, and point inwards.
using Frustum = std::array<glm::vec4, 6>;
[[nodiscard]] Frustum frustumOf(const glm::mat4& toClip);

/// A view's directions to the right, up and towards the viewer, which a sprite is turned to.
[[nodiscard]] glm::mat3 facingOf(const Frame& frame, ViewKind viewKind);

/// Decides how each instance of a frame's crowd is drawn; render/shaders/crowd_choose.comp does so on a device.
class TierChooser {
public:
    /// Holds on to the frame.
    TierChooser(const Frame& frame, ViewKind viewKind);

    /// The instance's tier, or -1 if it is out of sight. The sun's is never finer than the camera's.
    [[nodiscard]] int tierOf(int index, const Instance& instance) const;

private:
    const Frame& frame_;
    ViewKind viewKind_;
    Frustum frustum_;
};

/// The instances that a view sees, in order, for each tier of each character.
using TierLists = std::vector<std::array<std::vector<std::uint32_t>, tierCount>>;
[[nodiscard]] TierLists listTiers(const Frame& frame, ViewKind viewKind);

/// Up to `maximum` instances that can be skinned and are large in the view, nearest first. It searches outwards
/// from the eye, so its time does not grow with the crowd.
[[nodiscard]] std::vector<int> nearestInstances(const Frame& frame, int maximum);

/// A tier's linear colour, for the view that shows tiers.
[[nodiscard]] glm::u8vec3 tierColour(int tier);

/// What the camera drew of a crowd.
struct CrowdStatistics {
    std::array<std::int64_t, tierCount> tiers{}; ///< The number of instances in each tier.
    std::int64_t triangles = 0;
    std::int64_t textureBytes = 0; ///< The size of the played clips' positions and normals.
    // Only a device fills in the members below.
    std::int64_t inCompute = 0; ///< Instances that the compute rasteriser drew.
    float crossover = 0;        ///< The edge length in pixels below which compute rasterises.
    int batches = 0;
    std::int64_t instanceBytes = 0; ///< The memory that is kept for all instances together.

    void add(const CrowdCharacter& character, int tier, std::int64_t count);
    [[nodiscard]] std::int64_t visible() const;
};

/// The statistics of a crowd before any instance is added.
[[nodiscard]] CrowdStatistics statisticsOf(const CrowdAssets& crowdAssets);

/// A tier's name: "skinned", "LOD 0", "LOD 1" and so on, or "impostors".
[[nodiscard]] std::string tierName(int tier);

} // namespace rigkiln
