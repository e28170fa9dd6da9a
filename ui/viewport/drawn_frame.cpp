#include "ui/viewport/drawn_frame.h"

#include "ui/widgets/theme.h"

namespace rigkiln {

Presentation presentationOf(const DrawnFrame& drawn, QSize size, double pixelRatio) {
    constexpr double squareSide = 10; // In logical pixels.
    Presentation shown{.backdrop = colours::well,
                       .squares = {QColor(0x70, 0x72, 0x77), QColor(0x58, 0x5a, 0x5f)},
                       .squareSide = std::max(qRound(squareSide * pixelRatio), 1)};
    if (!drawn.hasPicture()) {
        return shown;
    }
    const glm::ivec2 own = drawn.frame.size;
    if (std::abs(own.x - size.width()) <= 1 && std::abs(own.y - size.height()) <= 1) {
        shown.place = QRectF(0, 0, own.x, own.y); // A pixel that the layout rounded off is not worth resampling for.
    } else { // While a picture of the new size is on its way, the old one keeps its proportions.
        const double width = static_cast<double>(size.height()) * own.x / own.y;
        shown.place = QRectF((size.width() - width) / 2, 0, width, size.height());
    }
    return shown;
}

} // namespace rigkiln
