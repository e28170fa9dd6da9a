#pragma once

#include "core/documents/compare/comparer.h"

#include <QTimer>
#include <QWidget>

namespace rigkiln {

enum class CompareMode { SideBySide, Wipe, Flicker, Difference, Flip };

/// One stage of a comparison, ready to be shown in one mode.
struct StageView {
    std::shared_ptr<const Comparison> comparison;
    FrameStage stage = FrameStage::Colour;
    CompareMode mode = CompareMode::SideBySide;
    std::array<QString, 2> names;   ///< The names of the sides, indexed by Side.
    std::array<QImage, 2> pictures; ///< Each Side's picture, null if not captured; alike for a difference or FLIP.
    std::vector<int> items;         ///< What the probe finds at each pixel.
    std::optional<Cause> cause;     ///< Why the frame failed, if it did.
};

/// Makes the pictures, which takes too long for the main thread.
[[nodiscard]] StageView painted(StageView view);

/// Shows a StageView with one zoom for both sides, and probes the pixel under the mouse.
class CompareCanvas : public QWidget {
    Q_OBJECT

public:
    CompareCanvas();

    void setView(StageView view);
    /// Shows a message in place of the pictures.
    void setMessage(const QString& message);
    [[nodiscard]] const StageView& view() const { return view_; }

    /// Zooms in on a pixel, and probes it.
    void goTo(glm::ivec2 pixel);
    /// Describes both values at the probed pixel, their difference and where it is; empty if no pixel is probed.
    [[nodiscard]] QString probeText() const;

Q_SIGNALS:
    /// The user dragged to orbit the camera. `drag` is in heights of the view.
    void orbited(glm::vec2 drag);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] QRectF pane(Side side) const;
    /// Returns the transform from the picture's pixels to the widget.
    [[nodiscard]] QTransform placing(Side side) const;
    [[nodiscard]] QPointF toPicture(QPointF position) const;
    [[nodiscard]] double wipeAt() const { return wipe_ * width(); }
    [[nodiscard]] bool isOnWipe(QPointF position) const;
    void paintSide(QPainter& painter, Side side, const QRectF& area, const QString& title) const;
    void paintLabel(QPainter& painter, const QRectF& area, Qt::Alignment corner, const QString& text) const;

    StageView view_;
    QString message_;
    double zoom_ = 1;          ///< The zoom, where 1 is the scale at which the picture fits.
    QPointF centre_{0.5, 0.5}; ///< The middle of a pane, as a fraction of the picture's size.
    double wipe_ = 0.5;
    bool wiping_ = false;
    glm::ivec2 probe_{-1};
    QPointF lastMouse_;
    Side flickered_ = Side::Subject;
    QTimer flicker_;
};

} // namespace rigkiln
