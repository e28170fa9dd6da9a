#pragma once

#include "core/base/result.h"

#include <glm/glm.hpp>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

// A geometry cache stores where each point is at a number of instants, which are its samples.
namespace rigkiln {

/// The rate of a cache whose file states none, in samples a second.
inline constexpr float usualSourceFps = 24;
/// The most samples that one cache may have.
inline constexpr int maxSamples = 1'000'000;

/// The points of one mesh at one instant, in the mesh's space. They are its vertices if its topology is fixed, the
/// points that its triangles share if that changes, and otherwise its particles' slots.
struct CacheSample {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;     ///< Unit normals. Particles have none.
    std::vector<glm::vec3> colours;     ///< Linear colours. It is empty where the mesh's own hold.
    std::vector<glm::vec3> velocities;  ///< Units a second. It is empty where the file has none.
    std::vector<std::uint32_t> corners; ///< Three points for each triangle, where the topology changes.
    std::vector<float> radii;           ///< Each particle's radius; 0 for a slot that is empty.
    bool isHeld = false; ///< Its points are not those of the next sample, so the two must not be blended.

    /// Whether the points of `next` are these same ones, a moment later.
    [[nodiscard]] bool blendsInto(const CacheSample& next) const;
};

/// The two samples that an instant lies between.
struct SampleBlend {
    int first = 0;
    int second = 0;
    float fraction = 0; ///< The weight of the second, from 0 to 1.
};

/// Finds `time` among `times`, which rise. A time within a microsecond of a sample, or within the rounding of floats,
/// is that sample.
[[nodiscard]] SampleBlend findSamples(std::span<const float> times, float time);

/// The samples of one object, which are read from its file as they are needed. An object has a part for each of its
/// materials. It may be used from many threads at once.
class VertexCache {
public:
    struct Source {
        std::string name; ///< The file, as errors name it.
        /// Reads a sample of every part. It rejects (see reject.h) one that is damaged.
        std::function<std::vector<CacheSample>(int index)> read;
        std::function<std::string()> digest; ///< Gives a hash of all that `read` reads.
    };

    /// `times` are those of the samples, in seconds, and rise.
    VertexCache(std::vector<float> times, Source source);

    [[nodiscard]] std::span<const float> times() const { return times_; }
    [[nodiscard]] std::string digest() const { return source_.digest(); }
    /// The samples that all caches read last are kept in memory, up to a fixed size.
    [[nodiscard]] Result<std::shared_ptr<const CacheSample>> sample(int index, int part) const;
    /// Fails if any sample could not be read so far.
    [[nodiscard]] Result<> status() const;

private:
    std::vector<float> times_;
    Source source_;
    mutable std::mutex mutex_;
    mutable std::vector<std::weak_ptr<const std::vector<CacheSample>>> kept_;
    mutable std::optional<Error> failure_;
};

/// A part of a cache that moves a mesh through a clip, in place of the mesh's skin and morphs.
struct CacheChannel {
    int mesh = 0;
    std::shared_ptr<const VertexCache> cache;
    int part = 0;
    bool hasColours = false; ///< Its samples have colours of their own.
    float start = 0;         ///< The cache's time at the clip's start, in seconds.
    float speed = 1;         ///< The cache's seconds for each of the clip's.

    [[nodiscard]] SampleBlend samplesAt(float clipTime) const {
        return findSamples(cache->times(), start + speed * clipTime);
    }
    [[nodiscard]] float clipTimeOf(int sample) const { return (cache->times()[sample] - start) / speed; }
    /// The points at a time of the clip. They move in straight lines between samples, and particles grow from nothing
    /// and shrink to it. A sample that does not blend into the next is held until that.
    [[nodiscard]] Result<std::shared_ptr<const CacheSample>> pointsAt(float clipTime) const;
};

} // namespace rigkiln
