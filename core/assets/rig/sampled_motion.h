#pragma once

#include "core/assets/rig/rig.h"

// A cache knows a moving object only at its samples. These functions give it keys that carry it along arcs between
// them.
namespace rigkiln {

struct SampledMotion {
    std::vector<float> times;        ///< The times of the samples in a clip, in seconds.
    std::vector<glm::mat4> matrices; ///< The object's matrix at each sample.
    /// Its spin at each sample, as an axis times radians a second. It is empty where that is not known.
    std::vector<glm::vec3> spins;
};

/// The point of an object whose path bends least, as a thrown body's centre of mass does. `centre` is the middle of its
/// vertices, which decides where the motion does not.
[[nodiscard]] glm::vec3 findPivot(const SampledMotion& motion, glm::vec3 centre);

/// Channels that give `node` the sampled matrices, which must have no shear, times a translation by `pivot`. Where the
/// object turns by nearly half a turn or more from one sample to the next, they have keys between, so that it goes the
/// right way round. Its spins tell that, or else its turns before and after.
[[nodiscard]] std::vector<Channel> channelsOf(const SampledMotion& motion, glm::vec3 pivot, int node);

/// Adds nodes under `parent` that move as sampled, shear included, with their channels in `clip`. Returns the last,
/// which has the sampled matrices. At rest they have the first.
int addSampledNodes(Rig& rig, Clip& clip, const Node& node, const SampledMotion& motion, glm::vec3 centre);

} // namespace rigkiln
