#pragma once

#include "core/playback/crowd/crowd.h"
#include "core/playback/crowd/locomotion.h"

// Turns a crowd's settings into the parameters of its closed form.
namespace rigkiln {

/// What a crowd's motion needs to know of a character.
struct CharacterSpec {
    std::vector<float> durations; ///< The length of each of its clips, in seconds.
    float height = 1;             ///< The character's height, in its own units.
    float fraction = 1;
    float scale = 1; ///< The factor from the character's units to the world's.
    Role role;
    Locomotion locomotion;
    std::vector<std::string> clipNames;
    int drawnClips = CrowdSettings::maxClips; ///< The clips after so many are played only where a list names them.

    [[nodiscard]] bool hasIdle() const { return std::min<std::ptrdiff_t>(drawnClips, std::ssize(durations)) > 1; }
};

/// The crowd at time 0, on a lattice. `size` is the main character's longest side.
[[nodiscard]] Crowd placeCrowd(const CrowdSettings& settings, std::span<const CharacterSpec> specs, float size);

/// The names of the characters' groups, in order of their first character.
[[nodiscard]] std::vector<std::string> groupsOf(std::span<const CharacterSpec> specs);

/// The distance between two positions at which the widest two instances just touch.
[[nodiscard]] float clearanceOf(const Crowd& crowd, std::span<const CharacterSpec> specs);

/// Sets how much neighbours' walks may differ, for homes that are at least `gap` apart. No two instances then come
/// nearer than their clearance, or than their homes are if that is less. A gap of 0 makes all walk as one.
void keepApart(Crowd& crowd, const CrowdSettings& settings, std::span<const CharacterSpec> specs, float gap);

/// Converts an sRGB colour to a linear tint.
[[nodiscard]] glm::u8vec3 linearTint(glm::u8vec3 colour);

} // namespace rigkiln
