#pragma once

#include "core/base/files.h"
#include "core/base/names.h"

#include <glm/glm.hpp>

#include <optional>

namespace rigkiln {

enum class BuiltInSky { Studio, Day, Sunset, Overcast };
inline constexpr Names<BuiltInSky, 4> builtInSkies{{"studio", "day", "sunset", "overcast"}};

enum class ToneMapping { Neutral, Filmic, None };
inline constexpr Names<ToneMapping, 3> toneMappings{{"neutral", "filmic", "none"}};

enum class Background { Colour, Sky, Transparent };
inline constexpr Names<Background, 3> backgrounds{{"colour", "sky", "transparent"}};

/// What lies under the subject. Over a transparent background, any floor shows only its shadows.
enum class Floor { Grid, Plain, Shadows, None };
inline constexpr Names<Floor, 4> floors{{"grid", "plain", "shadows", "none"}};

/// How a scene is lit and shown, which docs/look.md describes. Colours are sRGB, as users pick them.
struct Look {
    BuiltInSky sky = BuiltInSky::Studio;
    Path skyFile;           ///< An HDR panorama that takes the place of `sky`, or empty.
    float sunAzimuth = -36; ///< Degrees about Y, from +Z towards +X. The sky turns with the sun.
    /// Degrees above the horizon. If it is unset, the sun stands where the sky has it.
    std::optional<float> sunElevation;
    float sunStrength = 1;
    float skyStrength = 1;
    float occlusion = 1;
    float exposure = 0;
    float fog = 0;
    ToneMapping toneMapping = ToneMapping::Neutral;
    Background background = Background::Colour;
    glm::u8vec3 backgroundColour{0x22, 0x25, 0x2b};
    Floor floor = Floor::Grid;
    glm::u8vec3 floorColour{0x66, 0x67, 0x69};

    bool operator==(const Look&) const = default;
};

/// A setting that is a plain number, as projects, flags and the editor name it.
struct LookNumber {
    std::string_view key;
    std::string_view flag;
    float Look::* value;
    float minimum;
    float maximum;
    std::string_view meaning;
};

inline constexpr std::array<LookNumber, 6> lookNumbers{{
    {"sunAzimuth", "--sun-azimuth", &Look::sunAzimuth, -360, 360,
     "The sun's direction, in degrees from the front (+Z) towards +X; the sky turns with it"},
    {"sunStrength", "--sun-strength", &Look::sunStrength, 0, 100,
     "The sun's brightness, as a multiple of its usual one"},
    {"skyStrength", "--sky-strength", &Look::skyStrength, 0, 100,
     "The sky's brightness, as a multiple of its usual one"},
    {"occlusion", "--occlusion", &Look::occlusion, 0, 1,
     "The strength of ambient occlusion, which darkens creases and corners"},
    {"exposure", "--exposure", &Look::exposure, -16, 16,
     "The picture's brightness in stops; each stop doubles the light"},
    {"fog", "--fog", &Look::fog, 0, 1e9f,
     "The distance in metres at which fog hides half of what is there; 0 is no fog"},
}};

/// Names the first setting that is out of range.
[[nodiscard]] Result<> validate(const Look& look);

} // namespace rigkiln
