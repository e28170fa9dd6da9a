#pragma once

#include "core/base/names.h"

#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace rigkiln {

/// The first three are lattices, which need no table.
enum class Placement { Grid, Scatter, Ring, Surface, AlongPath, Formation, List };
inline constexpr Names<Placement, 7> placements{{"grid", "scatter", "ring", "surface", "path", "formation", "list"}};

enum class Formation { Block, Wedge, Square, Circle };
inline constexpr Names<Formation, 4> formations{{"block", "wedge", "square", "circle"}};

enum class Behaviour {
    Loop,      ///< Each instance keeps to one of its character's clips.
    CrossFade, ///< Each fades from one clip to another.
    Walk,      ///< Each stops and goes on a circle or a path; the first clip is its move, and any second its idle.
};
inline constexpr Names<Behaviour, 3> behaviours{{"loop", "cross-fade", "walk"}};

/// What sets one of a crowd's characters apart, beyond its clips.
struct Role {
    static constexpr int maxColours = 8;
    static constexpr std::string_view noProp = "none";

    std::string group; ///< Characters of one group mix, and each group has a part of the crowd to itself.
    std::vector<glm::u8vec3> colours; ///< The sRGB tints, of which each instance takes one; none is white.
    /// Sets of mesh names. An instance shows one mesh of each set, or nothing where it draws noProp.
    std::vector<std::vector<std::string>> props;
    std::optional<float> facing; ///< Where the character faces, in degrees from +Z to +X. Unset, its feet tell.

    /// The materials and meshes that take the tint. If none is named, all do but skin.
    std::vector<std::string> tinted;
    std::string tintMask; ///< The absolute path of a picture whose white parts alone take the tint, or empty.
    bool operator==(const Role&) const = default;
};
/// A further character in a crowd.
struct Extra {
    std::string source; ///< A source as Scene::source is, or a project. If empty, it is the scene's own character.
    std::vector<std::string> clips; ///< The labels of the clips to play; if empty, its first clip plays.
    float fraction = 1;             ///< The character's weight among the instances, against the main character's 1.
    float height = 1;               ///< The character's height, as a multiple of the main character's.
    Role role;

    bool operator==(const Extra&) const = default;
};

/// The settings of a crowd, which docs/crowds.md describes.
struct CrowdSettings {
    static constexpr int maxInstances = 16'000'000; ///< A float holds their numbers exactly.
    static constexpr int maxPlaced = 2'000'000;     ///< The most instances that a table may place.
    static constexpr int maxCharacters = 32;        ///< Each combination of props counts, and so does the ground.
    static constexpr int maxPathPoints = 100'000;
    static constexpr int maxLanes = 256;
    static constexpr float maxCoordinate = 1e7f;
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
    Role role; ///< The main character's role.

    std::string ground;          ///< The source of a mesh that is drawn and stood on; empty for none.
    std::string positions;       ///< The absolute path of the CSV file that Placement::List reads.
    std::vector<glm::vec3> path; ///< A path is closed if it ends where it starts.
    int lanes = 0;               ///< The path's lanes; 0 for as many as the crowd needs.
    Formation formation = Formation::Block;
    int formationSize = 100;        ///< The number of instances in each formation.
    int files = 0;                  ///< The width of a block, in instances; 0 for a square one.
    std::optional<glm::vec3> focus; ///< A point that standing instances face.

    // How much the instances differ, from 0 to 1.
    float phaseSpread = 1;
    float rateSpread = 0;  ///< At 1, rates run from 0.5 to 1.5 times the normal.
    float scaleSpread = 0; ///< At 1, sizes run from 0.5 to 1.5 times the normal.
    float tintSpread = 0;
    float turnSpread = 0;

    float hold = 3;    ///< The time from one cross-fade to the next, in seconds.
    float fade = 0.4f; ///< The length of a cross-fade, in seconds.
    float speed = 0;   ///< The ground speed that the move clip is made for, in heights a second; 0 asks its feet.
    float roam = 1.5f; ///< The radius of a walk, in heights.
    float repeat = 0;  ///< The seconds after which the crowd repeats exactly; 0 keeps every clip's true rate instead.

    float lodError = 1; ///< The error allowed in pixels; 0 draws every instance at full detail.
    int skinned = 30;   ///< How many of the nearest instances are posed from their joints.
    /// Triangles with edges under this many pixels are rasterised in compute. Unset, each device measures its own.
    std::optional<float> crossover;

    /// Whether instances are placed by a table, and not by a closed form of their index.
    [[nodiscard]] bool needsTable() const { return placement > Placement::Ring || !ground.empty() || focus; }
    /// The role of the main character at 0, and of each extra after it.
    [[nodiscard]] auto& roleOf(this auto& self, int member) {
        return member == 0 ? self.role : self.extras[member - 1].role;
    }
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

inline constexpr std::array<CrowdNumber, 12> crowdNumbers{{
    {"spacing", &CrowdSettings::spacing, 0.1f, 100,
     "The distance between neighbours, as a multiple of the character's longest side"},
    {"phaseSpread", &CrowdSettings::phaseSpread, 0, 1,
     "How much the characters' clips are offset in time, from all in step to fully random"},
    {"rateSpread", &CrowdSettings::rateSpread, 0, 1,
     "How much the speed of playback varies; at the most, from half speed to one and a half"},
    {"scaleSpread", &CrowdSettings::scaleSpread, 0, 1,
     "How much the characters' sizes vary; at the most, from half size to one and a half"},
    {"tintSpread", &CrowdSettings::tintSpread, 0, 1,
     "How much the characters' colours vary, as the most that red, green or blue is darkened"},
    {"turnSpread", &CrowdSettings::turnSpread, 0, 1,
     "How much the characters' directions vary, from all the same to fully random"},
    {"hold", &CrowdSettings::hold, 0.1f, 60, "The time in seconds from one cross-fade to the next"},
    {"fade", &CrowdSettings::fade, 0.01f, 60, "The time in seconds that a cross-fade takes"},
    {"speed", &CrowdSettings::speed, 0, 20,
     "The walk clip's speed over the ground, in character heights a second; 0 finds it from the feet"},
    {"roam", &CrowdSettings::roam, 0.1f, 100, "How far a walker goes from its place, in character heights"},
    {"repeat", &CrowdSettings::repeat, 0, 3600,
     "Adjusts speeds so that the whole crowd repeats after this many seconds, for a looping video; 0 is never"},
    {"lodError", &CrowdSettings::lodError, 0, 100,
     "How many pixels a distant, simplified mesh may be off by; 0 always draws full detail"},
}};

/// Reads an sRGB colour, as "#rrggbb", "rrggbb", "#rgb" or a name of CSS.
[[nodiscard]] Result<glm::u8vec3> parseColour(std::string_view text);
/// Reads colours with commas or spaces between them.
[[nodiscard]] Result<std::vector<glm::u8vec3>> parseColours(std::string_view text);
/// Writes an sRGB colour as "#rrggbb".
[[nodiscard]] std::string colourText(glm::u8vec3 colour);
/// Names the first setting that is out of range.
[[nodiscard]] Result<> validate(const CrowdSettings& settings);

} // namespace rigkiln
