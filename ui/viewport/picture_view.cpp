#include "ui/viewport/picture_view.h"

#include "ui/viewport/surface_window.h"

#include <QGuiApplication>
#include <QLibrary>
#include <QPainter>

namespace rigkiln {
namespace {

/// NVIDIA's Vulkan driver crashes, when asked about an X11 window, unless it can load these libraries.
bool mayTrySwapChain() {
    const auto loads = [](const char* name) { return QLibrary(name, 0).load(); };
    return !qEnvironmentVariableIsSet("RIGKILN_NO_SWAP_CHAIN") &&
           (QGuiApplication::platformName() != "xcb" ||
            std::ranges::all_of(std::array{"xcb-dri3", "xcb-present", "xcb-glx", "xcb-randr"}, loads));
}
QBrush chequerboard(const Presentation& shown) {
    const int side = shown.squareSide;
    QImage tile(2 * side, 2 * side, QImage::Format_RGB32);
    tile.fill(shown.squares[0]);
    QPainter painter(&tile);
    painter.fillRect(side, 0, side, side, shown.squares[1]);
    painter.fillRect(0, side, side, side, shown.squares[1]);
    painter.end();
    return tile;
}

} // namespace

PictureView::PictureView() {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(160, 120);
    patience_.setInterval(300);
    connect(&patience_, &QTimer::timeout, this, [this] {
        setStale(!isIdle());
        if (!isStale()) {
            patience_.stop();
        }
    });
}

PictureView::~PictureView() {
    qDeleteAll(findChildren<RenderThread*>()); // The threads let go of their windows before those are destroyed.
}

void PictureView::setBackend(Backend backend, DeviceOptions options, std::optional<Presenter::Pacing> pacing) {
    if (thread_) {
        thread_->stop();
    }
    if (surface_) {
        surface_->hide();
    }
    backend_ = backend;
    overlays_.title = QString::fromUtf8(backendTitles[backend]);
    setAccessibleName(tr("%1 view").arg(overlays_.title));
    if (backend == Backend::Cpu || !pacing || !mayTrySwapChain()) {
        thread_ = new RenderThread(prepareBackend(backend, options), std::nullopt, this);
        surface_.clear();
    } else {
        auto* window = new SurfaceWindow(backend, options);
        thread_ = new RenderThread(window->factory(), pacing, this);
        window->serve(*thread_);
        // It stays hidden, and so has no surface, until the device has opened.
        surface_ = createWindowContainer(window, this);
        surface_->hide();
        surface_->setAttribute(Qt::WA_TransparentForMouseEvents);
        surface_->setFocusPolicy(Qt::NoFocus);
        surface_->setAcceptDrops(false);
        connect(thread_, &QThread::finished, surface_, &QObject::deleteLater);
    }
    listenTo(*thread_);
    take({});
    refresh();
    thread_->start();
}

void PictureView::listenTo(RenderThread& thread) {
    // A thread that has been replaced may still finish a frame, which is not shown.
    const auto listen = [this, own = &thread](auto signal, auto handle) {
        connect(own, signal, own, [this, own, handle](const auto& value) {
            if (own == thread_) {
                handle(value);
            }
        });
    };
    listen(&RenderThread::drawn, [this](const DrawnFrame& drawn) { take(drawn); });
    listen(&RenderThread::modeChanged, [this](bool presents) {
        if (surface_) {
            surface_->setVisible(presents);
        }
        refresh();
    });
    listen(&RenderThread::unavailable, [this](const QString& reason) {
        take({.problem = reason});
        Q_EMIT backendUnavailable(reason);
    });
    connect(&thread, &QThread::finished, &thread, &QObject::deleteLater);
}

void PictureView::take(const DrawnFrame& drawn) {
    shown_ = drawn;
    readBack_ = {};
    setStale(false);
    isIdle() ? patience_.stop() : patience_.start();
    if (!presents()) {
        update();
    }
    Q_EMIT frameShown();
}

void PictureView::draw(Frame frame) {
    if (thread_) {
        thread_->request(std::move(frame));
        if (!patience_.isActive()) {
            patience_.start();
        }
    }
}

void PictureView::setStale(bool stale) {
    if (std::exchange(overlays_.isStale, stale) != stale) {
        update(); // A thread that presents is too busy to show this, so it is not told.
        Q_EMIT staleChanged(stale);
    }
}

QString PictureView::drawnWith() const {
    return shown_.device.isEmpty() ? "" : QString("%1 on %2").arg(overlays_.title, shown_.device);
}

glm::ivec2 PictureView::pixelSize() const {
    const QSize pixels = size() * devicePixelRatio();
    return glm::clamp(glm::ivec2(pixels.width(), pixels.height()), 1, maxPictureSize);
}

const QImage& PictureView::picture() {
    if (readBack_.isNull()) {
        readBack_ = shown_.picture.isNull() && shown_.hasPicture() && thread_ ? thread_->readPicture() : shown_.picture;
    }
    return readBack_;
}

QImage PictureView::screenshot() {
    return presents() && thread_ ? thread_->readWindow() : grab().toImage();
}

void PictureView::showStatistics(bool shown) {
    changeOverlays([shown](OverlaySettings& settings) { settings.statistics = shown; });
}

void PictureView::changeOverlays(const std::function<void(OverlaySettings&)>& change) {
    change(overlays_);
    refresh();
}

void PictureView::refresh() {
    overlays_.size = size();
    overlays_.pixelRatio = devicePixelRatio();
    overlays_.font = font();
    if (surface_) {
        surface_->setGeometry(rect());
    }
    if (thread_) {
        OverlaySettings settings = overlays_;
        settings.isStale = false; // Whatever the thread presents next is fresh.
        thread_->setOverlays(std::move(settings));
    }
    if (!presents()) {
        update();
    }
}

bool PictureView::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::DevicePixelRatioChange) {
        refresh();
        Q_EMIT resized();
    } else if (event->type() == QEvent::FontChange) {
        refresh();
    }
    return QWidget::event(event);
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    const double ratio = devicePixelRatio();
    const Presentation presentation = presentationOf(shown_, size() * ratio, ratio);
    QPainter painter(this);
    painter.fillRect(rect(), presentation.backdrop);
    if (presents()) {
        return;
    }
    painter.save();
    painter.scale(1 / ratio, 1 / ratio);
    if (shown_.picture.hasAlphaChannel()) {
        painter.fillRect(presentation.place, chequerboard(presentation));
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform, shown_.isCoarse);
    painter.drawImage(presentation.place, shown_.picture);
    painter.restore();
    paintLayers(painter, overlaysOf(shown_, overlays_));
}

} // namespace rigkiln
