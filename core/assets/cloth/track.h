#pragma once

#include "core/assets/cloth/player.h"
#include "core/assets/cloth/solver/cpu_solver.h"

#include <mutex>

namespace rigkiln {

/// A run of cloth on the CPU, which any thread may ask for any time.
class ClothTrack {
public:
    explicit ClothTrack(const ClothRun& run) : run_(run), solver_(run.cloth->garments), player_(run, solver_) {}

    [[nodiscard]] const ClothRun& run() const { return run_; }
    [[nodiscard]] const Cloth& cloth() const { return *run_.cloth; }

    /// The particles' positions at `time` seconds, relative to the cloth's origin.
    [[nodiscard]] std::vector<glm::vec3> particlesAt(double time) {
        const std::scoped_lock lock(mutex_);
        return player_.particlesAt(time);
    }

    [[nodiscard]] ClothPlayer::Checkpoint checkpointAt(std::int64_t frame) {
        const std::scoped_lock lock(mutex_);
        return player_.checkpointAt(frame);
    }

private:
    ClothRun run_;
    std::mutex mutex_;
    CpuClothSolver solver_;
    ClothPlayer player_;
};

} // namespace rigkiln
