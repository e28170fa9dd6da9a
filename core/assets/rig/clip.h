#pragma once

#include "core/assets/rig/cache.h"
#include "core/assets/rig/transform.h"

#include <span>
#include <string>
#include <vector>

namespace rigkiln {

enum class Property { Translation, Rotation, Scale, MorphWeights };
enum class Interpolation { Step, Linear, Cubic };

/// The keys of one property. Before the first key and after the last, the nearest one holds.
struct Channel {
    int target = 0; ///< The index of a mesh for morph weights, or else of a node.
    Property property = Property::Translation;
    Interpolation interpolation = Interpolation::Linear;
    int width = 3;             ///< The floats in one value. Rotations are quaternions, x y z w.
    std::vector<float> times;  ///< The keys' times in seconds from the clip's first key, never falling.
    std::vector<float> values; ///< A cubic key has three: in-tangent, value, out-tangent. Tangents are per second.

    /// Writes the `width` floats of the value at `time`.
    void sample(float time, std::span<float> value) const;
    /// Sets this channel's part of `transform` to a value that was sampled.
    void apply(const std::array<float, 4>& value, Transform& transform) const {
        if (property == Property::Rotation) {
            transform.rotation = glm::normalize(glm::quat(value[3], value[0], value[1], value[2]));
        } else {
            (property == Property::Scale ? transform.scale : transform.translation) =
                glm::vec3(value[0], value[1], value[2]);
        }
    }
    /// Appends this channel's part of `transform`, as a linear or a stepped key.
    void addKey(float time, const Transform& transform);
};

struct Clip {
    std::string name;   ///< The name in the file, which may be empty or the same as another's.
    float duration = 0; ///< The clip's length, in seconds.
    std::vector<Channel> channels;
    float start = 0; ///< The time of its first key in its file, in seconds.

    std::vector<CacheChannel> caches;
    /// The times of its samples, in seconds, if it is a cache. Only those are known, and what lies between is a guess.
    std::vector<float> sampleTimes;
    bool lacksRate = false; ///< Its file has only frames, which are played at usualSourceFps.

    [[nodiscard]] bool isCache() const { return !caches.empty() || !sampleTimes.empty(); }
};

/// Moves the keys so that the first is at time 0, and sets the start and the duration.
void startAtZero(Clip& clip);

/// The names to show and to select clips by, all different: a clip's own, "clip N" where it has none, and
/// "name (2)" where an earlier clip has the same.
[[nodiscard]] std::vector<std::string> clipLabels(std::span<const Clip> clips);

} // namespace rigkiln
