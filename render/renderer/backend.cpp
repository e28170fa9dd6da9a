#include "render/renderer/backend.h"

#include "core/playback/reference/reference_renderer.h"
#include "render/platform/driver.h"
#include "render/renderer/device_renderer.h"

namespace rigkiln {

std::vector<std::string> flagsFor(const DeviceOptions& options) {
    std::vector<std::string> flags;
    if (!options.compute) {
        flags.emplace_back("--no-compute");
    }
    if (!options.floatTargets) {
        flags.emplace_back("--no-float-targets");
    }
    if (options.fault) {
        flags.insert(flags.end(), {"--inject", std::string(faultNames[*options.fault])});
    }
    return flags;
}

std::vector<FrameStage> stagesTurnedOff(const DeviceOptions& options) {
    using enum FrameStage;
    std::vector<FrameStage> stages;
    if (!options.compute) {
        stages = {Cloth, Vertices};
    }
    if (!options.floatTargets) {
        stages.insert(stages.end(), {Coverage, Depth, Normals, Motion, Shadow, Skin});
    }
    return stages;
}

RendererFactory prepareBackend(Backend backend, DeviceOptions options, QWindow* window) {
    if (backend == Backend::Cpu) {
        return [] { return std::make_unique<ReferenceRenderer>(); };
    }
    const Result<std::shared_ptr<const Driver>> driver = loadDriver(backend);
    if (driver && window != nullptr) {
        (*driver)->setUp(*window);
    }
    return [driver, options]() -> Result<std::unique_ptr<Renderer>> {
        RK_CHECK(driver);
        RK_TRY(rhi, (*driver)->open(options.software));
        return DeviceRenderer::create(std::move(rhi), options);
    };
}

} // namespace rigkiln
