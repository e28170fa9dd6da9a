#pragma once

#include "core/base/names.h"

#include <glm/glm.hpp>

namespace rigkiln {

/// How light is spread under skin.
enum class Scattering { ScreenSpace, PreIntegrated, Off };
inline constexpr Names<Scattering, 3> scatterings{{"screen-space", "pre-integrated", "off"}};

/// The widest and tallest picture, in pixels.
inline constexpr int maxPictureSize = 8192;

/// What is rendered to a file or compared.
struct PictureSettings {
    glm::ivec2 size{1280, 720};
    int samples = 4; ///< The number of samples a pixel: 1 or 4.

    [[nodiscard]] float aspect() const { return static_cast<float>(size.x) / static_cast<float>(size.y); }

    bool operator==(const PictureSettings&) const = default;
};

} // namespace rigkiln
