#include "ui/viewport/statistics_overlay.h"

#include "core/base/srgb.h"
#include "core/base/text.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace rigkiln {

namespace {

struct Row {
    std::string name;
    std::string value;
    QColor swatch;
};

std::vector<Row> rowsOf(const DrawnFrame& drawn) {
    const RenderStatus& status = drawn.status;
    const double deviceSeconds = drawn.easedSeconds * status.deviceSeconds / drawn.seconds;
    std::vector<Row> rows;
    if (const std::optional<CrowdStatistics>& crowd = status.crowd) {
        for (int tier = 0; tier < tierCount; ++tier) {
            if (const glm::vec3 colour = glm::vec3(tierColour(tier)) / 255.0f; crowd->tiers[tier] > 0) {
                rows.emplace_back(
                    tierName(tier), grouped(crowd->tiers[tier]),
                    QColor::fromRgbF(linearToSrgb(colour.r), linearToSrgb(colour.g), linearToSrgb(colour.b)));
            }
        }
        rows.emplace_back("Characters in view", grouped(crowd->visible()));
        rows.emplace_back("Triangles", grouped(crowd->triangles));
        rows.emplace_back("Bake textures", byteSize(crowd->textureBytes));
        if (crowd->crossover > 0) {
            rows.emplace_back(formatted("Tiny triangles (< {:g} px)", crowd->crossover), grouped(crowd->inCompute));
        }
    }
    rows.emplace_back("CPU", formatted("{:.1f} ms", 1000 * (drawn.easedSeconds - deviceSeconds)));
    if (status.deviceSeconds > 0) {
        rows.emplace_back(drawn.picture.isNull() ? "GPU" : "GPU, with read-back",
                          formatted("{:.1f} ms", 1000 * deviceSeconds));
        rows.emplace_back("Resources created", grouped(status.resourcesCreated));
        rows.emplace_back("Uploaded", byteSize(static_cast<std::int64_t>(status.bytesUploaded)));
    }
    return rows;
}

/// `line` is the place of the first row.
void paintRows(QPainter& painter, std::span<const Row> rows, QRect line) {
    for (const Row& row : rows) {
        if (row.swatch.isValid()) {
            painter.fillRect(line.left(), line.center().y() - 4, 9, 9, row.swatch);
        }
        painter.setPen(colours::faintText);
        painter.drawText(line.adjusted(row.swatch.isValid() ? 15 : 0, 0, 0, 0), Qt::AlignVCenter,
                         QString::fromStdString(row.name));
        painter.setPen(colours::text);
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, QString::fromStdString(row.value));
        line.translate(0, line.height());
    }
}

} // namespace

OverlayLayer statisticsLayer(const DrawnFrame& drawn, const QFont& font, const QRect& area) {
    const std::vector<Row> rows = rowsOf(drawn);
    const QFontMetrics metrics(font);
    const int tall = static_cast<int>(rows.size()) * metrics.lineSpacing();
    const QRect line(area.left() + 10, area.bottom() - 6 - tall,
                     metrics.horizontalAdvance("Tiny triangles (< 00.0 px)  00,000,000"), metrics.lineSpacing());
    const QRect box = QRect(line.topLeft(), QSize(line.width(), tall)).adjusted(-10, -6, 10, 6);
    QByteArray content;
    for (const Row& row : rows) {
        content.append(row.name).append(row.value);
    }
    return {box, content, [=](QPainter& painter) {
                painter.fillRect(box, QColor(16, 17, 20, 200));
                painter.setFont(font);
                paintRows(painter, rows, line);
            }};
}

} // namespace rigkiln
