#include "ui/compare/compare_canvas.h"

#include "core/documents/compare/pictures.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace rigkiln {

namespace {

constexpr double largestScale = 96; ///< The largest zoom, in screen points for each pixel of the picture.

} // namespace

StageView painted(StageView view) {
    const CapturePair& pair = view.comparison->pair;
    if (pair.itemCount(view.stage) == 0) {
        return view;
    }
    view.items = itemsShown(pair, view.stage);
    if (view.mode == CompareMode::Difference) {
        view.pictures.fill(differencePicture(pair, view.comparison->verdict[view.stage]));
        return view;
    }
    view.pictures = {stagePicture(pair, view.stage, Side::Reference), stagePicture(pair, view.stage, Side::Subject)};
    if (view.mode == CompareMode::Flip) {
        view.pictures.fill(flipPicture(view.pictures[0], view.pictures[1]));
    }
    return view;
}

CompareCanvas::CompareCanvas() {
    setAccessibleName(tr("Comparison"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(320, 120);
    setMouseTracking(true);
    flicker_.setInterval(400);
    connect(&flicker_, &QTimer::timeout, this, [this] {
        flickered_ = flickered_ == Side::Subject ? Side::Reference : Side::Subject;
        update();
    });
}

void CompareCanvas::setView(StageView view) {
    view_ = std::move(view);
    message_.clear();
    if (view_.pictures[0].isNull()) {
        message_ = tr("No %1 stage: %2.").arg(frameStages[view_.stage], view_.comparison->verdict[view_.stage].summary);
    }
    if (view_.mode != CompareMode::Flicker) {
        flicker_.stop();
    } else if (!flicker_.isActive()) {
        flicker_.start();
    }
    update();
}

void CompareCanvas::setMessage(const QString& message) {
    view_ = {};
    message_ = message;
    update();
}

QRectF CompareCanvas::pane(Side side) const {
    if (view_.mode != CompareMode::SideBySide) {
        return rect();
    }
    const double half = std::floor((width() - 2) / 2.0);
    return {side == Side::Subject ? 0 : half + 2, 0, half, static_cast<double>(height())};
}

QTransform CompareCanvas::placing(Side side) const {
    const QRectF area = pane(side);
    const QSizeF size = view_.pictures[0].size();
    const double scale = zoom_ * std::min(width() / size.width(), height() / size.height());
    return QTransform::fromTranslate(area.center().x(), area.center().y())
        .scale(scale, scale)
        .translate(-centre_.x() * size.width(), -centre_.y() * size.height());
}

QPointF CompareCanvas::toPicture(QPointF position) const {
    return placing(pane(Side::Subject).contains(position) ? Side::Subject : Side::Reference).inverted().map(position);
}

bool CompareCanvas::isOnWipe(QPointF position) const {
    return view_.mode == CompareMode::Wipe && std::abs(position.x() - wipeAt()) < 10;
}

void CompareCanvas::goTo(glm::ivec2 pixel) {
    if (const QImage& picture = view_.pictures[0]; !picture.isNull() && pixel.x >= 0) {
        zoom_ *= std::max(12 / placing(Side::Subject).m11(), 1.0);
        centre_ = {(pixel.x + 0.5) / picture.width(), (pixel.y + 0.5) / picture.height()};
        probe_ = pixel;
        update();
    }
}

QString CompareCanvas::probeText() const {
    if (!view_.pictures[0].rect().contains(probe_.x, probe_.y)) {
        return {};
    }
    const int item = view_.items[probe_.y * view_.pictures[0].width() + probe_.x];
    if (item < 0) {
        return {};
    }
    const CapturePair& pair = view_.comparison->pair;
    QStringList lines{QString::fromStdString(describe(pair.place(view_.stage, item)))};
    for (const Side side : {Side::Subject, Side::Reference}) {
        lines << QString("%1: %2").arg(view_.names[static_cast<int>(side)], pair.valueText(side, view_.stage, item));
    }
    if (const std::optional<float> error = pair.error(view_.stage, item);
        error && view_.stage != FrameStage::Coverage) {
        lines << tr("error: %1").arg(pair.errorText(view_.stage, item, *error));
    }
    if (!hasPoints(view_.stage) && pair.isTie(view_.stage, item)) {
        lines << tr("An edge case, where correct renderers may differ. It is not counted.");
    }
    return lines.join('\n');
}

void CompareCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours::well);
    if (view_.pictures[0].isNull()) {
        painter.setPen(colours::faintText);
        painter.drawText(rect().adjusted(30, 30, -30, -30), Qt::AlignCenter | Qt::TextWordWrap, message_);
        return;
    }
    const auto& [reference, subject] = view_.names;
    switch (view_.mode) {
    case CompareMode::SideBySide:
        paintSide(painter, Side::Subject, pane(Side::Subject), subject);
        paintSide(painter, Side::Reference, pane(Side::Reference), reference);
        break;
    case CompareMode::Wipe:
        paintSide(painter, Side::Subject, QRectF(0, 0, wipeAt(), height()), subject);
        paintSide(painter, Side::Reference, QRectF(wipeAt(), 0, width() - wipeAt(), height()), reference);
        painter.fillRect(QRectF(wipeAt() - 1, 0, 2, height()), colours::accent);
        painter.fillRect(QRectF(wipeAt() - 4, height() / 2.0 - 16, 8, 32), colours::accent);
        break;
    case CompareMode::Flicker:
        paintSide(painter, flickered_, rect(), view_.names[static_cast<int>(flickered_)]);
        break;
    case CompareMode::Difference:
        paintSide(painter, Side::Subject, rect(), tr("Red is over the tolerance, yellow a tie, blue within it"));
        break;
    case CompareMode::Flip:
        paintSide(painter, Side::Subject, rect(), tr("FLIP: black is 0, white is 1"));
        break;
    }
    paintLabel(painter, rect(), Qt::AlignBottom | Qt::AlignLeft, probeText());
    paintLabel(painter, rect(), Qt::AlignTop | Qt::AlignRight,
               QString("%1%").arg(std::lround(100 * placing(Side::Subject).m11() * devicePixelRatio())));
}

void CompareCanvas::paintSide(QPainter& painter, Side side, const QRectF& area, const QString& title) const {
    const QTransform place = placing(side);
    const QImage& picture = view_.pictures[static_cast<int>(side)];
    painter.save();
    painter.setClipRect(area);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, place.m11() < 2);
    const QRect seen = place.inverted().mapRect(area).toAlignedRect() & picture.rect();
    painter.drawImage(place.mapRect(QRectF(seen)), picture, seen);
    painter.setPen(Qt::white);
    if (place.m11() >= 4 && picture.rect().contains(probe_.x, probe_.y)) {
        painter.drawRect(place.mapRect(QRectF(probe_.x, probe_.y, 1, 1)));
    }
    paintLabel(painter, area, Qt::AlignTop | Qt::AlignLeft, title);
    painter.restore();
}

void CompareCanvas::paintLabel(QPainter& painter, const QRectF& area, Qt::Alignment corner, const QString& text) const {
    if (!text.isEmpty()) {
        const int flags = corner.toInt() | Qt::TextWordWrap;
        const QRectF box = painter.boundingRect(area.adjusted(18, 14, -18, -14), flags, text);
        painter.fillRect(box.adjusted(-8, -4, 8, 4), QColor(16, 17, 20, 210));
        painter.setPen(colours::text);
        painter.drawText(box, flags, text);
    }
}

void CompareCanvas::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
    wiping_ = isOnWipe(lastMouse_);
}

void CompareCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF moved = event->position() - std::exchange(lastMouse_, event->position());
    const QImage& picture = view_.pictures[0];
    if (event->buttons() == Qt::RightButton) {
        Q_EMIT orbited(glm::vec2(moved.x(), moved.y()) / static_cast<float>(height()));
    } else if (picture.isNull()) {
        return;
    } else if (event->buttons() == Qt::NoButton) {
        const QPointF at = toPicture(lastMouse_);
        probe_ = glm::floor(glm::dvec2(at.x(), at.y()));
        setCursor(isOnWipe(lastMouse_) ? Qt::SplitHCursor : Qt::CrossCursor);
    } else if (wiping_) {
        wipe_ = std::clamp(lastMouse_.x() / width(), 0.0, 1.0);
    } else {
        const QSizeF shown = QSizeF(picture.size()) * placing(Side::Subject).m11();
        centre_ = {std::clamp(centre_.x() - moved.x() / shown.width(), 0.0, 1.0),
                   std::clamp(centre_.y() - moved.y() / shown.height(), 0.0, 1.0)};
    }
    update();
}

void CompareCanvas::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    zoom_ = 1;
    centre_ = {0.5, 0.5};
    update();
}

void CompareCanvas::wheelEvent(QWheelEvent* event) {
    if (const QImage& picture = view_.pictures[0]; !picture.isNull()) {
        // The point under the mouse stays there.
        const QPointF before = toPicture(event->position());
        const double factor = std::pow(1.3, event->angleDelta().y() / 120.0);
        zoom_ = std::max(zoom_ * std::min(factor, largestScale / placing(Side::Subject).m11()), 0.5);
        const QPointF slip = before - toPicture(event->position());
        centre_ =
            zoom_ <= 1 ? QPointF(0.5, 0.5) : centre_ + QPointF(slip.x() / picture.width(), slip.y() / picture.height());
        update();
    }
}

} // namespace rigkiln
