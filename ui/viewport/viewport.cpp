#include "ui/viewport/viewport.h"

#include "ui/viewport/statistics_overlay.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace rigkiln {

Viewport::Viewport() {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(160, 120);
}

void Viewport::setBackend(Backend backend, DeviceOptions options) {
    if (thread_) {
        thread_->stop();
    }
    backend_ = backend;
    shown_ = {};
    device_.clear();
    problem_.clear();
    setAccessibleName(tr("%1 view").arg(backendTitles[backend]));
    auto* thread = new RenderThread(backend, options, this);
    thread_ = thread;
    // A thread that has been replaced may still finish a frame, which is not shown.
    const auto listen = [this, thread](auto signal, auto handle) {
        connect(thread, signal, thread, [this, thread, handle](const auto& value) {
            if (thread == thread_) {
                handle(value);
                update();
            }
        });
    };
    listen(&RenderThread::ready, [this](const QString& device) { device_ = device; });
    listen(&RenderThread::frameFailed, [this](const QString& reason) { problem_ = reason; });
    listen(&RenderThread::drawn, [this](const DrawnFrame& frame) {
        // The time is eased, so that the figure can be read; a first frame or a change of scene shows at once.
        const bool steady = std::abs(frame.seconds - shown_.seconds) < 0.5 * shown_.seconds;
        const double seconds = steady ? std::lerp(shown_.seconds, frame.seconds, 0.15) : frame.seconds;
        shown_ = frame;
        shown_.seconds = seconds;
        shown_.status.deviceSeconds *= seconds / frame.seconds;
        problem_.clear();
    });
    listen(&RenderThread::unavailable, [this](const QString& reason) {
        problem_ = reason;
        Q_EMIT backendUnavailable(reason);
    });
    connect(thread, &QThread::finished, thread, &QObject::deleteLater);
    thread->start();
    update();
}

void Viewport::draw(Frame frame) {
    if (thread_) {
        thread_->readParticles(tools_.showsAnything());
        thread_->request(std::move(frame));
    }
}

QString Viewport::drawnWith() const {
    return device_.isEmpty() ? "" : QString("%1 on %2").arg(backendTitles[backend_], device_);
}

glm::ivec2 Viewport::pixelSize() const {
    const QSize pixels = size() * devicePixelRatio();
    return glm::clamp(glm::ivec2(pixels.width(), pixels.height()), 1, maxPictureSize);
}

void Viewport::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours::well);
    if (!problem_.isEmpty()) {
        painter.setPen(colours::text);
        painter.drawText(rect().adjusted(30, 30, -30, -30), Qt::AlignCenter | Qt::TextWordWrap, problem_);
    } else if (!shown_.picture.isNull()) {
        // While a picture of the new size is on its way, the old one keeps its proportions.
        QRectF place(0, 0, static_cast<double>(height()) * shown_.picture.width() / shown_.picture.height(), height());
        place.moveCenter(QRectF(rect()).center());
        painter.drawImage(place, shown_.picture);
    }
    if (!shown_.particles.empty()) {
        ClothOverlay(shown_.frame, shown_.particles, size()).paint(painter, tools_, lastMouse_);
        ClothHandles(shown_.frame, tools_, size()).paint(painter);
    }
    overlay().paint(painter, ring_);
    paintStatus(painter);
    paintCaption(painter);
}

void Viewport::setClothTools(const ClothTools& tools) {
    tools_ = tools;

    setCursor(tools.brush ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
}

void Viewport::setRigTools(RigTools tools) {
    rigTools_ = std::move(tools);
    update();
}

bool Viewport::brush(const QMouseEvent& event) {
    if (!tools_.brush || event.modifiers() != Qt::NoModifier ||
        event.buttons().testAnyFlags(Qt::MiddleButton | Qt::RightButton)) {
        return false;
    }
    if (event.buttons() == Qt::LeftButton && !shown_.particles.empty()) {
        if (const std::optional<BrushStamp> stamp =
                ClothOverlay(shown_.frame, shown_.particles, size()).stampAt(tools_, event.position())) {
            Q_EMIT brushed(*stamp);
        }
    }
    update();
    return true;
}

bool Viewport::dragHandle(const QMouseEvent& event) {
    if (!shown_.frame.hasCloth() || event.buttons() != Qt::LeftButton || event.modifiers() != Qt::NoModifier) {
        handle_.reset();
        return false;
    }
    const ClothHandles handles(shown_.frame, tools_, size());
    if (event.type() != QEvent::MouseMove) {
        handle_ = handles.handleAt(event.position());
    } else if (handle_) {
        Q_EMIT clothDragged(handle_->to(handles.draggedTo(*handle_, event.position())));
    }
    return handle_.has_value();
}
void Viewport::showStatistics(bool shown) {
    statistics_ = shown;
    update();
}

void Viewport::paintStatus(QPainter& painter) const {
    const RenderStatus& status = shown_.status;
    QStringList lines;
    if (!rigTools_.legend.isEmpty()) {
        lines << rigTools_.legend;
    }
    if (status.loaded < 1) {
        lines << tr("Uploading meshes: %1%").arg(static_cast<int>(100 * status.loaded));
    }
    if (!status.notice.empty()) {
        lines << tr("This device has %1.").arg(status.notice);
    }
    const QRect area = rect().adjusted(12, 12, -12, -10);
    if (!shown_.picture.isNull() && (statistics_ || (shown_.frame.isCrowd() && shown_.frame.crowd().showsTiers))) {
        const int taken =
            lines.empty() ? 0 : painter.boundingRect(area, Qt::TextWordWrap, lines.join('\n')).height() + 6;
        paintStatistics(painter, area.adjusted(0, 0, 0, -taken), status, shown_.seconds);
    }
    if (!lines.empty()) {
        painter.fillRect(
            painter.boundingRect(area, Qt::AlignBottom | Qt::TextWordWrap, lines.join('\n')).adjusted(-6, -3, 6, 3),
            QColor(16, 17, 20, 170));
    }
    painter.setPen(colours::text);
    painter.drawText(area, Qt::AlignBottom | Qt::TextWordWrap, lines.join('\n'));
}

void Viewport::paintCaption(QPainter& painter) const {
    QFont bold = font();
    bold.setBold(true);
    const QString title = QString::fromUtf8(backendTitles[backend_]);
    const QString timing =
        shown_.seconds > 0 ? tr("%1 ms  ·  ").arg(shown_.seconds * 1000, 0, 'f', shown_.seconds < 0.01 ? 1 : 0) : "";
    const int titleWidth = QFontMetrics(bold).horizontalAdvance(title) + 10;
    const QString detail = fontMetrics().elidedText(timing + device_, Qt::ElideRight, width() - titleWidth - 40);
    const QRect box(10, 10, titleWidth + fontMetrics().horizontalAdvance(detail) + 20, fontMetrics().height() + 10);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(16, 17, 20, 190));
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(colours::faintText);
    painter.drawText(box.adjusted(10 + titleWidth, 0, 0, 0), Qt::AlignVCenter, detail);
    painter.setPen(colours::text);
    painter.setFont(bold);
    painter.drawText(box.adjusted(10, 0, 0, 0), Qt::AlignVCenter, title);
}

void Viewport::resizeEvent(QResizeEvent* /*event*/) {
    Q_EMIT resized();
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
    const bool plain = !dragHandle(*event) && !brush(*event) && event->buttons() == Qt::LeftButton &&
                       event->modifiers() == Qt::NoModifier;
    ring_ = plain ? overlay().ringAt(lastMouse_) : -1;
    click_ = plain && ring_ < 0 ? std::optional(lastMouse_) : std::nullopt;
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    constexpr double tremor = 4; // Pixels that a hand may move in a click.
    if (click_ && QLineF(*click_, event->position()).length() < tremor) {
        return;
    }
    click_.reset();
    const QPointF from = std::exchange(lastMouse_, event->position());
    if (dragHandle(*event) || brush(*event)) {
        return;
    }
    if (event->buttons() == Qt::NoButton) {
        if (const int ring = overlay().ringAt(lastMouse_); std::exchange(ring_, ring) != ring) {
            update();
        }
    } else if (ring_ >= 0) {
        Q_EMIT turned(ring_, overlay().turnOf(ring_, from, lastMouse_));
    } else {
        navigate(*event,
                 glm::dvec2(lastMouse_.x() - from.x(), lastMouse_.y() - from.y()) / static_cast<double>(height()));
    }
}

/// Blender's buttons and Maya's do not clash, so both work without a preference.
void Viewport::navigate(const QMouseEvent& event, glm::vec2 drag) {
    const Qt::KeyboardModifiers keys = event.modifiers();
    const bool right = event.buttons().testFlag(Qt::RightButton);
    if (keys.testFlag(Qt::AltModifier) && right) {
        Q_EMIT zoomed(std::exp(-3 * (drag.x + drag.y)));
    } else if (keys.testFlag(Qt::ControlModifier)) {
        Q_EMIT zoomed(std::exp(3 * drag.y));
    } else if (keys.testFlag(Qt::ShiftModifier) || right ||
               (keys.testFlag(Qt::AltModifier) && event.buttons().testFlag(Qt::MiddleButton))) {
        Q_EMIT panned(drag);
    } else {
        Q_EMIT orbited(drag);
    }
}

void Viewport::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const auto place = std::exchange(click_, {});
        place && !shown_.frame.isCrowd() && shown_.frame.character().posed) {
        Q_EMIT clicked(overlay().jointAt(*place), Projector(shown_.frame, size()).rayAt(*place));
    }
}

void Viewport::wheelEvent(QWheelEvent* event) {
    constexpr float notch = 120;
    Q_EMIT zoomed(std::pow(0.85f, static_cast<float>(event->angleDelta().y()) / notch));
}

} // namespace rigkiln
