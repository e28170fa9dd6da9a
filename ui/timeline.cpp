#include "ui/timeline.h"

#include "ui/theme.h"

#include "core/base/srgb.h"
#include "core/scene/heat.h"
#include <QHBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>

namespace rigkiln {
namespace {

/// The least of 1, 2, 5, 10, 20... frames that spans `pixels`.
int roundStep(double pixelsPerFrame, double pixels) {
    for (int decade = 1;; decade *= 10) {
        for (const int step : {decade, 2 * decade, 5 * decade}) {
            if (step * pixelsPerFrame >= pixels) {
                return step;
            }
        }
    }
}

} // namespace

Ruler::Ruler(Playback& playback) : playback_(playback) {
    setAccessibleName(tr("Timeline"));
    setToolTip(tr("Drag to scrub. The numbers are the frames of a bake."));
    setMinimumSize(160, 38);
    connect(&playback, &Playback::changed, this, qOverload<>(&QWidget::update));
}

QRectF Ruler::track() const {
    return QRectF(rect()).adjusted(14, 0, -14, 0);
}

void Ruler::setErrors(std::vector<float> errors) {
    errors_ = std::move(errors);
    update();
}

void Ruler::paintErrors(QPainter& painter) const {
    const float worst = errors_.empty() ? 0 : std::ranges::max(errors_);
    const double perFrame = track().width() / playback_.lastFrame();
    for (int frame = 0; frame < playback_.lastFrame() && worst > 0; ++frame) {
        const float share = errors_[frame % errors_.size()] / worst;
        const glm::vec3 heat = heatColour(share);
        const double tall = 1 + share * (height() - 20.0);
        painter.fillRect(QRectF(track().left() + frame * perFrame, height() - tall, std::max(perFrame, 1.0), tall),
                         QColor::fromRgbF(linearToSrgb(heat.r), linearToSrgb(heat.g), linearToSrgb(heat.b)));
    }
}

void Ruler::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours::well);
    painter.drawRoundedRect(rect(), 4, 4);
    if (playback_.duration() <= 0) {
        return;
    }
    paintErrors(painter);
    const double perFrame = track().width() / playback_.lastFrame();
    const int labelled = roundStep(perFrame, 48);
    const int ticked = labelled % roundStep(perFrame, 6) == 0 ? roundStep(perFrame, 6) : labelled;
    QFont small = font();
    small.setPointSizeF(0.85 * small.pointSizeF());
    painter.setFont(small);
    for (int frame = 0; frame <= playback_.lastFrame(); frame += ticked) {
        const double x = std::round(track().left() + frame * perFrame);
        const int length = frame % labelled == 0 ? 14 : 7;
        painter.fillRect(QRectF(x, height() - length, 1, length), colours::line);
        if (frame % labelled == 0) {
            painter.setPen(colours::faintText);
            painter.drawText(QRectF(x - 30, 2, 60, 20), Qt::AlignCenter, QString::number(frame));
        }
    }
    const double head = track().left() + track().width() * playback_.time() / playback_.duration();
    painter.fillRect(QRectF(head - 1, 0, 2, height()), colours::accent);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours::accent);
    painter.drawPolygon(QPolygonF({{head - 6, 0}, {head + 6, 0}, {head, 8}}));
}

void Ruler::mousePressEvent(QMouseEvent* event) {
    wasPlaying_ = playback_.isPlaying();
    playback_.setPlaying(false);
    mouseMoveEvent(event);
}

void Ruler::mouseMoveEvent(QMouseEvent* event) {
    playback_.seek((event->position().x() - track().left()) / track().width() * playback_.duration());
}

void Ruler::mouseReleaseEvent(QMouseEvent* /*event*/) {
    playback_.setPlaying(wasPlaying_);
}

Timeline::Timeline(Playback& playback) : ruler_(new Ruler(playback)) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 6, 12, 6);
    const auto addButton = [&](const QString& picture, const QString& name, Qt::Key key, auto call) {
        QAction* action = addAction(icon(picture), name, key, this, call);
        action->setToolTip(QString("%1 (%2)").arg(name, action->shortcut().toString()));
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setIconSize({20, 20});
        layout->addWidget(button);
        return action;
    };
    addButton("previous", tr("Previous frame"), Qt::Key_Left, [&playback] { playback.step(-1); });
    QAction* play = addButton("play", tr("Play or pause"), Qt::Key_Space,
                              [&playback] { playback.setPlaying(!playback.isPlaying()); });
    addButton("next", tr("Next frame"), Qt::Key_Right, [&playback] { playback.step(1); });
    layout->addWidget(ruler_, 1);
    auto* clock = new QLabel;
    clock->setFixedWidth(fontMetrics().horizontalAdvance("0000  ·  00.00 / 00.00 s"));
    clock->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    layout->addWidget(clock);
    connect(&playback, &Playback::changed, this, [&playback, play, clock, shown = false]() mutable {
        if (std::exchange(shown, playback.isPlaying()) != playback.isPlaying()) {
            play->setIcon(icon(shown ? "pause" : "play"));
        }
        clock->setText(QString("%1  ·  %2 / %3 s")
                           .arg(playback.frame())
                           .arg(playback.time(), 0, 'f', 2)
                           .arg(playback.duration(), 0, 'f', 2));
    });
}

} // namespace rigkiln
