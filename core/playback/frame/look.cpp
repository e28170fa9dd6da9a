#include "core/playback/frame/look.h"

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

} // namespace rigkiln
