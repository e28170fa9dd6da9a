#include "ui/viewport/render_thread.h"

#include "core/base/stopwatch.h"

namespace rigkiln {
namespace {

Result<QImage> draw(Renderer& renderer, const Frame& frame) try {
    return renderer.render(frame);
} catch (const std::bad_alloc&) {
    return fail("there is not enough memory to draw this");
}

} // namespace

RenderThread::RenderThread(Backend backend, DeviceOptions options, QObject* parent)
    : QThread(parent), factory_(prepareBackend(backend, options)) {}

RenderThread::~RenderThread() {
    stop();
    wait();
}

void RenderThread::request(Frame frame) {
    const std::scoped_lock lock(mutex_);
    waiting_ = std::move(frame);
    wake_.notify_one();
}

void RenderThread::stop() {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    wake_.notify_one();
}

bool RenderThread::isIdle() const {
    const std::scoped_lock lock(mutex_);
    return !waiting_ && !drawing_;
}

std::optional<Frame> RenderThread::nextFrame(std::optional<Frame> unfinished) {
    std::unique_lock lock(mutex_);
    if (!waiting_) {
        waiting_ = std::move(unfinished);
    }
    drawing_ = false;
    wake_.wait(lock, [this] { return waiting_ || stopping_; });
    drawing_ = !stopping_;
    return stopping_ ? std::nullopt : std::exchange(waiting_, std::nullopt);
}

void RenderThread::run() {
    const Result<std::unique_ptr<Renderer>> renderer = factory_();
    if (!renderer) {
        Q_EMIT unavailable(QString::fromStdString(renderer.error().message));
        return;
    }
    Q_EMIT ready(QString::fromStdString((*renderer)->deviceName()));
    std::optional<Frame> frame;
    while ((frame = nextFrame((*renderer)->status().loaded < 1 ? frame : std::nullopt))) {
        const Stopwatch clock;
        if (Result<QImage> picture = draw(**renderer, *frame)) {
            const double seconds = clock.seconds();
            picture->convertTo(QImage::Format_RGB32); // The window takes this format without converting.
            DrawnFrame result{std::move(*picture), seconds, (*renderer)->status(), *frame};
            if (readParticles_ && frame->hasCloth() && result.status.loaded == 1) {
                result.particles = frame->cloth().particles ? *frame->cloth().particles
                                                            : (*renderer)->particles(*frame).value_or(result.particles);
            }
            Q_EMIT drawn(result);
        } else if ((*renderer)->status().lost) {
            Q_EMIT unavailable(QString::fromStdString(picture.error().message));
            return;
        } else {
            Q_EMIT frameFailed(QString::fromStdString(picture.error().message));
        }
    }
}

} // namespace rigkiln
