#pragma once

#include "core/scene/frame.h"

namespace rigkiln {

/// Whom a crowd is drawn for.
enum class Eye { Camera, Sun };

/// A character is a dot only where it is under this many pixels tall, and skinned only from this many.
inline constexpr float dotPixels = 1.5f;
inline constexpr float skinnedPixels = 64;

/// Their normals are of length 1, and point inwards; the near one is first.
using Frustum = std::array<glm::vec4, 6>;
[[nodiscard]] Frustum frustumOf(const glm::mat4& toClip);

/// An eye's directions to the right, up and towards it, which a dot is turned to.
[[nodiscard]] glm::mat3 facingOf(const Frame& frame, Eye eye);

/// Decides how each instance of a frame's crowd is drawn; render/shaders/crowd_choose.comp does so on a device.
class TierChooser {
public:
    /// Holds on to the frame.
    TierChooser(const Frame& frame, Eye eye);

    /// The instance's tier, or -1 if it is out of sight. The sun's is never finer than the camera's.
    [[nodiscard]] int tierOf(int index, const Instance& instance) const;

private:
    const Frame& frame_;
    Eye eye_;
    Frustum frustum_;
};

/// The instances that an eye sees, in order, for each character's each tier.
using TierLists = std::vector<std::array<std::vector<std::uint32_t>, tierCount>>;
[[nodiscard]] TierLists listTiers(const Frame& frame, Eye eye);

/// Up to `most` instances that can be skinned and are large in the view, nearest first. It searches outwards from the
/// eye, so its time does not grow with the crowd.
[[nodiscard]] std::vector<int> nearestInstances(const Frame& frame, int most);

/// Linear, for the view that shows tiers.
[[nodiscard]] glm::u8vec3 tierColour(int tier);

/// What the camera drew of a crowd.
struct CrowdStatistics {
    std::array<std::int64_t, tierCount> tiers{}; ///< Instances in each.
    std::int64_t triangles = 0;
    std::int64_t textureBytes = 0; ///< Of the played clips' positions and normals.
    // Only on a device.
    std::int64_t inCompute = 0; ///< Instances that the compute rasteriser drew.
    float crossover = 0;        ///< Pixels.
    int batches = 0;
    std::int64_t instanceBytes = 0; ///< What is kept for the instances, all together.

    void add(const Performer& performer, int tier, std::int64_t count);
    [[nodiscard]] std::int64_t visible() const;
};

/// With no instances yet.
[[nodiscard]] CrowdStatistics statisticsOf(const Cast& cast);

/// "skinned", "LOD 0", "LOD 1"... "dots".
[[nodiscard]] std::string tierName(int tier);

} // namespace rigkiln
