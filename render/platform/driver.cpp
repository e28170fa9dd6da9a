#include "render/platform/driver.h"

#include "render/platform/headless.h"

#include <rhi/qrhi.h>

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>

#ifdef Q_OS_WIN
#include <d3d11.h>
#include <dxgi1_4.h>
#include <wrl/client.h>
#endif

#if QT_CONFIG(vulkan) && __has_include(<vulkan/vulkan.h>)
#define RIGKILN_VULKAN
#include <QVulkanFunctions>
#include <QVulkanInstance>
#include <QWindow>
#endif

namespace rigkiln {
namespace {

using LoadedDriver = Result<std::shared_ptr<const Driver>>;

/// Opens a QRhi. `context` is kept for as long as the device.
Result<std::shared_ptr<QRhi>> openRhi(Backend backend, QRhi::Implementation api, bool software,
                                      QRhiInitParams& parameters, QRhiNativeHandles* handles = nullptr,
                                      std::shared_ptr<void> context = {}) {
    QRhi::Flags flags = QRhi::SuppressSmokeTestWarnings;
    flags.setFlag(QRhi::PreferSoftwareRenderer, software);
    QRhi* rhi = QRhi::create(api, &parameters, flags, handles);
    if (rhi == nullptr) {
        return unavailable(
            formatted("{} found no device; install or update the graphics driver", backendTitles[backend]));
    }
    return std::shared_ptr<QRhi>(rhi, [context = std::move(context)](QRhi* done) { delete done; });
}

/// The driver for the APIs that need nothing from the main thread.
template <Backend Which, QRhi::Implementation Api, class Parameters>
class PlainDriver final : public Driver {
public:
    [[nodiscard]] Result<std::shared_ptr<QRhi>> open(bool software) const override {
        Parameters parameters;
        return openRhi(Which, Api, software, parameters);
    }

    void setUp(QWindow& window) const override {
        window.setSurfaceType(Api == QRhi::Metal ? QSurface::MetalSurface : QSurface::Direct3DSurface);
    }
};

#ifdef RIGKILN_VULKAN
class VulkanDriver final : public Driver {
public:
    static LoadedDriver load() {
        auto driver = std::make_shared<VulkanDriver>();
        QVulkanInstance& instance = *driver->instance_;
        instance.setApiVersion(std::min(instance.supportedApiVersion(), QVersionNumber(1, 3)));
        instance.setExtensions(QRhiVulkanInitParams::preferredInstanceExtensions());
        if (qEnvironmentVariableIsSet("RIGKILN_VALIDATE")) {
            instance.setLayers({"VK_LAYER_KHRONOS_validation"});
        }
        if (!instance.create()) {
            return unavailable("no Vulkan driver was found; install your graphics card's, or Mesa's");
        }
        return driver;
    }

    [[nodiscard]] Result<std::shared_ptr<QRhi>> open(bool software) const override {
        QRhiVulkanInitParams parameters;
        parameters.inst = instance_.get();
        return openRhi(Backend::Vulkan, QRhi::Vulkan, software, parameters);
    }

    void setUp(QWindow& window) const override {
        window.setSurfaceType(QSurface::VulkanSurface);
        window.setVulkanInstance(instance_.get());
    }

private:
    std::unique_ptr<QVulkanInstance> instance_ = std::make_unique<QVulkanInstance>();
};
#endif

class OpenGLDriver final : public Driver {
public:
    OpenGLDriver() {
        // Compute needs 4.3. macOS stops at 4.1, and NVIDIA gives no more than is asked for.
        format_.setProfile(QSurfaceFormat::CoreProfile);
        format_.setVersion(4, 3);
        if (QOpenGLContext trial; !headless_ && (trial.setFormat(format_), !trial.create())) {
            format_.setVersion(4, 1);
        }
        surface_.reset(QRhiGles2InitParams::newFallbackSurface(headless_ ? QSurfaceFormat() : format_));
    }

    [[nodiscard]] Result<std::shared_ptr<QRhi>> open(bool software) const override {
        QRhiGles2InitParams parameters;
        parameters.format = format_;
        parameters.fallbackSurface = surface_.get();
        if (!headless_) {
            return openRhi(Backend::OpenGL, QRhi::OpenGLES2, software, parameters);
        }
        RK_TRY(context, makeHeadlessContext());
        QRhiGles2NativeHandles handles;
        handles.context = context.get();
        return openRhi(Backend::OpenGL, QRhi::OpenGLES2, software, parameters, &handles, context);
    }

    void setUp(QWindow& window) const override {
        window.setSurfaceType(QSurface::OpenGLSurface);
        window.setFormat(format_);
    }

private:
    bool headless_ = QGuiApplication::platformName() == "eglfs";
    QSurfaceFormat format_;
    std::unique_ptr<QOffscreenSurface> surface_;
};

#ifdef Q_OS_WIN
/// The version of an adapter's driver, as the Device Manager shows it.
template <class Handles>
std::string direct3DVersion(QRhi& rhi) {
    const auto& handles = static_cast<const Handles&>(*rhi.nativeHandles());
    Microsoft::WRL::ComPtr<IDXGIFactory4> factory;
    Microsoft::WRL::ComPtr<IDXGIAdapter> adapter;
    LARGE_INTEGER version{};
    if (FAILED(CreateDXGIFactory1(IID_PPV_ARGS(&factory))) ||
        FAILED(factory->EnumAdapterByLuid({handles.adapterLuidLow, handles.adapterLuidHigh}, IID_PPV_ARGS(&adapter))) ||
        FAILED(adapter->CheckInterfaceSupport(__uuidof(IDXGIDevice), &version))) {
        return "unknown";
    }
    return formatted("{}.{}.{}.{}", HIWORD(version.HighPart), LOWORD(version.HighPart), HIWORD(version.LowPart),
                     LOWORD(version.LowPart));
}
#endif

#ifdef RIGKILN_VULKAN
std::string vulkanVersion(QRhi& rhi) {
    const auto& handles = static_cast<const QRhiVulkanNativeHandles&>(*rhi.nativeHandles());
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                            .driverID = VK_DRIVER_ID_MAX_ENUM};
    VkPhysicalDeviceProperties2 device{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    handles.inst->functions()->vkGetPhysicalDeviceProperties(handles.physDev, &device.properties);
    if (device.properties.apiVersion < VK_API_VERSION_1_2 || handles.inst->apiVersion() < QVersionNumber(1, 1)) {
        return formatted("{:#x}", device.properties.driverVersion); // Each maker packs it in its own way.
    }
    handles.inst->functions()->vkGetPhysicalDeviceProperties2(handles.physDev, &device);
    return formatted("{} {}", std::string_view(driver.driverName), std::string_view(driver.driverInfo));
}
#endif

} // namespace

std::string driverVersion(QRhi& rhi) {
    switch (rhi.backend()) {
#ifdef Q_OS_WIN
    case QRhi::D3D11:
        return direct3DVersion<QRhiD3D11NativeHandles>(rhi);
    case QRhi::D3D12:
        return direct3DVersion<QRhiD3D12NativeHandles>(rhi);
#endif
#ifdef RIGKILN_VULKAN
    case QRhi::Vulkan:
        return vulkanVersion(rhi);
#endif
    case QRhi::Metal: // Its driver is part of the system.
        return "macOS " + QSysInfo::productVersion().toStdString();
    default:
        return {};
    }
}

std::span<const Backend> deviceBackends() {
#ifdef Q_OS_WIN
    static constexpr std::array backends{Backend::D3D11, Backend::D3D12, Backend::Vulkan, Backend::OpenGL};
#elifdef Q_OS_MACOS
    static constexpr std::array backends{Backend::Metal, Backend::OpenGL};
#else
    static constexpr std::array backends{Backend::Vulkan, Backend::OpenGL};
#endif
    return backends;
}

LoadedDriver loadDriver(Backend backend) {
    switch (backend) {
    case Backend::OpenGL:
        return std::make_shared<OpenGLDriver>();
    case Backend::Vulkan:
#ifdef RIGKILN_VULKAN
        return VulkanDriver::load();
#else
        return unavailable("this Rigkiln was built without Vulkan");
#endif
#ifdef Q_OS_WIN
    case Backend::D3D11:
        return std::make_shared<PlainDriver<Backend::D3D11, QRhi::D3D11, QRhiD3D11InitParams>>();
    case Backend::D3D12:
        return std::make_shared<PlainDriver<Backend::D3D12, QRhi::D3D12, QRhiD3D12InitParams>>();
#endif
#ifdef Q_OS_MACOS
    case Backend::Metal:
        return std::make_shared<PlainDriver<Backend::Metal, QRhi::Metal, QRhiMetalInitParams>>();
#endif
    default:
        return unavailable(formatted("{} does not exist on this operating system", backendTitles[backend]));
    }
}

} // namespace rigkiln
