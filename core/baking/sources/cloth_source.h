#pragma once

#include "core/baking/sources/rig_source.h"

namespace rigkiln {

struct Cloth;

/// How long cloth on a rig at rest is baked for, in seconds.
inline constexpr float restClothSeconds = 4;

/// A rig with its cloth simulated over each clip. The rig must outlive it. It fails for cloth that nothing holds up.
[[nodiscard]] Result<std::shared_ptr<const AnimationSource>>
openClothSource(const Rig& rig, std::span<const int> meshes, bool tangents, std::shared_ptr<const Cloth> cloth);

} // namespace rigkiln
