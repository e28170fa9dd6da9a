#include "core/playback/crowd/settings.h"

#include "core/base/text.h"

namespace rigkiln {

Result<> validate(const CrowdSettings& settings) {
    if (settings.count < 1 || settings.count > CrowdSettings::maxInstances) {
        return fail("a crowd of {} is out of range; it may have from 1 to {}", grouped(settings.count),
                    grouped(CrowdSettings::maxInstances));
    }
    for (const CrowdNumber& number : crowdNumbers) {
        if (const float value = settings.*number.value; !(value >= number.minimum && value <= number.maximum)) {
            return fail("the crowd's {} is {}; it must be from {} to {}", number.key, value, number.minimum,
                        number.maximum);
        }
    }
    if (settings.skinned < 0 || settings.skinned > CrowdSettings::maxSkinned) {
        return fail("the crowd has {} skinned instances; it may have from 0 to {}", settings.skinned,
                    CrowdSettings::maxSkinned);
    }
    if (settings.crossover && !(*settings.crossover >= 0 && *settings.crossover <= 64)) {
        return fail("the crowd's crossover is {}; it must be from 0 to 64 pixels", *settings.crossover);
    }
    if (std::ssize(settings.extras) >= CrowdSettings::maxCharacters) {
        return fail("a crowd may have {} characters at most", CrowdSettings::maxCharacters);
    }
    for (const Extra& extra : settings.extras) {
        if (!(extra.fraction >= 0.001f && extra.fraction <= 1000 && extra.height >= 0.01f && extra.height <= 100)) {
            return fail("{}: its share must be from 0.001 to 1000, and its height from 0.01 to 100", extra.source);
        }
    }
    return {};
}

} // namespace rigkiln
