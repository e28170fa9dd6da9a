#pragma once

#include "core/base/names.h"

namespace rigkiln {

/// What an engine's default import settings do to a bake. Each is a model; docs/baking.md says of what.
enum class Damage { Srgb, BlockCompression, Filtering, HalfUvs };
inline constexpr Names<Damage, 4> damageNames{{"srgb", "compression", "filtering", "half-uvs"}};

} // namespace rigkiln
