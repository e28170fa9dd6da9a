#include "core/playback/frame/look.h"

#include <QColor>

namespace rigkiln {

Result<> validate(const Look& look) {
    for (const LookNumber& number : lookNumbers) {
        if (const float value = look.*number.value; !(value >= number.minimum && value <= number.maximum)) {
            return fail("the look's {} is {}; it must be from {} to {}", number.key, value, number.minimum,
                        number.maximum);
        }
    }
    if (look.sunElevation && !(*look.sunElevation >= 0 && *look.sunElevation <= 90)) {
        return fail("the look's sunElevation is {}; it must be from 0 to 90 degrees", *look.sunElevation);
    }
    return {};
}

Result<glm::u8vec3> parseSrgb(std::string_view what, const std::string& text) {
    const QColor colour = QColor::fromString(QString::fromStdString(text).trimmed());
    if (!colour.isValid() || colour.alpha() < 255) {
        return fail("{} cannot be \"{}\"; give an opaque colour such as #336699 or white", what, text);
    }
    return glm::u8vec3(colour.red(), colour.green(), colour.blue());
}

std::string srgbText(glm::u8vec3 colour) {
    return QColor(colour.r, colour.g, colour.b).name().toStdString();
}

} // namespace rigkiln
