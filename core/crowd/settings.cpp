#include "core/crowd/settings.h"

#include "core/base/text.h"

namespace rigkiln {

Result<> validate(const CrowdSettings& settings) {
    if (settings.count < 1 || settings.count > CrowdSettings::mostInstances) {
        return fail("a crowd of {} is out of range; it may have from 1 to {}", grouped(settings.count),
                    grouped(CrowdSettings::mostInstances));
    }
    for (const CrowdNumber& number : crowdNumbers) {
        if (const float value = settings.*number.value; !(value >= number.least && value <= number.most)) {
            return fail("the crowd's {} is {}; it must be from {} to {}", number.key, value, number.least, number.most);
        }
    }
    if (settings.skinned < 0 || settings.skinned > CrowdSettings::mostSkinned) {
        return fail("the crowd has {} skinned instances; it may have from 0 to {}", settings.skinned,
                    CrowdSettings::mostSkinned);
    }
    if (settings.crossover && !(*settings.crossover >= 0 && *settings.crossover <= 64)) {
        return fail("the crowd's crossover is {}; it must be from 0 to 64 pixels", *settings.crossover);
    }
    if (std::ssize(settings.extras) >= CrowdSettings::mostCharacters) {
        return fail("a crowd may have {} characters at most", CrowdSettings::mostCharacters);
    }
    for (const Extra& extra : settings.extras) {
        if (!(extra.share >= 0.001f && extra.share <= 1000 && extra.height >= 0.01f && extra.height <= 100)) {
            return fail("{}: its share must be from 0.001 to 1000, and its height from 0.01 to 100", extra.source);
        }
    }
    return {};
}

} // namespace rigkiln
