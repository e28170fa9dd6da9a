#include "ui/compare/error_strip.h"

#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace rigkiln {

ErrorStrip::ErrorStrip(Playback& playback) : playback_(playback) {
    setAccessibleName(tr("Error over the timeline"));
    setMinimumSize(120, 44);
    setMouseTracking(true);
    connect(&playback, &Playback::changed, this, qOverload<>(&QWidget::update));
}

void ErrorStrip::setFrames(std::vector<FrameVerdict> frames, const QString& note) {
    frames_ = std::move(frames);
    note_ = note;
    setToolTip({});
    update();
}

double ErrorStrip::xOf(double time) const {
    return 14 + (width() - 28) * (playback_.duration() > 0 ? time / playback_.duration() : 0.5);
}

void ErrorStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours::well);
    painter.setPen(colours::faintText);
    if (frames_.empty()) {
        painter.drawText(rect(), Qt::AlignCenter, note_);
        return;
    }
    const double across = std::clamp(0.8 * width() / static_cast<double>(frames_.size()), 1.0, 16.0);
    for (const FrameVerdict& frame : frames_) {
        const double tall = 2 + (height() - 4) * heightOfLoad(frame.decisive().load);
        painter.fillRect(QRectF(xOf(frame.time) - across / 2, height() - tall, across, tall),
                         frame.firstFailure() != nullptr ? colours::failed : colours::passed);
    }
    painter.setPen(QPen(colours::faintText, 1, Qt::DashLine));
    painter.drawLine(0, height() / 2, width(), height() / 2);
    painter.fillRect(QRectF(xOf(playback_.time()) - 1, 0, 2, height()), colours::text);
}

void ErrorStrip::mouseMoveEvent(QMouseEvent* event) {
    if (frames_.empty()) {
        return;
    }
    const FrameVerdict& frame = *std::ranges::min_element(
        frames_, {}, [&](const FrameVerdict& each) { return std::abs(xOf(each.time) - event->position().x()); });
    setToolTip(QString::fromStdString(describeLoad(frame)) + tr(". The dashed line is the limit."));
    if (event->buttons() == Qt::LeftButton) {
        playback_.setPlaying(false);
        playback_.seek(frame.time);
    }
}

} // namespace rigkiln
