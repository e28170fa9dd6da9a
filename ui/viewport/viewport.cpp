#include "ui/viewport/viewport.h"

#include <QMouseEvent>

namespace rigkiln {

Viewport::Viewport() {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

void Viewport::setClothTools(const ClothTools& tools) {
    setCursor(tools.brush ? Qt::CrossCursor : Qt::ArrowCursor);
    changeOverlays([&](OverlaySettings& settings) { settings.cloth = tools; });
}

void Viewport::setRigTools(const RigTools& tools) {
    changeOverlays([&](OverlaySettings& settings) { settings.rig = tools; });
}

void Viewport::setRing(int ring) {
    if (ring != overlays().ring) {
        changeOverlays([ring](OverlaySettings& settings) { settings.ring = ring; });
    }
}

bool Viewport::brush(const QMouseEvent& event) {
    if (!overlays().cloth.brush || event.modifiers() != Qt::NoModifier ||
        event.buttons().testAnyFlags(Qt::MiddleButton | Qt::RightButton)) {
        return false;
    }
    if (event.buttons() == Qt::LeftButton && !shown().particles.empty()) {
        if (const std::optional<BrushStamp> stamp =
                ClothOverlay(frame(), shown().particles, size()).stampAt(overlays().cloth, event.position())) {
            Q_EMIT brushed(*stamp);
        }
    }
    changeOverlays([&](OverlaySettings& settings) { settings.cursor = event.position(); });
    return true;
}

bool Viewport::dragHandle(const QMouseEvent& event) {
    if (!frame().hasCloth() || event.buttons() != Qt::LeftButton || event.modifiers() != Qt::NoModifier) {
        handle_.reset();
        return false;
    }
    const ClothHandles handles(frame(), overlays().cloth, size());
    if (event.type() != QEvent::MouseMove) {
        handle_ = handles.handleAt(event.position());
    } else if (handle_) {
        Q_EMIT clothDragged(handle_->to(handles.draggedTo(*handle_, event.position())));
    }
    return handle_.has_value();
}

void Viewport::keyPressEvent(QKeyEvent* event) {
    holdsSun_ |= event->key() == Qt::Key_L;
    event->setAccepted(event->key() == Qt::Key_L);
}

void Viewport::keyReleaseEvent(QKeyEvent* event) {
    holdsSun_ &= event->key() != Qt::Key_L || event->isAutoRepeat();
    event->setAccepted(event->key() == Qt::Key_L);
}

void Viewport::focusOutEvent(QFocusEvent* /*event*/) {
    holdsSun_ = false; // The key's release will go elsewhere.
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
    const bool plain = !holdsSun_ && !dragHandle(*event) && !brush(*event) && event->buttons() == Qt::LeftButton &&
                       event->modifiers() == Qt::NoModifier;
    setRing(plain ? overlay().ringAt(lastMouse_) : -1);
    click_ = plain && overlays().ring < 0 ? std::optional(lastMouse_) : std::nullopt;
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    constexpr double tremor = 4; // Pixels that a hand may move in a click.
    if (click_ && QLineF(*click_, event->position()).length() < tremor) {
        return;
    }
    click_.reset();
    const QPointF from = std::exchange(lastMouse_, event->position());
    const glm::vec2 drag =
        glm::dvec2(lastMouse_.x() - from.x(), lastMouse_.y() - from.y()) / static_cast<double>(height());
    if (holdsSun_ && event->buttons() != Qt::NoButton) {
        Q_EMIT sunDragged(drag);
        return;
    }
    if (dragHandle(*event) || brush(*event)) {
        return;
    }
    if (event->buttons() == Qt::NoButton) {
        setRing(overlay().ringAt(lastMouse_));
    } else if (const int ring = overlays().ring; ring >= 0) {
        Q_EMIT turned(ring, overlay().turnOf(ring, from, lastMouse_));
    } else {
        navigate(*event, drag);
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
    if (const auto place = std::exchange(click_, {}); place && !frame().isCrowd() && frame().character().posed) {
        Q_EMIT clicked(overlay().jointAt(*place), Projector(frame(), size()).rayAt(*place));
    }
}

void Viewport::wheelEvent(QWheelEvent* event) {
    constexpr float notch = 120;
    Q_EMIT zoomed(std::pow(0.85f, static_cast<float>(event->angleDelta().y()) / notch));
}

} // namespace rigkiln
