#include "ui/compare/error_strip.h"

#include "ui/widgets/theme.h"
#include "ui/widgets/timeline.h"

#include <QMouseEvent>
#include <QPainter>

namespace rigkiln {

ErrorStrip::ErrorStrip(Playback& playback) : playback_(playback) {
    setAccessibleName(tr("Error over the timeline"));
    setMinimumSize(120, 64);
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
    const QRectF track =
        ruler_ != nullptr ? ruler_->track().translated(mapFromGlobal(ruler_->mapToGlobal(QPointF()))) : rect();
    return track.left() + track.width() * (playback_.duration() > 0 ? time / playback_.duration() : 0.5);
}

void ErrorStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours::well);
    painter.setPen(colours::faintText);
    if (frames_.empty()) {
        painter.drawText(rect(), Qt::AlignCenter, note_);
        return;
    }
    const auto yOf = [this](double load) { return height() - 2 - (height() - 4) * heightOfLoad(load); };
    const double left = playback_.duration() > 0 ? xOf(0) : width() / 4.0;
    const double right = playback_.duration() > 0 ? xOf(playback_.duration()) : width() - left;
    for (const auto& [load, label] : loadScale) {
        painter.setPen(colours::faintText);
        painter.drawText(QRectF(0, yOf(load) - 10, left - 18, 20), Qt::AlignRight | Qt::AlignVCenter,
                         QString::fromUtf8(label));
        painter.setPen(QPen(load == 1 ? colours::faintText : colours::line, 1, Qt::DashLine));
        painter.drawLine(QLineF(left - 14, yOf(load), right + 14, yOf(load)));
    }
    const double across = std::clamp(0.8 * (right - left) / static_cast<double>(frames_.size()), 1.0, 16.0);
    for (const FrameVerdict& frame : frames_) {
        const double top = yOf(frame.decisive().load);
        painter.fillRect(QRectF(xOf(frame.time) - across / 2, top, across, height() - top),
                         frame.firstFailure() != nullptr ? colours::failed : colours::passed);
    }
    painter.fillRect(QRectF(xOf(playback_.time()) - 1, 0, 2, height()), colours::text);
}

void ErrorStrip::mouseMoveEvent(QMouseEvent* event) {
    if (frames_.empty()) {
        return;
    }
    const FrameVerdict& frame = *std::ranges::min_element(
        frames_, {}, [&](const FrameVerdict& each) { return std::abs(xOf(each.time) - event->position().x()); });
    setToolTip(QString::fromStdString(describeLoad(frame)));
    if (event->buttons() == Qt::LeftButton) {
        playback_.setPlaying(false);
        playback_.seek(frame.time);
    }
}

} // namespace rigkiln
