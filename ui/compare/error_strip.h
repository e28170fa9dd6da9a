#pragma once

#include "core/documents/compare/verdict.h"
#include "ui/model/playback.h"

#include <QWidget>

namespace rigkiln {

class Ruler;

/// A bar for each scanned frame, as high as its error is against its limit. A click goes to the frame.
class ErrorStrip : public QWidget {
    Q_OBJECT

public:
    explicit ErrorStrip(Playback& playback);

    /// Puts each bar above its frame on `ruler`, which must be in the same window.
    void alignWith(const Ruler& ruler) { ruler_ = &ruler; }
    /// Shows a bar for each of `frames`, or `note` where there are none.
    void setFrames(std::vector<FrameVerdict> frames, const QString& note = {});

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] double xOf(double time) const;

    Playback& playback_;
    const Ruler* ruler_ = nullptr;
    std::vector<FrameVerdict> frames_;
    QString note_;
};

} // namespace rigkiln
