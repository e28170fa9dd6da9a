#pragma once

#include "core/playback/vat/damage_kinds.h"
#include "core/playback/vat/vat.h"

#include <set>

namespace rigkiln {

/// A copy of `vat` as it would play after these damages.
[[nodiscard]] Result<Vat> damaged(const Vat& vat, const std::set<Damage>& damages);

/// How far vertices move, in world units.
struct DamageCost {
    float worst = 0;
    float rms = 0;
};

/// What each kind alone would do to `frames` of a bake, or to an even sample of them if they are many.
[[nodiscard]] Result<std::array<DamageCost, damageNames.words.size()>> damageCosts(const Vat& vat, FrameRange frames);

} // namespace rigkiln
