#pragma once

#include "core/playback/crowd/layout.h"
#include "core/playback/crowd/settings.h"

#include <memory>

namespace rigkiln {

/// One character's parameters in the crowd's closed form.
struct CharacterParams {
    /// An instance is the first character whose group has its index, and whose `below` exceeds its 16-bit draw.
    std::uint32_t below = 1 << 16;
    int groupStart = 0;
    int groupEnd = CrowdSettings::maxInstances;
    float scale = 1;
    std::vector<std::uint32_t> cycles; ///< 16 times the number of loops of each clip in the crowd's period.
    std::uint32_t drawnClips = 1;      ///< The behaviour chooses among the first so many clips.
    std::vector<glm::u8vec3> colours{glm::u8vec3(255)}; ///< The linear tints.
    Turns facing = 0; ///< The way that it faces in its own space, which its heading makes up for.

    // The members below are for a walk.
    bool pauses = false;
    std::uint32_t laps = 0; ///< 16 times its laps of a circle of its own in a period, at the normal rate and size.
    /// The loops of the move clip in a lap, times unitSize. It is 0 for a clip that goes nowhere.
    std::uint32_t stridesPerLap = 0;
    glm::vec2 travel{0}; ///< What the move clip covers by itself, in its own units, which is taken out again.
};

/// How a crowd walks. Where circles would overlap, all walk at one speed, and neighbours go nearly the same way at
/// nearly the same times, so that they never meet.
struct WalkParams {
    static constexpr float duty = 0.7f;  ///< The mean weight of the move clip, for a character that pauses.
    static constexpr float ramp = 0.05f; ///< The fraction of the time between stops that starting or stopping takes.

    float radius = 0;        ///< The radius of each circle, in world units.
    std::uint32_t laps = 0;  ///< The laps that all make in a period; 0 where each has room to go its own way.
    std::uint32_t stops = 1; ///< The number of stops in a period.
    float fieldScale = 0;    ///< The cells, a world unit, of the noise that sets each one's heading and timing.
    // These are the fractions of a turn, out of 65,536, by which each one's own heading and timing differ beyond that.
    std::uint32_t ownHeading = 0;
    std::uint32_t ownTiming = 0;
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
/// needs no more digits at a late time than at an early one. The period is so long that this changes no rate to speak
/// of.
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
    float jitter = 0;                          ///< The fraction of its cell that a scattered instance may stand in.
    std::shared_ptr<const CrowdLayout> layout; ///< If set, this places the instances, and the lattice does not.
    int scenery = -1; ///< The index of the last instance if that is the ground's mesh, which stays at the origin.

    // The next four spreads are fractions out of 256.
    std::uint32_t phaseSpread = 0;
    std::uint32_t rateSpread = 0; ///< The most that a rate differs, either way, from the normal 256.
    std::uint32_t tintSpread = 0;
    std::uint32_t turnSpread = 0;
    std::uint32_t scaleSpread = 0; ///< This one is out of unitSize.

    double timeline = 0;       ///< The time in which the crowd shows all that it does, in seconds.
    double period = 0;         ///< The time after which the crowd repeats, in seconds.
    Turns clock = 0;           ///< The fraction of the period that has passed.
    std::uint32_t periods = 0; ///< The whole periods that have passed, which only walkers on a path need.
    std::uint32_t holds = 1;   ///< The number of cross-fades in a period.
    float fade = 0;            ///< The fraction of a hold that its fade takes, from 0 to 1.
    WalkParams walk;

    void setTime(double seconds);
    [[nodiscard]] Instance instance(int index) const;
    /// An instance's place on the lattice, and its character there.
    [[nodiscard]] PlacedInstance onLattice(int index) const;

    /// Where a point of the lattice is, and the most that a step on it moves that.
    [[nodiscard]] glm::vec3 home(glm::vec2 cell) const;
    [[nodiscard]] float longestStep() const;
    /// The furthest, along x or z, that an instance is from its home or its lane.
    [[nodiscard]] float slack() const;
    [[nodiscard]] float largestScale(int character) const;
    /// The box around the positions, at any time, of `length` instances from `first`. It takes constant time on a
    /// lattice. With a layout it takes logarithmic time, and is tight for whole runs of CrowdLayout::runLength. The
    /// scenery counts as a position at the origin, however far its mesh reaches.
    [[nodiscard]] Box positionsOf(int first, int length) const;
    /// The same at the crowd's time, which is much tighter for walkers on a path.
    [[nodiscard]] Box currentPositionsOf(int first, int length) const;
    /// The box around all instances and the scenery, given that of each character in its own space.
    [[nodiscard]] Box bounds(std::span<const Box> characters) const;
};

} // namespace rigkiln
