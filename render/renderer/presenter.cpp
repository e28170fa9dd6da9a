#include "render/renderer/presenter.h"

#include "core/base/reject.h"
#include "core/base/stopwatch.h"
#include "render/device/device.h"

#include <QWindow>

namespace rigkiln {
namespace {

/// The block of render/shaders/present.frag.
struct PresentUniforms {
    glm::vec4 toPicture;
    glm::vec4 flip;
    glm::vec4 backdrop;
    glm::vec4 light;
    glm::vec4 dark;
};

PresentUniforms presentUniforms(const Presentation& shown, const QRhiTexture* picture, int height, bool isYUp) {
    const auto channels = [](const QColor& colour, int last = 0) {
        return glm::vec4(colour.redF(), colour.greenF(), colour.blueF(), last);
    };
    glm::vec4 toPicture(0, 0, -1, -1); // Every pixel lies outside the picture.
    if (picture != nullptr) {
        const QSize size = picture->pixelSize();
        const glm::dvec2 scale(size.width() / shown.place.width(), size.height() / shown.place.height());
        toPicture = glm::dvec4(scale, -scale * glm::dvec2(shown.place.x(), shown.place.y()));
    }
    return {toPicture, isYUp ? glm::vec4(1, -1, 0, height) : glm::vec4(1, 1, 0, 0), channels(shown.backdrop),
            channels(shown.squares[0], shown.squareSide), channels(shown.squares[1])};
}

QImage imageOfWindow(const QRhiReadbackResult& read, bool isYUp) {
    const bool isBgra = read.format == QRhiTexture::BGRA8;
    if (read.data.isEmpty() || (!isBgra && read.format != QRhiTexture::RGBA8)) {
        return {};
    }
    QImage image = QImage(reinterpret_cast<const uchar*>(read.data.constData()), read.pixelSize.width(),
                          read.pixelSize.height(), isBgra ? QImage::Format_RGB32 : QImage::Format_RGBX8888)
                       .copy();
    image.flip(isYUp ? Qt::Vertical : Qt::Orientations());
    return image.convertToFormat(QImage::Format_RGB32);
}

} // namespace

WindowTarget WindowTarget::of(QWindow& window) {
    const bool isMetal = window.surfaceType() == QSurface::MetalSurface;
    return {&window, std::make_shared<QRhiSwapChainProxyData>(
                         isMetal ? QRhi::updateSwapChainProxyData(QRhi::Metal, &window) : QRhiSwapChainProxyData())};
}

struct Presenter::State {
    DeviceRenderer& renderer;
    gpu::Device& device;
    WindowTarget target;
    Pacing pacing;
    std::unique_ptr<QRhiRenderPassDescriptor> pass;
    std::unique_ptr<QRhiSwapChain> swapChain;
    bool isOutOfDate = true;
    gpu::Buffer uniforms;
    gpu::Image overlay;
    gpu::Bindings withoutPicture;
    gpu::Bindings withPicture;
    quint64 boundPicture = 0; ///< The id of the texture in `withPicture`, since a new one may take an old address.
    gpu::GraphicsPipeline pipeline;

    [[nodiscard]] gpu::Bindings bind(QRhiTexture* picture) const {
        using gpu::Binding;
        QRhiSampler* nearest = device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None);
        return device.bindings(std::array{Binding::uniformBuffer(0, Binding::FragmentStage, uniforms.get()),
                                          Binding::sampledTexture(1, Binding::FragmentStage, picture, nearest),
                                          Binding::sampledTexture(2, Binding::FragmentStage, overlay.get(), nearest)});
    }

    void open() {
        swapChain.reset(device.rhi().newSwapChain());
        swapChain->setWindow(target.window);
        swapChain->setProxyData(*target.proxy);
        swapChain->setFlags(QRhiSwapChain::Flags(QRhiSwapChain::UsedAsTransferSource)
                                .setFlag(QRhiSwapChain::NoVSync, pacing == Pacing::Measured));
        pass.reset(swapChain->newCompatibleRenderPassDescriptor());
        if (!pass) {
            reject("the device cannot draw into this window");
        }
        swapChain->setRenderPassDescriptor(pass.get());
        uniforms = device.uniformBuffer(sizeof(PresentUniforms));
        overlay = device.image(QRhiTexture::RGBA8, {1, 1});
        withoutPicture = bind(overlay.get());
        pipeline = device.create(device.newPipeline("screen.vert", "present.frag", withoutPicture.get(), *pass),
                                 "the pipeline for a window");
    }

    QSize fit() {
        if (!swapChain) {
            open();
        }
        const QSize wanted = swapChain->surfacePixelSize();
        if (wanted.isEmpty()) {
            return {};
        }
        if ((std::exchange(isOutOfDate, false) || wanted != swapChain->currentPixelSize()) &&
            !swapChain->createOrResize()) {
            reject("the device could not make a swap chain");
        }
        const QSize size = swapChain->currentPixelSize();
        device.resize(*overlay, {size.width(), size.height()});
        return size;
    }

    /// Whether a frame was begun or ended; it was not if the window has changed.
    bool succeeded(QRhi::FrameOpResult result) {
        isOutOfDate = result == QRhi::FrameOpSwapChainOutOfDate;
        if (result != QRhi::FrameOpSuccess && !isOutOfDate) {
            reject("{}", device.rhi().isDeviceLost() ? "the device was lost" : "the window took no picture");
        }
        return !isOutOfDate;
    }

    /// Records the uploads and the pass, and returns the bytes of the overlay that it sent.
    [[nodiscard]] std::size_t record(const Presentation& shown, const QRhiTexture* picture) const {
        const QSize size = swapChain->currentPixelSize();
        device.setUniforms(*uniforms,
                           presentUniforms(shown, picture, size.height(), device.rhi().isYUpInFramebuffer()));
        std::size_t bytes = 0;
        for (const OverlayPatch& patch : shown.patches) {
            QRhiTextureSubresourceUploadDescription part(patch.pixels);
            part.setDestinationTopLeft(patch.place);
            device.updates().uploadTexture(overlay.get(), QRhiTextureUploadEntry(0, 0, part));
            bytes += patch.pixels.sizeInBytes();
        }
        QRhiCommandBuffer& commands = *swapChain->currentFrameCommandBuffer();
        device.flush(commands);
        commands.beginPass(swapChain->currentFrameRenderTarget(), shown.backdrop, {1, 0});
        commands.setGraphicsPipeline(pipeline.get());
        commands.setViewport({0, 0, static_cast<float>(size.width()), static_cast<float>(size.height())});
        commands.setShaderResources((picture != nullptr ? withPicture : withoutPicture).get());
        commands.draw(3);
        commands.endPass();
        return bytes;
    }

    std::optional<PresentCost> present(const Presentation& shown, QImage* copy) {
        QRhi& rhi = device.rhi();
        QRhiTexture* picture = shown.place.isEmpty() ? nullptr : renderer.picture();
        if (picture != nullptr &&
            std::exchange(boundPicture, picture->globalResourceId()) != picture->globalResourceId()) {
            withPicture = bind(picture);
        }
        const Stopwatch whole;
        if (!succeeded(rhi.beginFrame(swapChain.get()))) {
            return std::nullopt;
        }
        const Stopwatch composing;
        PresentCost cost{.overlayBytes = record(shown, picture)};
        QRhiReadbackResult read;
        if (copy != nullptr) {
            device.updates().readBackTexture({}, &read);
            device.flush(*swapChain->currentFrameCommandBuffer());
        }
        if (copy != nullptr || pacing == Pacing::Measured) {
            rhi.finish();
        }
        cost.composeSeconds = composing.seconds();
        const bool isShown = succeeded(rhi.endFrame(swapChain.get()));
        // The next frame then starts from the newest request, and its time includes no wait for the screen.
        device.wait();
        cost.swapSeconds = whole.seconds() - cost.composeSeconds;
        if (copy != nullptr) {
            *copy = imageOfWindow(read, rhi.isYUpInFramebuffer());
        }
        return isShown ? std::optional(cost) : std::nullopt;
    }
};

Presenter::Presenter(DeviceRenderer& renderer, WindowTarget target, Pacing pacing)
    : state_(new State{renderer, renderer.device(), std::move(target), pacing}) {}

Presenter::~Presenter() = default;

Result<QSize> Presenter::fit() {
    return guardedOnDevice(state_->device, [this] { return state_->fit(); });
}

Result<std::optional<PresentCost>> Presenter::present(const Presentation& presentation, QImage* copy) {
    return guardedOnDevice(state_->device, [&] { return state_->present(presentation, copy); });
}

} // namespace rigkiln
