#include "render/backend.h"

#include "core/reference/reference_renderer.h"
#include "render/device_renderer.h"
#include "render/platform/driver.h"

namespace rigkiln {

RendererFactory prepareBackend(Backend backend, DeviceOptions options) {
    if (backend == Backend::Cpu) {
        return [] { return std::make_unique<ReferenceRenderer>(); };
    }
    return [driver = loadDriver(backend), options]() -> Result<std::unique_ptr<Renderer>> {
        RK_CHECK(driver);
        RK_TRY(rhi, (*driver)->open());
        return DeviceRenderer::create(std::move(rhi), options);
    };
}

} // namespace rigkiln
