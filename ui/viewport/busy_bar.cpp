#include "ui/viewport/busy_bar.h"

#include "ui/widgets/theme.h"

#include <QPainter>

namespace rigkiln {

BusyBar::BusyBar() {
    setFixedHeight(3);
    setAttribute(Qt::WA_OpaquePaintEvent);
    run_.setStartValue(0.0);
    run_.setEndValue(1.0);
    run_.setDuration(1500);
    run_.setLoopCount(-1);
    connect(&run_, &QVariantAnimation::valueChanged, this, [this] { update(); });
}

void BusyBar::setBusy(bool busy) {
    busy ? run_.start() : run_.stop();
    update();
}

void BusyBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours::well);
    if (run_.state() == QAbstractAnimation::Running) {
        const QRect mark(qRound(run_.currentValue().toDouble() * width()), 0, width() / 3, height());
        painter.fillRect(mark, colours::accent);
        painter.fillRect(mark.translated(-width(), 0), colours::accent); // What leaves on the right enters on the left.
    }
}

} // namespace rigkiln
