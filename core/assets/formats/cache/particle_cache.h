#pragma once

#include "core/assets/rig/rig.h"

namespace rigkiln {

/// The particles that are alive at one instant, in the world. All but `positions` may be empty.
struct Particles {
    std::vector<glm::vec3> positions;
    std::vector<std::uint64_t> ids;
    std::vector<float> radii;
    std::vector<glm::vec3> colours;
};

/// Particles through a file's samples.
struct ParticleSeries {
    std::string name;
    std::string file;         ///< The file, as errors name it.
    std::vector<float> times; ///< The samples' times in their clip, in seconds.
    /// It rejects (see reject.h) a damaged sample, and is called from many threads for as long as the rig lives.
    std::function<Particles(int index)> read;
    std::function<std::string()> digest;
    bool areSprites = false;
};

/// Adds a mesh with a slot for each particle that is alive at one time, on a node of its own, and gives `clip` its
/// cache. A particle keeps its slot for as long as its id lasts. One with no size gets a two-hundredth of the cloud's.
void addParticleCache(Rig& rig, Clip& clip, const ParticleSeries& series);

/// Makes each particle a copy of `shape`, which is scaled to a radius of 1, or with no shape keeps the one that it has.
/// The copies stand upright in the world, however the rig was turned. Fails if the rig has no particles to give a
/// shape.
[[nodiscard]] Result<> shapeParticles(Rig& rig, std::optional<Mesh> shape, bool isSprite);

} // namespace rigkiln
