#include "ui/viewport/overlays.h"

#include "ui/viewport/cloth_handles.h"
#include "ui/viewport/statistics_overlay.h"
#include "ui/widgets/theme.h"

#include <QPainter>
#include <QPicture>

namespace rigkiln {
namespace {

/// The skeleton, the selection and the cloth's tools. They are recorded first, to learn where they lie.
OverlayLayer marksLayer(const DrawnFrame& drawn, const OverlaySettings& settings) {
    QPicture marks;
    QPainter recorder(&marks);
    recorder.setFont(settings.font);
    if (!drawn.particles.empty()) {
        ClothOverlay(drawn.frame, drawn.particles, settings.size).paint(recorder, settings.cloth, settings.cursor);
        ClothHandles(drawn.frame, settings.cloth, settings.size).paint(recorder);
    }
    RigOverlay(drawn.frame, settings.rig, settings.size).paint(recorder, settings.ring);
    recorder.end();
    if (marks.boundingRect().isNull()) {
        return {};
    }
    // A recording's bounds leave out text and soft edges. The only text is the wind's label, beside its handle.
    const int margin = settings.cloth.wind ? 6 * QFontMetrics(settings.font).height() : 4;
    return {marks.boundingRect().adjusted(-margin, -margin, margin, margin), QByteArray(marks.data(), marks.size()),
            [marks](QPainter& painter) { painter.drawPicture(0, 0, marks); }};
}

/// Wrapped text on a dark ground, placed in `area` by `alignment`.
OverlayLayer textLayer(const QString& text, const QFont& font, const QRect& area, Qt::Alignment alignment) {
    if (text.isEmpty()) {
        return {};
    }
    const int flags = alignment.toInt() | Qt::TextWordWrap;
    const QRect box = QFontMetrics(font).boundingRect(area, flags, text).adjusted(-6, -3, 6, 3);
    return {box, text.toUtf8(), [=](QPainter& painter) {
                painter.fillRect(box, QColor(16, 17, 20, 170));
                painter.setFont(font);
                painter.setPen(colours::text);
                painter.drawText(area, flags, text);
            }};
}

QString statusText(const RenderStatus& status, const QString& legend) {
    QStringList lines;
    if (!legend.isEmpty()) {
        lines << legend;
    }
    if (status.loaded < 1) {
        lines << QObject::tr("Uploading meshes: %1%").arg(static_cast<int>(100 * status.loaded));
    }
    if (!status.notice.empty()) {
        lines << QObject::tr("This device has %1.").arg(status.notice);
    }
    return lines.join('\n');
}

OverlayLayer captionLayer(const DrawnFrame& drawn, const OverlaySettings& settings) {
    QStringList parts;
    if (settings.isStale) {
        parts << QObject::tr("Drawing…");
    } else if (drawn.isCoarse) {
        parts << QObject::tr("Low resolution while moving");
    } else if (drawn.easedSeconds > 0) {
        parts << QObject::tr("%1 ms").arg(drawn.easedSeconds * 1000, 0, 'f', drawn.easedSeconds < 0.01 ? 1 : 0);
    }
    parts << drawn.device;
    QFont bold = settings.font;
    bold.setBold(true);
    const QFontMetrics metrics(settings.font);
    const int titleWidth = QFontMetrics(bold).horizontalAdvance(settings.title) + 10;
    const QString detail =
        metrics.elidedText(parts.join("  ·  "), Qt::ElideRight, settings.size.width() - titleWidth - 40);
    const QRect box(10, 10, titleWidth + metrics.horizontalAdvance(detail) + 20, metrics.height() + 10);
    return {box, (settings.title + detail).toUtf8(),
            [=, font = settings.font, title = settings.title](QPainter& painter) {
                painter.setRenderHint(QPainter::Antialiasing);
                painter.setPen(Qt::NoPen);
                painter.setBrush(QColor(16, 17, 20, 190));
                painter.drawRoundedRect(box, 4, 4);
                painter.setPen(colours::faintText);
                painter.setFont(font);
                painter.drawText(box.adjusted(10 + titleWidth, 0, 0, 0), Qt::AlignVCenter, detail);
                painter.setPen(colours::text);
                painter.setFont(bold);
                painter.drawText(box.adjusted(10, 0, 0, 0), Qt::AlignVCenter, title);
            }};
}

} // namespace

std::vector<OverlayLayer> overlaysOf(const DrawnFrame& drawn, const OverlaySettings& settings) {
    const QRect view({0, 0}, settings.size);
    const QRect area = view.adjusted(12, 12, -12, -10);
    const OverlayLayer status =
        textLayer(statusText(drawn.status, settings.rig.legend), settings.font, area, Qt::AlignBottom);
    const bool showsTiers = drawn.frame.isCrowd() && drawn.frame.crowd().showsTiers;
    return {drawn.hasPicture() ? marksLayer(drawn, settings) : OverlayLayer(),
            textLayer(drawn.problem, settings.font, view.adjusted(30, 30, -30, -30), Qt::AlignCenter),
            drawn.hasPicture() && (settings.statistics || showsTiers)
                ? statisticsLayer(drawn, settings.font, area.adjusted(0, 0, 0, -status.bounds.height()))
                : OverlayLayer(),
            status, captionLayer(drawn, settings)};
}

} // namespace rigkiln
