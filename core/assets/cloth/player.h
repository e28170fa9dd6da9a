#pragma once

#include "core/assets/cloth/cloth.h"

#include <map>

namespace rigkiln {

/// A cloth on a clip: all that decides where its particles are at any time.
struct ClothRun {
    std::shared_ptr<const Cloth> cloth;
    int clip = restPose;
    bool loop = false;
    double delay = 0;      ///< The time in seconds for which the clip holds its first pose.
    double windPeriod = 0; ///< The period of the gusts in seconds; at 0 they never repeat.

    /// The time between poses in seconds: the whole number of steps that is nearest to a sixtieth of a second.
    [[nodiscard]] double frameSeconds() const;
    [[nodiscard]] float clipTime(double time) const;

    bool operator==(const ClothRun&) const = default;
};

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

private:
    struct Checkpoint {
        ClothState state;
        std::vector<ClothSchedule> schedules;
    };

    ClothRun run_;
    ClothSolver& solver_;
    std::vector<ClothSchedule> schedules_;
    std::int64_t frame_ = -1; ///< The last frame that was simulated, or -1.
    std::int64_t interval_;   ///< The number of frames between checkpoints.
    std::map<std::int64_t, Checkpoint> checkpoints_;
};

} // namespace rigkiln
