#pragma once

#include "core/base/box.h"
#include "core/playback/crowd/settings.h"

namespace rigkiln {

/// A fraction of a whole turn or clip in steps of 2^-32, so that it wraps by itself and every device has the same
/// bits.
using Turns = std::uint32_t;

[[nodiscard]] inline float fractionOf(Turns turns) {
    return static_cast<float>(((turns >> 7) + 1) >> 1) * 0x1p-24f;
}

/// What a crowd's motion needs to know of a character.
struct CharacterSpec {
    std::vector<float> durations; ///< The length of each of its clips, in seconds.
    float height = 1;             ///< The character's height, in its own units.
    float fraction = 1;
    float scale = 1; ///< The factor from the character's units to the world's.
};

/// One character's parameters in the crowd's closed form.
struct CharacterParams {
    std::uint32_t below = 1 << 16; ///< An instance is the first character whose value exceeds its 16-bit draw.
    float scale = 1;
    std::vector<std::uint32_t> cycles; ///< 256 times the number of loops of each clip in the crowd's period.
    float stride = 0;                  ///< The distance covered in one loop of the move clip, in its own units.
    std::uint32_t lapsPerStride = 0;   ///< The laps of a walk's circle in one stride, times 65,536.
};

struct Playhead {
    int clip = 0;
    float phase = 0; ///< The phase, from 0 at the clip's first frame to 1 at its last.
};

struct Instance {
    int character = 0;
    glm::vec3 position{0};
    glm::vec2 heading{1, 0}; ///< The cosine and sine of its turn about Y.
    float scale = 1;
    std::array<Playhead, 2> clips;
    float blend = 0; ///< The weight of the second clip, from 0 to 1.
    glm::vec3 tint{1};

    [[nodiscard]] glm::vec3 turn(glm::vec3 v) const {
        return {heading.x * v.x + heading.y * v.z, v.y, heading.x * v.z - heading.y * v.x};
    }
    /// Transforms a point from the character's space to the world.
    [[nodiscard]] glm::vec3 place(glm::vec3 point) const { return turn(point) * scale + position; }
};

/// A crowd at one instant. Each instance is a closed form of these values and its index, which
/// render/shaders/crowd_motion.glsl evaluates on the device. Everything makes whole laps in one period, so the clock
/// needs no more digits at a late time than at an early one, and the crowd loops without a hitch.
struct Crowd {
    int count = 1;
    int columns = 1; ///< The number of columns in the lattice that instances fill row by row.
    Placement placement = Placement::Grid;
    Behaviour behaviour = Behaviour::Loop;
    float spacing = 0; ///< The distance between lattice points, in world units.
    /// The lattice point at the origin. For rings, y is where the centre would be, in rows.
    glm::vec2 middle{0};
    std::uint32_t seed = 0;
    std::vector<CharacterParams> characterParams;

    // The next four spreads are fractions out of 256.
    std::uint32_t phaseSpread = 0;
    std::uint32_t rateSpread = 0; ///< The most that a rate differs, either way, from the normal 256.
    std::uint32_t tintSpread = 0;
    std::uint32_t turnSpread = 0;
    float scaleSpread = 0;

    double period = 0;       ///< The time after which the crowd repeats, in seconds.
    Turns clock = 0;         ///< The fraction of the period that has passed.
    std::uint32_t holds = 1; ///< The number of cross-fades in a period.
    float fade = 0;          ///< The fraction of a hold that its fade takes, from 0 to 1.
    std::uint32_t stops = 1; ///< The number of times that a walk stops in a period.

    void setTime(double seconds);
    [[nodiscard]] Instance instance(int index) const;

    /// Where a point of the lattice is, and the most that a step on it moves that.
    [[nodiscard]] glm::vec3 home(glm::vec2 cell) const;
    [[nodiscard]] float longestStep() const;
    /// The furthest that an instance is from its home.
    [[nodiscard]] float slack() const;
    [[nodiscard]] float largestScale(int character) const {
        return characterParams[character].scale * (1 + scaleSpread / 2);
    }
    /// The box around all instances, given that of each character in its own space.
    [[nodiscard]] Box bounds(std::span<const Box> characters) const;
};

/// The crowd at time 0. `size` is the main character's longest side.
[[nodiscard]] Crowd placeCrowd(const CrowdSettings& settings, std::span<const CharacterSpec> characterParams,
                               float size);

} // namespace rigkiln
