#pragma once

#include "core/base/names.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace rigkiln {

enum class Placement { Grid, Scatter, Ring };
inline constexpr Names<Placement, 3> placements{{"grid", "scatter", "ring"}};

enum class Behaviour {
    Loop,      ///< Each instance keeps to one of its character's clips.
    CrossFade, ///< Each fades from one clip to another.
    Walk,      ///< Each stops and goes on a circle; the first clip is its move, and any second its idle.
};
inline constexpr Names<Behaviour, 3> behaviours{{"loop", "cross-fade", "walk"}};

/// A further character in a crowd.
struct Extra {
    std::string source;             ///< The character's source, in the form of Scene::source.
    std::vector<std::string> clips; ///< The labels of the clips to play; if empty, its first clip plays.
    float fraction = 1;             ///< The character's weight among the instances, against the main character's 1.
    float height = 1;               ///< The character's height, as a multiple of the main character's.

    bool operator==(const Extra&) const = default;
};

/// The settings of a crowd, which docs/crowds.md describes.
struct CrowdSettings {
    static constexpr int maxInstances = 16'000'000; ///< A float holds their numbers exactly.
    static constexpr int maxCharacters = 8;
    static constexpr int maxClips = 16; ///< The most clips that one character may play.
    static constexpr int maxSkinned = 100;

    bool shown = false;
    int count = 1000;
    float spacing = 1; ///< The distance between neighbours, in the main character's longest sides.
    std::uint32_t seed = 1;
    Placement placement = Placement::Grid;
    Behaviour behaviour = Behaviour::Loop;
    std::vector<std::string> clips; ///< The main character's clips, after the one that the scene shows.
    std::vector<Extra> extras;

    // How much the instances differ, from 0 to 1.
    float phaseSpread = 1;
    float rateSpread = 0;  ///< At 1, rates run from 0.5 to 1.5 times the normal.
    float scaleSpread = 0; ///< At 1, sizes run from 0.5 to 1.5 times the normal.
    float tintSpread = 0;
    float turnSpread = 0;

    float hold = 3;     ///< The time from one cross-fade to the next, in seconds.
    float fade = 0.4f;  ///< The length of a cross-fade, in seconds.
    float speed = 0.9f; ///< The ground speed that the move clip is made for, in heights a second.
    float roam = 1.5f;  ///< The radius of a walk, in heights.

    float lodError = 1; ///< The error allowed in pixels; 0 draws every instance at full detail.
    int skinned = 30;   ///< How many of the nearest instances are posed from their joints.
    /// Triangles with edges under this many pixels are rasterised in compute. Unset, each device measures its own.
    std::optional<float> crossover;

    bool operator==(const CrowdSettings&) const = default;
};

/// A setting that is a plain number, as projects, flags and the editor name it.
struct CrowdNumber {
    std::string_view key;
    float CrowdSettings::* value;
    float minimum;
    float maximum;
    std::string_view meaning;
};

inline constexpr std::array<CrowdNumber, 11> crowdNumbers{{
    {"spacing", &CrowdSettings::spacing, 0.1f, 100, "Between neighbours, in lengths of the character's longest side"},
    {"phaseSpread", &CrowdSettings::phaseSpread, 0, 1, "At 0 all are in step, and at 1 anywhere in their clips"},
    {"rateSpread", &CrowdSettings::rateSpread, 0, 1, "At 1 clips play at from half to one and a half times their rate"},
    {"scaleSpread", &CrowdSettings::scaleSpread, 0, 1, "At 1 sizes run from half to one and a half"},
    {"tintSpread", &CrowdSettings::tintSpread, 0, 1, "The most that is taken from each colour channel"},
    {"turnSpread", &CrowdSettings::turnSpread, 0, 1, "At 1 they face every way"},
    {"hold", &CrowdSettings::hold, 0.1f, 60, "Seconds from one cross-fade to the next"},
    {"fade", &CrowdSettings::fade, 0.01f, 60, "Seconds that a cross-fade takes"},
    {"speed", &CrowdSettings::speed, 0.01f, 20, "The ground speed that the move clip is made for, in heights a second"},
    {"roam", &CrowdSettings::roam, 0.1f, 100, "The radius of a walk, in heights"},
    {"lodError", &CrowdSettings::lodError, 0, 100, "Pixels that a coarser mesh may be off; 0 is full detail"},
}};

/// Names the first setting that is out of range.
[[nodiscard]] Result<> validate(const CrowdSettings& settings);

} // namespace rigkiln
