#include "render/device_renderer.h"

#include "core/base/reject.h"
#include "render/passes/picture.h"
#include "render/passes/vat_pose_pass.h"
#include "render/uniforms.h"

namespace rigkiln {

using namespace gpu;

struct DeviceRenderer::State {
    Device device;
    std::optional<Model> model;
    std::optional<VatTextures> vat;
    std::optional<Picture> picture;
    RenderStatus status;
    std::optional<FaultInjector> injector;

    /// Runs `work(frame)` once the frame's model is on the device. After a failure the next frame starts afresh.
    template <class Work>
    auto withModel(Frame frame, Work work) -> Result<decltype(work(frame))> {
        RK_CHECK(validate(frame));
        if (injector) {
            frame = injector->corrupt(std::move(frame));
        }
        const bool preIntegrated = frame.scattersOnScreen() && !device.hasFloatTargets();
        frame.scattering = preIntegrated ? Scattering::PreIntegrated : frame.scattering;
        const int created = device.created();
        const std::size_t uploaded = device.uploaded();
        auto result = guardedOnDevice(device, [&] {
            if (!model || !model->holds(frame)) {
                picture.reset();
                model.emplace(device, frame);
            }
            if (!vat || !vat->holds(frame.crowd)) {
                picture.reset();
                vat.emplace(device, frame.crowd);
            }
            model->update(device, frame);
            return work(frame);
        });
        if (!result) {
            picture.reset();
            vat.reset();
            model.reset();
        }
        status = {device.created() - created, device.uploaded() - uploaded, model ? model->loaded() : 1, preIntegrated};
        if (!device.hasCompute() && !frame.crowd) {
            status.notice = std::format("no compute shaders, so the CPU poses the meshes{}",
                                        frame.cloth ? " and simulates the cloth" : "");
        }
        if (preIntegrated) {
            status.notice +=
                std::format("{}no float targets, so skin is pre-integrated", status.notice.empty() ? "" : "; ");
        }
        return result;
    }

    QImage draw(const Frame& frame) {
        if (!picture || !picture->suits(frame)) {
            picture.emplace(device, frame, *model, *vat);
        }
        picture->update(device, frame);
        QRhiReadbackResult pixels;
        device.run([&](QRhiCommandBuffer& commands) {
            model->recordPosing(commands);
            picture->record(commands);
            device.updates().readBackTexture(picture->result(), &pixels);
        });
        QImage image(frame.size.x, frame.size.y, QImage::Format_RGBX8888);
        if (pixels.data.size() != image.sizeInBytes()) {
            reject("the device gave no picture back");
        }
        std::ranges::copy(std::as_const(pixels.data), image.bits());
        return image;
    }

    std::vector<PosedMesh> readPose(const Frame& frame, int instance) {
        if (frame.crowd && !device.hasCompute()) {
            reject("reading a bake's vertices back needs compute shaders");
        }
        const Buffer uniforms = device.uniformBuffer(sizeof(FrameUniforms));
        device.setUniforms(*uniforms, frameUniforms(frame, glm::mat4(1), vat->framesPerLayer()));
        device.run([&](QRhiCommandBuffer& commands) { model->recordPosing(commands); });
        std::vector<PosedMesh> posed;
        for (const MeshStreams& mesh : model->meshes()) {
            posed.push_back(frame.crowd ? readBakedPose(device, mesh, *vat, uniforms.get(), instance)
                                        : readVertices(device, mesh.stream(Stream::Positions),
                                                       mesh.stream(Stream::Normals), mesh.vertexCount()));
        }
        return posed;
    }
};

Result<std::unique_ptr<Renderer>> DeviceRenderer::create(std::shared_ptr<QRhi> rhi, DeviceOptions options) {
    for (const QRhi::Feature feature :
         {QRhi::Instancing, QRhi::ElementIndexUint, QRhi::TexelFetch, QRhi::TextureArrays}) {
        if (!rhi->isFeatureSupported(feature)) {
            return unavailable(std::format("{} is too old: it lacks instancing or texture arrays",
                                           rhi->driverInfo().deviceName.toStdString()));
        }
    }
    return std::make_unique<DeviceRenderer>(std::move(rhi), options);
}

DeviceRenderer::DeviceRenderer(std::shared_ptr<QRhi> rhi, DeviceOptions options)
    : state_(new State{Device(std::move(rhi), options)}) {
    if (options.fault) {
        state_->injector.emplace(*options.fault);
    }
}

DeviceRenderer::~DeviceRenderer() = default;

std::string DeviceRenderer::deviceName() const {
    return state_->device.name();
}

Result<QImage> DeviceRenderer::render(const Frame& frame) {
    return state_->withModel(frame, [&](const Frame& own) { return state_->draw(own); });
}

Result<Capture> DeviceRenderer::capture(const Frame& frame) {
    // Without compute the CPU poses, and would be compared with itself.
    RK_TRY(vertices, device().hasCompute() ? sampledVertices(frame) : std::vector<glm::vec3>());
    return state_->withModel(frame, [&](const Frame& own) {
        Capture made{.vertices = std::move(vertices), .colour = state_->draw(own)};
        if (device().hasFloatTargets()) {
            state_->picture->capture(device(), own, made);
        }
        return made;
    });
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

Result<std::vector<PosedMesh>> DeviceRenderer::poseInstance(const Frame& frame, int instance) {
    return state_->withModel(frame, [&](const Frame& own) { return state_->readPose(own, instance); });
}

Result<std::vector<glm::vec3>> DeviceRenderer::particles(const Frame& frame) {
    if (!frame.cloth) {
        return {};
    }
    Frame simulated = frame;
    simulated.cloth->particles.reset();
    simulated.previous.reset();
    return state_->withModel(simulated, [&](const Frame& own) {
        state_->device.run([&](QRhiCommandBuffer& commands) { state_->model->recordPosing(commands); });
        return state_->model->particles(own);
    });
}

} // namespace rigkiln
