#pragma once

#include "ui/viewport/cloth_handles.h"
#include "ui/viewport/cloth_overlay.h"
#include "ui/viewport/render_thread.h"
#include "ui/viewport/rig_overlay.h"

#include <QPointer>
#include <QWidget>

namespace rigkiln {

/// Shows the newest picture of one backend, and turns the mouse into camera moves, clicks and turns.
class Viewport : public QWidget {
    Q_OBJECT
public:
    Viewport();

    void setBackend(Backend backend, DeviceOptions options);
    [[nodiscard]] Backend backend() const { return backend_; }

    /// Asks for a frame and never waits: the picture appears when it is ready.
    void draw(Frame frame);
    [[nodiscard]] const QImage& picture() const { return shown_.picture; }
    [[nodiscard]] const RenderStatus& status() const { return shown_.status; }
    void showStatistics(bool shown);
    void setClothTools(const ClothTools& tools);
    void setRigTools(RigTools tools);
    [[nodiscard]] const Frame& frame() const { return shown_.frame; }
    /// The backend and its device; empty before it has opened.
    [[nodiscard]] QString drawnWith() const;
    /// Whether every frame asked for has been drawn.
    [[nodiscard]] bool isIdle() const { return thread_ && thread_->isIdle(); }
    /// The size of the view, in device pixels.
    [[nodiscard]] glm::ivec2 pixelSize() const;

Q_SIGNALS:
    // Drags are in heights of the view.
    void orbited(glm::vec2 drag);
    void panned(glm::vec2 drag);
    void zoomed(float factor);
    void brushed(const rigkiln::BrushStamp& stamp);
    /// A handle of the cloth was dragged.
    void clothDragged(const rigkiln::ClothChange& change);
    /// The user clicked on `joint`, or if that is -1, along the ray from the eye in `direction`.
    void clicked(int joint, glm::vec3 direction);
    /// The selected joint was turned about one of its axes.
    void turned(int axis, float radians);
    void resized();
    void backendUnavailable(const QString& reason);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void paintCaption(QPainter& painter) const;
    /// Paints with the cloth brush. Returns false where the event is not a stroke of it.
    bool brush(const QMouseEvent& event);
    /// Drags a handle of the cloth. Returns false where none is held.
    bool dragHandle(const QMouseEvent& event);
    void paintStatus(QPainter& painter) const;
    void navigate(const QMouseEvent& event, glm::vec2 drag);
    [[nodiscard]] RigOverlay overlay() const { return {shown_.frame, rigTools_, size()}; }

    Backend backend_ = Backend::Cpu;
    QPointer<RenderThread> thread_;
    DrawnFrame shown_;
    QString device_;
    QString problem_; ///< A message that is shown in place of the picture.
    QPointF lastMouse_;
    bool statistics_ = false;
    ClothTools tools_;
    std::optional<ClothHandles::Handle> handle_; ///< The handle that is being dragged.
    RigTools rigTools_;
    int ring_ = -1;                ///< The ring under the mouse or being dragged, or -1.
    std::optional<QPointF> click_; ///< Where a press began, until it turns into a drag.
};

} // namespace rigkiln
