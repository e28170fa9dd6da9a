#include "ui/widgets/timeline.h"

#include "ui/widgets/theme.h"

#include <QComboBox>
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

QComboBox* makeSpeedBox(Playback& playback) {
    auto* box = new QComboBox;
    for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0, 4.0}) {
        box->addItem(QString("%1×").arg(speed), speed);
    }
    box->setCurrentText("1×");
    box->setObjectName("Speed");
    box->setAccessibleName(Timeline::tr("Speed"));
    box->setToolTip(Timeline::tr("How fast the clip plays"));
    box->setFocusPolicy(Qt::TabFocus);
    QObject::connect(box, &QComboBox::currentIndexChanged, box,
                     [box, &playback] { playback.setSpeed(box->currentData().toDouble()); });
    return box;
}

} // namespace

Ruler::Ruler(Playback& playback) : playback_(playback) {
    setAccessibleName(tr("Timeline"));
    setToolTip(tr("Drag to scrub through the clip. The numbers are frames. Press [ and ] to loop over a part of it."));
    setMinimumSize(160, 38);
    connect(&playback, &Playback::changed, this, qOverload<>(&QWidget::update));
}

QRectF Ruler::track() const {
    return QRectF(rect()).adjusted(14, 0, -14, 0);
}

void Ruler::setErrors(std::vector<float> errors, float red) {
    red_ = red;
    errors_ = std::move(errors);
    update();
}

void Ruler::setMarks(std::vector<QColor> marks) {
    marks_ = std::move(marks);
    update();
}
void Ruler::paintErrors(QPainter& painter) const {
    const float worst = errors_.empty() ? 0 : std::ranges::max(errors_);
    const double perFrame = track().width() / playback_.lastFrame();
    for (int frame = 0; frame < playback_.lastFrame() && worst > 0; ++frame) {
        const float fraction = errors_[frame % errors_.size()] / worst;

        const double tall = 1 + fraction * (height() - 20.0);
        painter.fillRect(QRectF(track().left() + frame * perFrame, height() - tall, std::max(perFrame, 1.0), tall),
                         heat(fraction * worst / red_));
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
    for (std::size_t i = 0; i < marks_.size(); ++i) {
        const double part = track().width() / static_cast<double>(marks_.size());
        if (marks_[i].isValid()) {
            painter.fillRect(
                QRectF(track().left() + static_cast<double>(i) * part, height() - 6, std::max(part, 2.0), 6),
                marks_[i]);
        }
    }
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
    const QColor outside(0, 0, 0, 140);
    const auto [first, last] = playback_.range();
    painter.fillRect(QRectF(track().left(), 0, first * perFrame, height()), outside);
    painter.fillRect(QRectF(track().left() + last * perFrame, 0, (playback_.lastFrame() - last) * perFrame, height()),
                     outside);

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
    addAction(tr("First frame"), Qt::Key_Home, this,
              [&playback] { playback.step(playback.range().first - playback.frame()); });
    addAction(tr("Last frame"), Qt::Key_End, this,
              [&playback] { playback.step(playback.range().second - playback.frame()); });
    addAction(tr("Loop from here"), Qt::Key_BracketLeft, this, [&playback] { playback.setRangeEnd(false); });
    addAction(tr("Loop to here"), Qt::Key_BracketRight, this, [&playback] { playback.setRangeEnd(true); });
    addAction(tr("Loop the whole clip"), Qt::Key_Backslash, &playback, &Playback::clearRange);
    ruler_->addActions(actions().mid(actions().size() - 3));
    ruler_->setContextMenuPolicy(Qt::ActionsContextMenu);
    layout->addWidget(makeSpeedBox(playback));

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
