#include "app/bench/benchmarks.h"
#include "core/assets/cloth/solver/cpu_solver.h"
#include "core/base/parallel.h"
#include "core/base/reject.h"
#include "render/model/cloth_solver.h"
#include "render/renderer/device_renderer.h"

namespace rigkiln {
namespace {

constexpr float step = 1 / 60.0f;
/// The floor's height. The hem of a cape that hangs to 0 drags on it.
constexpr float floorUnderCapes = 0.06f;

/// Returns a reset, and then `count` steps, of garments that sway in a breeze, each at its own phase.
std::array<ClothSteps, 2> sway(std::span<const Garment> garments, int count) {
    std::array<ClothSteps, 2> steps{ClothSteps(garments.size()), ClothSteps(garments.size())};
    parallelEach(garments.size(), [&](std::size_t i) {
        ClothSchedule schedule(garments[i].parameters, step);
        for (int frame = 0; frame <= count; ++frame) {
            const float angle = 0.3f * std::sin(0.1f * static_cast<float>(frame + i));
            const glm::mat4 joint = glm::mat4_cast(glm::angleAxis(angle, glm::vec3(0, 1, 0)));
            // The floor rises to its height, since a cape that began under it would be thrown up.
            ClothPose pose{.joints = {joint},
                           .model = joint,
                           .wind = {0, 0, -3},
                           .floor = floorUnderCapes * std::min(static_cast<float>(frame) / 8, 1.0f)};
            for (int limb = 0; limb < garments[i].colliderCount; ++limb) {
                const glm::vec3 top(limb % 2 == 0 ? -0.15f : 0.15f, 1.2f - 0.1f * static_cast<float>(limb), 0.12f);
                pose.colliders.push_back({top, 0.08f, top - glm::vec3(0, 0.1f, 0), 0.08f});
            }
            steps[frame == 0 ? 0 : 1][i].append_range(schedule.advance(step, std::move(pose)));
        }
    });
    return steps;
}

/// Checks that the cloth has moved, and that it moved as the plain solver moves it.
void check(const ClothState& timed, const ClothState& plain, std::size_t particles) {
    float moved = 0;
    float apart = 0;
    for (std::size_t i = 0; i < particles; ++i) {
        moved = std::max(moved, glm::distance(timed[i], timed[2 * timed.size() / 3 + i]));
        apart += glm::distance(timed[i], plain[i]) / static_cast<float>(particles);
    }
    if (!(apart < 0.002f)) {
        reject("the cloth that was timed is wrong");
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

/// The milliseconds that a step of `copies` of a cape takes.
double timeCapes(gpu::Device& device, const Garment& cape, std::size_t copies) {
    constexpr int count = 32;
    const std::vector capes(copies, cape);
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
    CpuClothSolver plain({&cape, 1}, CpuClothSolver::Kernel::Plain);
    replay(plain, steps)();
    check(solver.state(), plain.state(), cape.particles.size());
    return 1000 * seconds[1] / count;
}

Measurements measureDevice(gpu::Device& device) {
    constexpr glm::ivec2 grid(14, 18);
    const Garment cape = makeSheet(grid);
    Garment folding = cape;
    folding.surface = makeSurface(std::vector(std::from_range, std::views::transform(cape.particles, &Particle::rest)),
                                  gridTriangles(grid), 0);
    Garment worn = cape;
    worn.colliderCount = 12;
    addContactBatches(worn, gridTriangles(grid), 0.04f);

    const std::size_t capes = device.isSoftware() ? 20 : 1000;
    const std::size_t withContacts = device.isSoftware() ? 1 : capes;
    return {device.name(),
            {{"capes", capes},
             {"step_ms", timeCapes(device, cape, capes)},
             {"ten_times_as_many_step_ms", timeCapes(device, cape, 10 * capes)},
             {"capes_with_contacts", withContacts},
             {"self_collision_step_ms", timeCapes(device, folding, withContacts)},
             {"colliders_step_ms", timeCapes(device, worn, withContacts)}}};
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
