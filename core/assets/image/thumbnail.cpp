#include "core/assets/image/thumbnail.h"

#include "core/assets/image/float_image.h"
#include "core/base/box.h"
#include "core/base/srgb.h"

namespace rigkiln {

Result<QImage> thumbnailOf(const Path& file, int side) {
    RK_TRY(reader, ImageFiles().open(file));
    const glm::ivec2 size = reader->size();
    FloatImage row({size.x, 1}, 3);
    std::vector<glm::vec3> values;
    for (int y = 0; y < side; ++y) {
        RK_CHECK(reader->read(y * size.y / side, std::array{row.row(0, 0), row.row(0, 1), row.row(0, 2)}));
        for (int x = 0; x < side; ++x) {
            values.emplace_back(row.at(x * size.x / side, 0));
        }
    }
    const Box range = boundsOf(values);
    const bool isFraction = glm::all(glm::greaterThan(range.min, glm::vec3(-0.01f))) &&
                            glm::all(glm::lessThan(range.max, glm::vec3(1.01f)));
    const float largest = Box{glm::vec3(0), glm::max(-range.min, range.max)}.longestSide();

    QImage image(side, side, QImage::Format_RGB32);
    for (int i = 0; i < side * side; ++i) {
        // The square root shows small moves beside large ones.
        const glm::vec3 shown =
            isFraction ? values[i] : 0.5f + 0.5f * glm::sign(values[i]) * glm::sqrt(glm::abs(values[i]) / largest);
        image.setPixel(i % side, i / side, qRgb(toByte(shown.r), toByte(shown.g), toByte(shown.b)));
    }
    return image;
}

} // namespace rigkiln
