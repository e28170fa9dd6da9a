#pragma once

#include "core/base/box.h"
#include "core/playback/crowd/turns.h"

#include <vector>

// The tables of a crowd that is not a lattice. render/shaders/crowd_layout.glsl reads the same words.
namespace rigkiln {

/// An instance's size is a whole number out of this.
inline constexpr std::uint32_t unitSize = 4096;

/// Where one instance stands, and what was decided for it.
struct PlacedInstance {
    enum Flag : std::uint8_t { HasColour = 1, HasPhase = 2, IsScenery = 4 };

    glm::vec3 position{0};
    Turns heading = 0; ///< For a walker on a lane, this is how far along that it starts.
    std::uint32_t size = unitSize;
    Turns phase = 0; ///< Its clip's phase at time 0. For a walker on a lane, this is the phase of its stops.
    std::array<std::uint8_t, 3> colour{}; ///< A linear tint.
    std::uint8_t flags = 0;
    std::uint8_t character = 0;
    std::uint8_t clip = 0; ///< One more than the clip that it keeps to, or 0 where the behaviour decides.
    std::uint16_t lane = 0;
};
static_assert(sizeof(PlacedInstance) == 32);

struct LanePoint {
    glm::vec3 position{0};
    Turns heading = 0;
};

/// A closed line of evenly spaced points, on which consecutive instances follow each other.
struct PathLane {
    std::uint32_t firstPoint = 0;
    std::uint32_t pointCount = 0;
    std::uint32_t laps = 0; ///< The whole laps that are walked in the crowd's period.
    Turns partLap = 0;      ///< The part of a lap that is walked beyond those.
    float lapsPerStop = 0;
    float gap = 0; ///< The mean distance between its instances, in world units.
    int firstInstance = 0;
    int instanceCount = 0;
};
static_assert(sizeof(PathLane) == 32);

/// The ground's height at the nodes of a square grid, row by row along x.
struct HeightField {
    glm::vec2 origin{0};
    float nodesPerUnit = 0;
    glm::ivec2 size{0};
    std::vector<float> heights;

    /// The height at a point's x and z, interpolated bilinearly.
    [[nodiscard]] float at(glm::vec2 point) const;
    /// Makes a box as tall as the ground under it.
    void fit(Box& box) const;
};

struct CrowdLayout {
    static constexpr int runLength = 64; ///< Each run of this many instances is compact in space.

    std::vector<PlacedInstance> instances; ///< Any scenery comes last.
    std::vector<PathLane> lanes;           ///< There are lanes only where instances walk along them.
    std::vector<LanePoint> points;
    HeightField ground; ///< It has heights only where instances walk on circles over a mesh.

    // `measure` fills in the members from here on, which leave out the scenery.
    glm::uvec2 sizes{unitSize}; ///< The smallest and the largest size.
    std::vector<Box> boxes;     ///< A binary tree, as a heap, whose leaves bound the positions of each run.

    /// `slack` is the furthest that an instance strays, along x or z, from its place or its lane.
    void measure(float slack);
    /// The box around the positions, at any time, of the runs that have these instances.
    [[nodiscard]] Box boxOf(int first, int count) const;
    [[nodiscard]] LanePoint along(const PathLane& lane, Turns way) const;
};

/// Orders instances as the leaves of a k-d tree, so that each run is compact, and each aligned power of two of runs.
void sortIntoRuns(std::span<PlacedInstance> instances);

/// The least distance between any two instances, seen from above; infinite for fewer than two.
[[nodiscard]] float leastGap(std::span<const PlacedInstance> instances);

} // namespace rigkiln
