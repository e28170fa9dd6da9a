#pragma once

#include "core/assets/cloth/cloth.h"

#include <map>

namespace rigkiln {

/// The time between poses in seconds: the whole number of steps that is nearest to a sixtieth of a second.
[[nodiscard]] inline double frameSecondsFor(double step) {
    return step * std::max(1.0, std::round(1 / (60 * step)));
}
class ClothTrack;
/// A cloth that runs on from the start of a clip: all that decides where its particles are at any time.
struct ClothRun {
    std::shared_ptr<const Cloth> cloth;
    int clip = restPose;
    bool loop = false;
    ClothEnvironment environment;
    /// If this is set, each frame is simulated from where that track is a frame earlier, so that rounding cannot build
    /// up.
    std::shared_ptr<ClothTrack> guide;

    [[nodiscard]] double frameSeconds() const { return frameSecondsFor(cloth->settings.step); }
    [[nodiscard]] float clipTime(double time) const;
    [[nodiscard]] std::vector<ClothPose> posesAt(double time) const;

    bool operator==(const ClothRun&) const = default;
};

/// Appends the steps that take each garment to its pose in `seconds`. Garments with fewer steps than others wait first.
void appendFrame(std::span<ClothSchedule> schedules, double seconds, std::vector<ClothPose> poses, ClothSteps& steps);
/// Brings a solver to any time. Going back replays from a checkpoint, so a time always gives the same particles,
/// however it is reached.
class ClothPlayer {
public:
    /// Holds on to the solver, which must be for the run's garments.
    ClothPlayer(ClothRun run, ClothSolver& solver);

    /// Simulates up to the first frame at or after `time`. Returns how far through that frame `time` is.
    float seek(double time);

    /// Seeks, and reads the particles back. They are relative to the cloth's origin.
    [[nodiscard]] std::vector<glm::vec3> particlesAt(double time);

    struct Checkpoint {
        ClothState state;
        std::vector<ClothSchedule> schedules;
    };

    /// Seeks to a frame, and returns all that the next ones depend on.
    [[nodiscard]] Checkpoint checkpointAt(std::int64_t frame);

private:
    void restore(std::int64_t frame, const Checkpoint& checkpoint);

    ClothRun run_;
    ClothSolver& solver_;
    std::vector<ClothSchedule> schedules_;
    std::int64_t frame_ = -1; ///< The last frame that was simulated, or -1.
    std::int64_t interval_;   ///< The number of frames between checkpoints.
    std::map<std::int64_t, Checkpoint> checkpoints_;
};

} // namespace rigkiln
