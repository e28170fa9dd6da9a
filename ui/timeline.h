#pragma once

#include "ui/playback.h"

#include <QWidget>

namespace rigkiln {

/// A ruler over the clip with a playhead to drag.
class Ruler : public QWidget {
    Q_OBJECT
public:
    explicit Ruler(Playback& playback);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QRectF track() const;

    Playback& playback_;
    bool wasPlaying_ = false;
};

/// The transport buttons, the ruler and the time. Its actions carry the playback shortcuts.
class Timeline : public QWidget {
    Q_OBJECT
public:
    explicit Timeline(Playback& playback);
};

} // namespace rigkiln
