#include "render/renderer/device_renderer.h"

#include "render/platform/driver.h"
#include "render/renderer/crossover.h"
#include "render/renderer/frame_drawer.h"

namespace rigkiln {

using namespace gpu;

struct DeviceRenderer::State {
    Device device;
    std::optional<FrameDrawer> drawer;
    std::optional<FaultInjector> injector;
    std::optional<float> crossover;
    RenderStatus status;
    std::optional<int> framesLeft;

    /// Runs `work(drawer, frame)` once the frame is on the device. After a failure the next frame starts afresh.
    template <class Work>
    auto with(Frame frame, Work work) -> Result<std::invoke_result_t<Work, FrameDrawer&, const Frame&>> {
        RK_CHECK(validate(frame));
        if (framesLeft && --*framesLeft < 0) {
            status.lost = true;
            return unavailable(device.name() + ": the device was lost");
        }
        if (injector) {
            frame = injector->corrupt(std::move(frame));
        }
        const bool preIntegrated = frame.scattersOnScreen() && !device.hasFloatTargets();
        frame.scattering = preIntegrated ? Scattering::PreIntegrated : frame.scattering;
        const Device::Tally before = device.tally();
        auto result = guardedOnDevice(device, [&] {
            if (frame.isCrowd() && !frame.crowd().crossover && device.hasCompute()) {
                frame.crowd().crossover = crossover = crossover ? *crossover : crossoverOf(device);
            }
            (drawer ? *drawer : drawer.emplace(device)).prepare(frame);
            return std::invoke(work, *drawer, std::as_const(frame));
        });
        if (!result) {
            drawer.reset();
        }
        const Device::Tally after = device.tally();
        status = {.resourcesCreated = after.created - before.created,
                  .bytesUploaded = after.uploaded - before.uploaded,
                  .loaded = drawer ? drawer->loaded() : 1,
                  .lost = device.rhi().isDeviceLost(),
                  .preIntegrated = preIntegrated,
                  .notice = noticeFor(frame, preIntegrated),
                  .deviceSeconds = after.waited - before.waited,
                  .crowd = drawer ? drawer->statistics() : std::nullopt};
        return result;
    }

    [[nodiscard]] std::string noticeFor(const Frame& frame, bool preIntegrated) const {
        std::string notice;
        if (!device.hasCompute()) {
            notice = formatted("no compute shaders, so the CPU {}{}",
                               frame.isCrowd() ? "places and culls the instances" : "poses the meshes",
                               frame.hasCloth() ? " and simulates the cloth" : "");
        }
        if (preIntegrated) {
            notice += formatted("{}no float targets, so skin is pre-integrated", notice.empty() ? "" : "; ");
        }
        return notice;
    }
};

Result<std::unique_ptr<Renderer>> DeviceRenderer::create(std::shared_ptr<QRhi> rhi, DeviceOptions options) {
    for (const QRhi::Feature feature :
         {QRhi::Instancing, QRhi::ElementIndexUint, QRhi::TexelFetch, QRhi::TextureArrays}) {
        if (!rhi->isFeatureSupported(feature)) {
            return unavailable(formatted("{} is too old: it lacks instancing or texture arrays",
                                         rhi->driverInfo().deviceName.toStdString()));
        }
    }
    return std::make_unique<DeviceRenderer>(std::move(rhi), options);
}

DeviceRenderer::DeviceRenderer(std::shared_ptr<QRhi> rhi, DeviceOptions options)
    : state_(new State{Device(std::move(rhi), options)}) {
    state_->framesLeft = options.framesUntilLost;
    if (options.fault) {
        state_->injector.emplace(*options.fault);
    }
}

DeviceRenderer::~DeviceRenderer() = default;

std::string DeviceRenderer::driverVersion() const {
    return rigkiln::driverVersion(state_->device.rhi());
}

std::string DeviceRenderer::deviceName() const {
    return device().name();
}

bool DeviceRenderer::scattersOnScreen() const {
    return device().hasFloatTargets();
}

RenderStatus DeviceRenderer::status() const {
    return state_->status;
}

Device& DeviceRenderer::device() const {
    return state_->device;
}

Result<QImage> DeviceRenderer::render(const Frame& frame) {
    return state_->with(frame, &FrameDrawer::draw);
}

Result<> DeviceRenderer::draw(const Frame& frame) {
    return state_->with(frame, &FrameDrawer::drawOnDevice).transform([](const QRhiTexture*) {});
}

QRhiTexture* DeviceRenderer::picture() const {
    return state_->drawer ? state_->drawer->picture() : nullptr;
}

Result<QImage> DeviceRenderer::readPicture() {
    return guardedOnDevice(device(),
                           [this] { return picture() != nullptr ? state_->drawer->readPicture() : QImage(); });
}

bool DeviceRenderer::isLost() const {
    return state_->status.lost || device().rhi().isDeviceLost();
}
Result<> DeviceRenderer::drawAndWait(const Frame& frame) {
    return state_->with(frame, &FrameDrawer::drawAndWait).transform([](QRgb) {});
}

Result<Capture> DeviceRenderer::capture(const Frame& frame) {
    // Without compute the CPU poses, and would be compared with itself.
    RK_TRY(vertices, device().hasCompute() ? sampledVertices(frame) : std::vector<glm::vec3>());
    RK_TRY(colour, render(frame));
    Capture made{.vertices = std::move(vertices), .colour = colour};
    if (!device().hasFloatTargets()) {
        return made;
    }
    Frame single = frame;
    single.samples = 1;
    return state_->with(single, [&](FrameDrawer& drawer, const Frame& own) {
        drawer.capture(own, made);
        return std::move(made);
    });
}

Result<std::vector<PosedMesh>> DeviceRenderer::poseInstances(const Frame& frame, std::span<const int> instances) {
    return state_->with(frame, [&](FrameDrawer& drawer, const Frame& own) { return drawer.readPose(own, instances); });
}

Result<std::vector<glm::vec3>> DeviceRenderer::particles(const Frame& frame) {
    if (!frame.hasCloth()) {
        return {};
    }
    Frame simulated = frame;
    simulated.cloth().particles.reset();
    simulated.previous.reset();
    return state_->with(simulated, &FrameDrawer::readParticles);
}

} // namespace rigkiln
