#pragma once

#include "core/assets/cloth/settings.h"

namespace rigkiln {

enum class Fabric { Silk, Cotton, Leather, Mail, Hair };
inline constexpr Names<Fabric, 5> fabrics{{"silk", "cotton", "leather", "mail", "hair"}};

/// Gives a garment the softness, stretch, damping, drag and friction of a fabric.
void applyFabric(Fabric fabric, ClothSettings& garment);

/// The fabric whose values a garment has, if any.
[[nodiscard]] std::optional<Fabric> fabricOf(const ClothSettings& garment);

enum class ClothPreset { Cape, Skirt, Hair, Flag, Free };
/// The presets that a mesh can be made by name.
inline constexpr Names<ClothPreset, 4> garmentKinds{{"cape", "skirt", "hair", "flag"}};

/// The settings of a preset for a mesh whose diagonal is `size`. Free has no pins, collides with nothing, and is held
/// by pull alone.
[[nodiscard]] ClothSettings presetSettings(ClothPreset preset, std::string mesh, float size);

} // namespace rigkiln
