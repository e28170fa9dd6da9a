#pragma once

#include "ui/viewport/cloth_handles.h"
#include "ui/viewport/picture_view.h"

namespace rigkiln {

/// A view that turns the mouse into camera moves, clicks and turns.
class Viewport : public PictureView {
    Q_OBJECT
public:
    Viewport();

    void setClothTools(const ClothTools& tools);
    void setRigTools(const RigTools& tools);

Q_SIGNALS:
    // Drags are in heights of the view.
    void orbited(glm::vec2 drag);
    void panned(glm::vec2 drag);
    void sunDragged(glm::vec2 drag);
    void zoomed(float factor);
    void brushed(const rigkiln::BrushStamp& stamp);
    /// A handle of the cloth was dragged.
    void clothDragged(const rigkiln::ClothChange& change);
    /// The user clicked on `joint`, or if that is -1, along the ray from the eye in `direction`.
    void clicked(int joint, glm::vec3 direction);
    /// The selected joint was turned about one of its axes.
    void turned(int axis, float radians);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// Paints with the cloth brush. Returns false where the event is not a stroke of it.
    bool brush(const QMouseEvent& event);
    /// Drags a handle of the cloth. Returns false where none is held.
    bool dragHandle(const QMouseEvent& event);
    void navigate(const QMouseEvent& event, glm::vec2 drag);
    void setRing(int ring);
    [[nodiscard]] RigOverlay overlay() const { return {frame(), overlays().rig, size()}; }

    QPointF lastMouse_;
    bool holdsSun_ = false;                      ///< Whether L is down.
    std::optional<ClothHandles::Handle> handle_; ///< The handle that is being dragged.
    std::optional<QPointF> click_;               ///< Where a press began, until it turns into a drag.
};

} // namespace rigkiln
