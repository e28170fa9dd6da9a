#pragma once

#include "core/assets/cloth/settings.h"
#include "core/assets/rig/rig.h"

namespace rigkiln {

enum class Fabric { Silk, Cotton, Leather, Mail, Hair };
inline constexpr Names<Fabric, 5> fabrics{{"silk", "cotton", "leather", "mail", "hair"}};

/// Gives a garment the softness, stretch, damping, drag and friction of a fabric.
void applyFabric(Fabric fabric, ClothSettings& garment);

/// The fabric whose values a garment has, if any.
[[nodiscard]] std::optional<Fabric> fabricOf(const ClothSettings& garment);

/// With one iteration each, this many substeps keep a worn garment out of a body in fast clips.
inline constexpr int usualSubsteps = 12;
enum class ClothPreset { Cape, Skirt, Hair, Flag, Free };
/// The presets that a mesh can be made by name.
inline constexpr Names<ClothPreset, 4> garmentKinds{{"cape", "skirt", "hair", "flag"}};

/// The settings of a preset for a mesh whose diagonal is `size`. Free has no pins, collides with nothing, and is held
/// by pull alone.
[[nodiscard]] ClothSettings presetSettings(ClothPreset preset, std::string mesh, float size);

/// The settings of a preset for one of a rig's meshes. A flag is pinned at the side that is nearest to the rest of the
/// rig, or else to the origin, and its wind blows away from there.
[[nodiscard]] ClothSettings presetFor(ClothPreset preset, const Rig& rig, int mesh);
} // namespace rigkiln
