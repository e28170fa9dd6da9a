#include "app/bench/benchmarks.h"
#include "app/cli/loading.h"
#include "core/base/parallel.h"
#include "core/documents/compare/comparer.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"
#include "render/device/device.h"
#include "render/renderer/device_renderer.h"

namespace rigkiln {

namespace {

/// The median seconds of a frame on the CPU and on the device. Each round is at another time, so that both pose anew.
Result<std::vector<double>> timeFrames(const LoadedScene& loaded, Renderer& device, int rounds) {
    ReferenceRenderer cpu;
    FrameRequest request = requestFor(loaded, {1280, 720});
    Result<> drawn;
    const auto drawWith = [&](Renderer& renderer) {
        return [&, round = 0]() mutable {
            request.time = loaded.duration() * ++round / (rounds + 1);
            drawn = drawn.and_then(
                [&] { return renderer.render(makeFrame(loaded, request)).transform([](const QImage&) {}); });
        };
    };
    std::vector<double> seconds =
        medianSeconds(rounds, std::array<std::function<void()>, 2>{drawWith(cpu), drawWith(device)});
    RK_CHECK(drawn);
    RK_TRY(check, Comparer(loaded, cpu, device).run({&request, 1}));
    if (check.outcome() != Outcome::Passed) {
        return fail("the two pictures that were timed differ, at the {} stage",
                    frameStages[check.worst->verdict.decisive().stage]);
    }
    return seconds;
}

} // namespace

Result<Measurements> benchReference(const BenchOptions& options, Host& host) {
    if (!options.backends.empty() && options.backends[0] != Backend::Vulkan) {
        return fail("this benchmark is against Mesa's software Vulkan; leave out --backend");
    }
    qputenv("LP_NUM_THREADS", QByteArray::number(threadCount()));
    host.deviceOptions().software = true;
    RK_TRY(device, host.open(Backend::Vulkan));
    if (!static_cast<DeviceRenderer*>(device)->device().isSoftware()) {
        return unavailable(
            "this benchmark needs Mesa's software Vulkan driver; on Debian it is in mesa-vulkan-drivers");
    }

    Measurements measured{device->deviceName(), {{"threads", threadCount()}}};
    double worst = 0;
    for (const bool crowd : {false, true}) {
        const std::string name = crowd ? "crowd" : "character";
        RK_TRY(opened, loadSource(options.sources.empty() ? "sample:" + name : options.sources[0], options));
        opened.scene.crowd = {.shown = crowd,
                              .count = 1000,
                              .lodError = 0,
                              .skinned = 0,
                              .crossover = 0}; // Mesa's rasteriser draws the same triangles.
        RK_TRY(loaded, LoadedScene::build(opened.scene, std::move(opened.asset)));
        RK_TRY(seconds, timeFrames(loaded, *device, crowd ? 3 : 15));
        measured.results.emplace_back(name + "_reference_ms", 1000 * seconds[0]);
        measured.results.emplace_back(name + "_software_gpu_ms", 1000 * seconds[1]);
        measured.results.emplace_back(name + "_ratio", seconds[0] / seconds[1]);
        worst = std::max(worst, seconds[0] / seconds[1]);
    }
    measured.results.emplace_back("reference_vs_software_gpu", worst);
    return measured;
}

} // namespace rigkiln
