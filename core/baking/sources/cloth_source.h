#pragma once

#include "core/baking/sources/rig_source.h"

namespace rigkiln {

struct Cloth;
struct ClothClip;

/// How long cloth on a rig at rest is baked for, in seconds.
inline constexpr float restClothSeconds = 4;

/// How long a clip lasts with cloth, in seconds: its own time, and any in which the cloth settles.
[[nodiscard]] float durationWithCloth(const Cloth& cloth, int clip);

/// The cloth of a section, which is simulated unless it has been. `skin` is a source of the same rig, without the
/// cloth.
[[nodiscard]] Result<std::shared_ptr<const ClothClip>> clothOfSection(const Cloth& cloth, const AnimationSource& skin,
                                                                      const ClipSection& section,
                                                                      const Progress& progress = {});
/// A rig with its cloth simulated over each clip. The rig must outlive it. It fails for cloth that nothing holds up.
[[nodiscard]] Result<std::shared_ptr<const AnimationSource>>
openClothSource(const Rig& rig, std::span<const int> meshes, bool tangents, std::shared_ptr<const Cloth> cloth);

} // namespace rigkiln
