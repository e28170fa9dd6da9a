#include "ui/viewport/render_thread.h"

namespace rigkiln {

RenderThread::RenderThread(RendererFactory factory, std::optional<Presenter::Pacing> pacing, QObject* parent)
    : QThread(parent), factory_(std::move(factory)), pacing_(pacing) {}

RenderThread::~RenderThread() {
    stop();
    wait();
}

void RenderThread::request(Frame frame) {
    const std::scoped_lock lock(mutex_);
    waiting_ = std::move(frame);
    wake_.notify_all();
}

void RenderThread::setOverlays(OverlaySettings settings) {
    const std::scoped_lock lock(mutex_);
    overlays_ = std::move(settings);
    needsPresenting_ = target_.window != nullptr;
    wake_.notify_all();
}

void RenderThread::setWindow(WindowTarget target) {
    const std::scoped_lock lock(mutex_);
    target_ = std::move(target);
    needsPresenting_ = target_.window != nullptr;
    wake_.notify_all();
}

void RenderThread::stop() {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    wake_.notify_all();
}

bool RenderThread::isIdle() const {
    const std::scoped_lock lock(mutex_);
    return !waiting_ && !needsPresenting_ && !working_;
}

void RenderThread::runThere(Call call) {
    std::unique_lock lock(mutex_);
    call_ = std::move(call);
    wake_.notify_all();
    wake_.wait(lock, [this] { return !call_ || ended_; });
    call_ = {};
}

void RenderThread::releaseWindow() {
    setWindow({});
    runThere(&ViewRenderer::releaseWindow);
}

QImage RenderThread::readPicture() {
    QImage picture;
    runThere([&](const ViewRenderer& renderer) { picture = renderer.picture(); });
    return picture;
}

QImage RenderThread::readWindow() {
    QImage copy;
    // Only the calling thread changes the target and the overlays, and it waits meanwhile.
    runThere([&](ViewRenderer& renderer) {
        if (target_.window != nullptr) {
            renderer.present(target_, overlays_, &copy);
        }
    });
    return copy;
}

std::optional<RenderThread::Work> RenderThread::nextWork(const DrawnFrame& last) {
    // A camera or a clock that has been still for this long is taken to have stopped.
    constexpr std::chrono::milliseconds stillness(200);
    std::unique_lock lock(mutex_);
    const auto hasWork = [this] { return waiting_ || needsPresenting_ || call_ || stopping_; };
    const bool isUnfinished = last.isCoarse || last.status.loaded < 1;
    working_ = isUnfinished;
    if (last.isCoarse) {
        wake_.wait_for(lock, stillness, hasWork);
    } else if (!isUnfinished) {
        wake_.wait(lock, hasWork);
    }
    if (stopping_) {
        return std::nullopt;
    }
    working_ = true;
    if (call_) {
        return Work{.call = call_};
    }
    needsPresenting_ = false;
    Work work{.mayBeCoarse = waiting_.has_value(), .target = target_, .overlays = overlays_};
    work.frame = std::exchange(waiting_, std::nullopt);
    if (!work.frame && isUnfinished) {
        work.frame = last.frame;
    }
    return work;
}

void RenderThread::serve(ViewRenderer& renderer) {
    bool presents = renderer.presents();
    Q_EMIT drawn(renderer.drawn());
    Q_EMIT modeChanged(presents);
    while (const std::optional<Work> work = nextWork(renderer.drawn())) {
        if (work->call) {
            work->call(renderer);
            const std::scoped_lock lock(mutex_);
            call_ = {};
            wake_.notify_all();
        }
        if (work->frame) {
            renderer.draw(*work->frame, work->mayBeCoarse && renderer.wantsCoarse(*work->frame),
                          work->overlays.cloth.showsAnything());
        }
        if (work->target.window != nullptr && !renderer.isLost()) {
            renderer.present(work->target, work->overlays);
        }
        if (renderer.isLost()) {
            Q_EMIT unavailable(renderer.drawn().problem);
            return;
        }
        const bool fellBack = std::exchange(presents, renderer.presents()) != renderer.presents();
        if (work->frame || fellBack) {
            Q_EMIT drawn(renderer.drawn());
        }
        if (fellBack) {
            Q_EMIT modeChanged(false);
        }
    }
}

void RenderThread::run() {
    if (Result<std::unique_ptr<Renderer>> opened = factory_()) {
        ViewRenderer renderer(std::move(*opened), pacing_);
        serve(renderer);
    } else {
        Q_EMIT unavailable(QString::fromStdString(opened.error().message));
    }
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    wake_.notify_all();
}

} // namespace rigkiln
