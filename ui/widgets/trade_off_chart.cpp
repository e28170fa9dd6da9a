#include "ui/widgets/trade_off_chart.h"

#include "core/base/text.h"
#include "ui/widgets/sentence.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace rigkiln {
namespace {

QPointF logarithms(const TradeOffChart::Point& point) {
    return {std::log10(std::max(point.error, 1e-12)), std::log2(std::max(point.bytes, 1.0))};
}

/// Rounds to two digits, as a person would type a limit.
double roundedForPeople(double value) {
    const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
    return std::round(value / unit) * unit;
}

} // namespace

TradeOffChart::TradeOffChart() {
    setAccessibleName(tr("Memory against error"));
    setToolTip(wrappedTip(tr("The texture memory (up) that the bake needs for each allowed error (across). Click the "
                             "curve, or use the arrow keys, to choose a point on it.")));
    setFixedHeight(8 * fontMetrics().height());
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    keepArrowKeys(*this);
}

void TradeOffChart::setCurve(std::vector<Point> points, bool isComplete) {
    curve_ = std::move(points);
    std::ranges::sort(curve_, {}, &Point::error);
    isComplete_ = isComplete;
    hovered_.reset();
    update();
}

void TradeOffChart::setCurrent(std::optional<Point> point, bool isOverBudget) {
    current_ = point;
    isOverBudget_ = isOverBudget;
    update();
}

QRectF TradeOffChart::plot() const {
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("512 MiB") + 10, 8, -12,
                                   -fontMetrics().height() - 6);
}

QRectF TradeOffChart::range() const {
    QPolygonF points;
    std::ranges::transform(curve_, std::back_inserter(points), logarithms);
    if (current_) {
        points << logarithms(*current_);
    }
    return points.boundingRect().adjusted(-0.12, -0.4, 0.12, 0.4);
}

QPointF TradeOffChart::placeOf(const Point& point) const {
    const QRectF shown = range();
    const QPointF way = logarithms(point) - shown.topLeft();
    return plot().bottomLeft() +
           QPointF(way.x() / shown.width() * plot().width(), -way.y() / shown.height() * plot().height());
}

TradeOffChart::Point TradeOffChart::onCurve(double error) const {
    error = roundedForPeople(std::clamp(error, curve_.front().error, curve_.back().error));
    const auto next = std::lower_bound(curve_.begin() + 1, curve_.end() - 1, error,
                                       [](const Point& point, double own) { return point.error < own; });
    const double way = std::log(error / next[-1].error) / std::log(next->error / next[-1].error);
    return {error, roundedForPeople(next[-1].bytes * std::pow(next->bytes / next[-1].bytes, way))};
}

TradeOffChart::Point TradeOffChart::pointAt(double x) const {
    return onCurve(std::pow(10, range().left() + (x - plot().left()) / plot().width() * range().width()));
}

void TradeOffChart::paintAxes(QPainter& painter) const {
    const QRectF shown = range();
    const QRectF area = plot();
    const auto paintLine = [&](QLineF line, QRectF labelBox, Qt::Alignment alignment, const QString& label) {
        painter.setPen(colours::window);
        painter.drawLine(line);
        painter.setPen(colours::faintText);
        painter.drawText(labelBox, static_cast<int>(alignment), label);
    };
    const int decades = 1 + static_cast<int>(shown.width() / 5);
    for (auto power = static_cast<int>(std::ceil(shown.left())); power <= shown.right(); power += decades) {
        const double x = placeOf({std::pow(10, power), 1}).x();
        paintLine({x, area.top(), x, area.bottom()}, {std::min(x - 32, width() - 64.0), area.bottom() + 2, 64, 20},
                  Qt::AlignHCenter | Qt::AlignTop, tr("%1 mm").arg(std::pow(10, power + 3)));
    }
    const int octaves = 1 + static_cast<int>(shown.height() / 4);
    for (auto power = static_cast<int>(std::ceil(shown.top())); power <= shown.bottom(); power += octaves) {
        const double y = placeOf({1, std::exp2(power)}).y();
        const QString size =
            QString::fromStdString(byteSize(std::llround(std::exp2(power)))).remove(".0").replace("bytes", "B");
        paintLine({area.left(), y, area.right(), y}, {0, y - 10, area.left() - 5, 20},
                  Qt::AlignRight | Qt::AlignVCenter, size);
    }
}

void TradeOffChart::paintMarker(QPainter& painter, const Point& point, QColor colour) const {
    painter.setPen(QPen(colours::well, 2));
    painter.setBrush(colour);
    painter.drawEllipse(placeOf(point), 5.5, 5.5);
}

void TradeOffChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? colours::accent : colours::well);
    painter.setBrush(colours::well);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter.setPen(colours::faintText);
    if (curve_.size() < 2) {
        painter.drawText(rect(), Qt::AlignCenter, isComplete_ ? QString() : tr("Estimating memory against error…"));
        return;
    }
    paintAxes(painter);
    painter.setPen(QPen(colours::faintText, 2));
    QPolygonF line;
    std::ranges::transform(curve_, std::back_inserter(line), [&](const Point& point) { return placeOf(point); });
    painter.drawPolyline(line);
    if (hovered_) {
        paintMarker(painter, *hovered_, colours::text);
    }
    if (current_) {
        paintMarker(painter, *current_, isOverBudget_ ? colours::failed : colours::passed);
    }
    if (const std::optional<Point> named = hovered_ ? hovered_ : current_) {
        painter.setPen(!hovered_ && isOverBudget_ ? colours::failed : colours::text);
        const bool isInCorner = placeOf(*named).x() > plot().center().x() && placeOf(*named).y() < plot().center().y();
        painter.drawText(plot(), Qt::AlignRight | (isInCorner ? Qt::AlignVCenter : Qt::AlignTop),
                         (hovered_ ? tr("%1, about %2") : tr("%1, %2"))
                             .arg(millimetres(named->error), byteSize(std::llround(named->bytes))));
    }
}

void TradeOffChart::mouseMoveEvent(QMouseEvent* event) {
    if (curve_.size() > 1) {
        hovered_ = pointAt(event->position().x());
        update();
    }
}

void TradeOffChart::mouseReleaseEvent(QMouseEvent* event) {
    if (curve_.size() > 1 && event->button() == Qt::LeftButton) {
        hovered_.reset();
        Q_EMIT picked(pointAt(event->position().x()));
    }
}

void TradeOffChart::leaveEvent(QEvent* /*event*/) {
    hovered_.reset();
    update();
}

void TradeOffChart::keyPressEvent(QKeyEvent* event) {
    if (curve_.size() < 2 || !current_ || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)) {
        QWidget::keyPressEvent(event);
        return;
    }
    current_ = onCurve(current_->error * (event->key() == Qt::Key_Left ? 0.5 : 2));
    Q_EMIT picked(*current_);
}

} // namespace rigkiln
