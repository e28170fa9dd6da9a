#pragma once

#include "ui/model/playback.h"

#include <QWidget>

namespace rigkiln {

/// A ruler over the clip with a playhead to drag.
class Ruler : public QWidget {
    Q_OBJECT
public:
    explicit Ruler(Playback& playback);

    /// Shows a bar for each interval between frames, the greatest at full height. They repeat each time the clip
    /// does.
    void setErrors(std::vector<float> errors, float red);

    /// Marks equal parts of the clip with a strip of their colours. An invalid colour is no mark.
    void setMarks(std::vector<QColor> marks);

    /// The part of the ruler that spans the clip.
    [[nodiscard]] QRectF track() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void paintErrors(QPainter& painter) const;

    Playback& playback_;
    bool wasPlaying_ = false;
    std::vector<float> errors_;
    std::vector<QColor> marks_;
    float red_ = 1; ///< The error that is shown as red.
};

/// The transport buttons, the ruler and the time. Its actions carry the playback shortcuts.
class Timeline : public QWidget {
    Q_OBJECT
public:
    explicit Timeline(Playback& playback);

    [[nodiscard]] Ruler& ruler() const { return *ruler_; }

private:
    Ruler* ruler_;
};

} // namespace rigkiln
