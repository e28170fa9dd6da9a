#pragma once

#include "core/vat/vat.h"

#include <set>

namespace rigkiln {

/// What an engine's default import settings do to a bake. Each is a model; docs/baking.md says of what.
enum class Damage { Srgb, BlockCompression, Filtering, HalfUvs };
inline constexpr Names<Damage, 4> damageNames{{"srgb", "compression", "filtering", "half-uvs"}};

/// `vat` as it would play after these.
[[nodiscard]] Result<Vat> damaged(const Vat& vat, const std::set<Damage>& damages);

/// How far vertices move, in world units.
struct DamageCost {
    float worst = 0;
    float rms = 0;
};

/// What each kind alone would do to `frames` of a bake, or to an even sample of them if they are many.
[[nodiscard]] Result<std::array<DamageCost, damageNames.words.size()>> damageCosts(const Vat& vat, FrameRange frames);

} // namespace rigkiln
