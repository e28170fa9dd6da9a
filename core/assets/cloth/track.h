#pragma once

#include "core/assets/cloth/player.h"
#include "core/assets/cloth/solver/cpu_solver.h"

#include <mutex>

namespace rigkiln {

/// A run of cloth on the CPU, which any thread may ask for any time.
class ClothTrack {
public:
    /// Sees each state that `checkpointAt` gives out, and may change it. The track's own run is not affected.
    using StateHook = std::function<void(std::int64_t frame, ClothState& state)>;

    explicit ClothTrack(const ClothRun& run, StateHook hook = {})
        : run_(run), hook_(std::move(hook)), solver_(run.cloth->garments), player_(run, solver_) {}

    [[nodiscard]] const ClothRun& run() const { return run_; }
    [[nodiscard]] const Cloth& cloth() const { return *run_.cloth; }

    /// The particles' positions at `time` seconds, relative to the cloth's origin.
    [[nodiscard]] std::vector<glm::vec3> particlesAt(double time) {
        const std::scoped_lock lock(mutex_);
        return player_.particlesAt(time);
    }

    [[nodiscard]] ClothPlayer::Checkpoint checkpointAt(std::int64_t frame) {
        const std::scoped_lock lock(mutex_);
        ClothPlayer::Checkpoint checkpoint = player_.checkpointAt(frame);
        if (hook_) {
            hook_(frame, checkpoint.state);
        }
        return checkpoint;
    }

private:
    ClothRun run_;
    StateHook hook_;
    std::mutex mutex_;
    CpuClothSolver solver_;
    ClothPlayer player_;
};

} // namespace rigkiln
