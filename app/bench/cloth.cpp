#include "app/bench/benchmarks.h"
#include "core/assets/cloth/cpu_solver.h"
#include "core/base/reject.h"
#include "render/model/cloth_solver.h"
#include "render/renderer/device_renderer.h"

namespace rigkiln {
namespace {

constexpr float step = 1 / 60.0f;

/// Returns a reset, and then `count` steps, of garments that sway in a breeze, each at its own phase.
std::array<ClothSteps, 2> sway(std::span<const Garment> garments, int count) {
    std::array<ClothSteps, 2> steps{ClothSteps(garments.size()), ClothSteps(garments.size())};
    for (std::size_t i = 0; i < garments.size(); ++i) {
        ClothSchedule schedule(garments[i].parameters, step);
        for (int frame = 0; frame <= count; ++frame) {
            const float angle = 0.3f * std::sin(0.1f * static_cast<float>(frame + i));
            const glm::mat4 joint = glm::mat4_cast(glm::angleAxis(angle, glm::vec3(0, 1, 0)));
            std::ranges::move(schedule.advance(step, {.joints = {joint}, .model = joint, .wind = {0, 0, -3}}),
                              std::back_inserter(steps[frame == 0 ? 0 : 1][i]));
        }
    }
    return steps;
}

/// Checks that the cloth has moved, and that it moved as the plain solver moves it.
void check(const ClothState& timed, const ClothState& plain, std::size_t particles) {
    float moved = 0;
    for (std::size_t i = 0; i < particles; ++i) {
        moved = std::max(moved, glm::distance(timed[i], timed[2 * timed.size() / 3 + i]));
        if (!(glm::distance(timed[i], plain[i]) < 0.01f)) {
            reject("the cloth that was timed is wrong");
        }
    }
    if (moved == 0) {
        reject("the cloth that was timed did not move");
    }
}

std::function<void()> replay(ClothSolver& solver, const std::array<ClothSteps, 2>& steps) {
    return [&] {
        solver.run(steps[0]);
        solver.run(steps[1]);
    };
}

Measurements measureCpu() {
    constexpr int count = 10;
    const std::array sheet{makeSheet({64, 64}, {1, 1})};
    const auto steps = sway(sheet, count);
    CpuClothSolver plain(sheet, CpuClothSolver::Kernel::Plain);
    CpuClothSolver tuned(sheet);
    const std::vector<double> seconds = medianSeconds(9, std::array{replay(plain, steps), replay(tuned, steps)});
    check(tuned.state(), plain.state(), sheet[0].particles.size());
    return {"CPU",
            {{"scalar_step_ms", 1000 * seconds[0] / count},
             {"simd_step_ms", 1000 * seconds[1] / count},
             {"simd_vs_scalar", seconds[0] / seconds[1]}}};
}

Measurements measureDevice(gpu::Device& device) {
    constexpr int count = 32;
    const std::vector capes(device.isSoftware() ? 20 : 1000, makeSheet());
    const auto steps = sway(capes, count);
    gpu::DeviceClothSolver solver(device, capes);
    // Each timing runs from handing over the poses to reading a particle back.
    const auto timed = [&](const ClothSteps& own) {
        return std::function([&] {
            solver.run(own);
            std::ignore = device.read(*solver.stateBuffer(), sizeof(glm::vec4));
        });
    };
    const std::vector<double> seconds = medianSeconds(7, std::array{timed(steps[0]), timed(steps[1])});
    CpuClothSolver plain({capes.data(), 1}, CpuClothSolver::Kernel::Plain);
    replay(plain, steps)();
    check(solver.state(), plain.state(), capes[0].particles.size());
    return {device.name(), {{"capes", capes.size()}, {"step_ms", 1000 * seconds[1] / count}}};
}

} // namespace

Result<Measurements> benchCloth(const BenchOptions& options, Host& host) {
    RK_TRY(onCpu, guarded("cloth", measureCpu));
    RK_TRY(renderer, host.openFirst(options.backends));
    const auto* onDevice = dynamic_cast<DeviceRenderer*>(renderer);
    if (onDevice == nullptr || !onDevice->device().hasCompute()) {
        return onCpu;
    }
    RK_TRY(measured, gpu::guardedOnDevice(onDevice->device(), [&] { return measureDevice(onDevice->device()); }));
    measured.results.insert(measured.results.end(), onCpu.results.begin(), onCpu.results.end());
    return measured;
}

} // namespace rigkiln
