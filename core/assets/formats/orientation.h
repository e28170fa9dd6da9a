#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/names.h"

namespace rigkiln {

inline constexpr Names<UpAxis, 3> upAxes{{"x", "y", "z"}};

enum class Unit { Metres, Centimetres, Millimetres, Inches, Feet };
inline constexpr Names<Unit, 5> units{{"m", "cm", "mm", "in", "ft"}};

[[nodiscard]] constexpr float metresIn(Unit unit) {
    return std::array{1.0f, 0.01f, 0.001f, 0.0254f, 0.3048f}[static_cast<int>(unit)];
}

/// What the user says of a file, in place of what the file says.
struct Orientation {
    std::optional<Unit> unit;
    std::optional<UpAxis> up;

    bool operator==(const Orientation&) const = default;
};

/// The turn that brings `up` to +Y.
[[nodiscard]] glm::quat uprighting(UpAxis up);

/// Hangs the rig on a new first node, which sets its file's unit and up axis aside for those that are given.
void reorient(Rig& rig, const Orientation& wanted);

} // namespace rigkiln
