#pragma once

#include "core/assets/cloth/cpu_solver.h"
#include "core/assets/cloth/player.h"
#include "core/base/progress.h"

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

private:
    ClothRun run_;
    std::mutex mutex_;
    CpuClothSolver solver_;
    ClothPlayer player_;
};

/// The particles at each of a clip's evenly spaced baked frames, after the pre-roll. A clip that ends as it
/// starts is played repeatedly, and its last quarter blends into the cycle before, so that the cloth's loop
/// closes too. Any other clip holds its first pose through the pre-roll. It fails only if it is cancelled.
[[nodiscard]] Result<std::vector<std::vector<glm::vec3>>> bakeParticles(const std::shared_ptr<const Cloth>& cloth,
                                                                        int clip, int frameCount, float duration,
                                                                        const Progress& progress = {});

} // namespace rigkiln
