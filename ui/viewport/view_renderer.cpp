#include "ui/viewport/view_renderer.h"

#include "core/base/stopwatch.h"

namespace rigkiln {
namespace {

QImage readyToPaint(QImage picture) {
    picture.convertTo(picture.hasAlphaChannel() ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    return picture;
}

} // namespace

ViewRenderer::ViewRenderer(std::unique_ptr<Renderer> renderer, std::optional<Presenter::Pacing> pacing)
    : renderer_(std::move(renderer)), device_(dynamic_cast<DeviceRenderer*>(renderer_.get())),
      pacing_(device_ != nullptr ? pacing : std::nullopt),
      drawn_{.device = QString::fromStdString(renderer_->deviceName())} {}

bool ViewRenderer::wantsCoarse(const Frame& frame) const {
    const Frame& last = drawn_.frame;
    return device_ == nullptr && (frame.time != last.time || frame.view.eye != last.view.eye ||
                                  frame.view.toRay != last.view.toRay || frame.look != last.look);
}

Frame ViewRenderer::coarsened(Frame frame) const {
    constexpr double wantedSeconds = 0.04;
    const int shrink = std::clamp(static_cast<int>(std::sqrt(fineSeconds_ / wantedSeconds)), 2, 6);
    frame.size = glm::max(frame.size / shrink, 1);
    frame.samples = 1;
    if (frame.isCrowd()) {
        frame.crowd().focalLength /= static_cast<float>(shrink); // Larger pixels allow coarser meshes.
    }
    return frame;
}

Result<QImage> ViewRenderer::render(const Frame& frame) try {
    if (presents()) {
        return device_->draw(frame).transform([] { return QImage(); });
    }
    return renderer_->render(frame).transform(readyToPaint);
} catch (const std::bad_alloc&) {
    return fail("there is not enough memory to draw this");
}

void ViewRenderer::draw(const Frame& frame, bool coarse, bool readsParticles) {
    const Stopwatch clock;
    Result<QImage> picture = coarse ? render(coarsened(frame)) : render(frame);
    const double seconds = clock.seconds();
    if (!picture) {
        drawn_ = {.device = drawn_.device, .problem = QString::fromStdString(picture.error().message)};
        return;
    }
    // A first frame or a change of scene shows its time at once.
    const bool isSteady = std::abs(seconds - drawn_.easedSeconds) < 0.5 * drawn_.easedSeconds;
    drawn_ = {.device = drawn_.device,
              .picture = std::move(*picture),
              .isCoarse = coarse,
              .seconds = seconds,
              .easedSeconds = isSteady ? std::lerp(drawn_.easedSeconds, seconds, 0.15) : seconds,
              .status = renderer_->status(),
              .frame = frame};
    fineSeconds_ = coarse ? fineSeconds_ : seconds;
    if (readsParticles && frame.hasCloth() && drawn_.status.loaded == 1) {
        drawn_.particles =
            frame.cloth().particles ? *frame.cloth().particles : renderer_->particles(frame).value_or(drawn_.particles);
    }
}

Result<> ViewRenderer::presentOnce(const OverlaySettings& settings, QImage* copy) {
    RK_TRY(size, presenter_->fit());
    if (size.isEmpty()) {
        return {};
    }
    const Stopwatch clock;
    Presentation shown = presentationOf(drawn_, size, settings.pixelRatio);
    shown.patches = patcher_.update(overlaysOf(drawn_, settings), size, settings.pixelRatio);
    const double paintSeconds = clock.seconds();
    RK_TRY(cost, presenter_->present(shown, copy));
    if (cost) {
        cost->composeSeconds += paintSeconds;
    } else {
        patcher_ = {};
    }
    drawn_.presented = cost;
    return {};
}

void ViewRenderer::present(const WindowTarget& target, const OverlaySettings& settings, QImage* copy) {
    if (presents() && !presenter_) {
        presenter_.emplace(*device_, target, *pacing_);
    }
    drawn_.presented.reset();
    // A window that is being resized may change between two steps. If it keeps on, it will ask again when it stops.
    for (int attempt = 0; attempt < 3 && presents() && !drawn_.presented; ++attempt) {
        if (const Result<> outcome = presentOnce(settings, copy); !outcome) {
            qWarning("Pictures are read back, since presenting failed: %s", outcome.error().message.c_str());
            releaseWindow();
            pacing_.reset();
            drawn_.picture = picture();
            drawn_.problem = isLost() ? QString::fromStdString(outcome.error().message) : drawn_.problem;
        }
    }
}

void ViewRenderer::releaseWindow() {
    presenter_.reset();
    patcher_ = {};
}

QImage ViewRenderer::picture() const {
    if (device_ == nullptr || !drawn_.hasPicture() || !drawn_.picture.isNull()) {
        return drawn_.picture;
    }
    return readyToPaint(device_->readPicture().value_or(QImage()));
}

} // namespace rigkiln
