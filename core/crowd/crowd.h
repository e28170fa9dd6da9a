#pragma once

#include "core/base/box.h"
#include "core/crowd/settings.h"

namespace rigkiln {

/// A share of a whole turn or clip in steps of 2^-32, so that it wraps by itself and every device has the same bits.
using Turns = std::uint32_t;

[[nodiscard]] inline float shareOf(Turns turns) {
    return static_cast<float>(((turns >> 7) + 1) >> 1) * 0x1p-24f;
}

/// What a crowd's motion needs to know of a character.
struct RoleSpec {
    std::vector<float> durations; ///< Of its clips, in seconds.
    float height = 1;             ///< In its own units.
    float share = 1;
    float scale = 1; ///< From its units to the world's.
};

/// One character's part in the closed form.
struct Role {
    std::uint32_t below = 1 << 16; ///< It gets the instances that draw less than this, of 65,536, and no earlier role.
    float scale = 1;
    std::vector<std::uint32_t> cycles; ///< 256 times the laps of each clip in the crowd's period.
    float stride = 0;                  ///< Its own units over the ground, in a lap of the move clip.
    std::uint32_t lapsPerStride = 0;   ///< Of a walk's circle, times 65,536.
};

struct Playhead {
    int clip = 0;
    float phase = 0; ///< From 0 at its first frame to 1 at its last.
};

struct Instance {
    int character = 0;
    glm::vec3 position{0};
    glm::vec2 heading{1, 0}; ///< The cosine and sine of its turn about Y.
    float scale = 1;
    std::array<Playhead, 2> clips;
    float blend = 0; ///< The share of the second clip.
    glm::vec3 tint{1};

    [[nodiscard]] glm::vec3 turn(glm::vec3 v) const {
        return {heading.x * v.x + heading.y * v.z, v.y, heading.x * v.z - heading.y * v.x};
    }
    /// From the character's space to the world.
    [[nodiscard]] glm::vec3 place(glm::vec3 point) const { return turn(point) * scale + position; }
};

/// A crowd at one instant. Each instance is a closed form of these values and its index, which
/// render/shaders/crowd_motion.glsl evaluates on the device. Everything makes whole laps in one period, so the clock
/// needs no more digits at a late time than at an early one, and the crowd loops without a hitch.
struct Crowd {
    int count = 1;
    int columns = 1; ///< Of the lattice that instances fill row by row.
    Placement placement = Placement::Grid;
    Behaviour behaviour = Behaviour::Loop;
    float spacing = 0; ///< World units.
    /// The lattice point at the origin. For rings, y is where the centre would be, in rows.
    glm::vec2 middle{0};
    std::uint32_t seed = 0;
    std::vector<Role> roles;

    // Out of 256.
    std::uint32_t phaseSpread = 0;
    std::uint32_t rateSpread = 0; ///< To either side of 256.
    std::uint32_t tintSpread = 0;
    std::uint32_t turnSpread = 0;
    float scaleSpread = 0;

    double period = 0;       ///< Seconds.
    Turns clock = 0;         ///< Through the period.
    std::uint32_t holds = 1; ///< Cross-fades in a period.
    float fade = 0;          ///< The share of a hold that its fade takes.
    std::uint32_t stops = 1; ///< Of a walk, in a period.

    void setTime(double seconds);
    [[nodiscard]] Instance instance(int index) const;

    /// Where a point of the lattice is, and the most that a step on it moves that.
    [[nodiscard]] glm::vec3 home(glm::vec2 cell) const;
    [[nodiscard]] float longestStep() const;
    /// The furthest that an instance is from its home.
    [[nodiscard]] float slack() const;
    [[nodiscard]] float largestScale(int character) const { return roles[character].scale * (1 + scaleSpread / 2); }
    /// The box around all instances, given that of each character in its own space.
    [[nodiscard]] Box bounds(std::span<const Box> characters) const;
};

/// The crowd at time 0. `size` is the main character's longest side.
[[nodiscard]] Crowd placeCrowd(const CrowdSettings& settings, std::span<const RoleSpec> roles, float size);

} // namespace rigkiln
