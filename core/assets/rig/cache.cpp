#include "core/assets/rig/cache.h"

#include "core/base/maths.h"
#include "core/base/reject.h"

#include <algorithm>
#include <deque>

namespace rigkiln {
namespace {

using CacheParts = std::vector<CacheSample>;

std::size_t sampleBytes(const CacheParts& parts) {
    std::size_t bytes = 0;
    for (const CacheSample& part : parts) {
        bytes += sizeof(part) + 4 * (part.corners.size() + part.radii.size()) +
                 12 * (part.positions.size() + part.normals.size() + part.colours.size() + part.velocities.size());
    }
    return bytes;
}

/// Keeps a sample alive until enough others have been read after it.
void keepRecent(std::shared_ptr<const CacheParts> parts) {
    constexpr std::size_t maxBytes = std::size_t{192} << 20;
    static std::mutex mutex;
    static std::deque<std::shared_ptr<const CacheParts>> recent;
    static std::size_t bytes = 0;
    const std::scoped_lock lock(mutex);
    bytes += sampleBytes(*parts);
    recent.push_back(std::move(parts));
    for (; bytes > maxBytes && recent.size() > 2; recent.pop_front()) {
        bytes -= sampleBytes(*recent.front());
    }
}

void checkSample(const CacheSample& sample, int index) {
    const auto areFinite = [](const std::vector<glm::vec3>& values) {
        return std::ranges::all_of(values, isFinite<3>);
    };
    if (!areFinite(sample.positions) || !areFinite(sample.colours) ||
        !std::ranges::all_of(sample.radii, [](float radius) { return std::isfinite(radius); })) {
        reject("frame {} has a position, colour or size that is not a finite number", index);
    }
}

CacheSample blendVertices(CacheSample from, const CacheSample& to, float fraction) {
    for (const auto stream : {&CacheSample::positions, &CacheSample::normals, &CacheSample::colours}) {
        for (auto [value, later] : std::views::zip(from.*stream, to.*stream)) {
            value = glm::mix(value, later, fraction);
        }
    }
    return from;
}

CacheSample blendParticles(const CacheSample& from, const CacheSample& to, float fraction) {
    const std::size_t count = std::max(from.radii.size(), to.radii.size());
    CacheSample blended{.positions = std::vector<glm::vec3>(count),
                        .colours = std::vector<glm::vec3>(from.colours.empty() && to.colours.empty() ? 0 : count),
                        .radii = std::vector<float>(count)};
    for (std::size_t slot = 0; slot < count; ++slot) {
        const auto radiusIn = [slot](const CacheSample& own) { return slot < own.radii.size() ? own.radii[slot] : 0; };
        blended.radii[slot] = glm::mix(radiusIn(from), radiusIn(to), fraction);
        if (blended.radii[slot] > 0) {
            // A particle that is born or dies stays where its one sample has it.
            const CacheSample& first = radiusIn(from) > 0 ? from : to;
            const CacheSample& second = radiusIn(to) > 0 ? to : from;
            blended.positions[slot] = glm::mix(first.positions[slot], second.positions[slot], fraction);
            if (!first.colours.empty() && !second.colours.empty()) {
                blended.colours[slot] = glm::mix(first.colours[slot], second.colours[slot], fraction);
            }
        }
    }
    return blended;
}

} // namespace

bool CacheSample::blendsInto(const CacheSample& next) const {
    if (isHeld || !radii.empty() || !next.radii.empty()) {
        return !isHeld;
    }
    if (positions.size() != next.positions.size() || corners != next.corners) {
        return false;
    }
    // Two remeshed frames of loose triangles can have the same corners by chance, but not the same edges.
    double length = 0;
    double change = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        const glm::vec3 edge = positions[corners[i + 1]] - positions[corners[i]];
        length += glm::length(edge);
        change += glm::distance(edge, next.positions[corners[i + 1]] - next.positions[corners[i]]);
    }
    return change <= length / 2;
}

SampleBlend findSamples(std::span<const float> times, float time) {
    const float nearness = 1e-6f + 4e-7f * std::abs(time);
    const auto next = static_cast<int>(std::ranges::upper_bound(times, time + nearness) - times.begin());
    const int first = std::max(next - 1, 0);
    if (next == std::ssize(times) || time - times[first] <= nearness) {
        return {first, first};
    }
    return {first, next, (time - times[first]) / (times[next] - times[first])};
}

VertexCache::VertexCache(std::vector<float> times, Source source)
    : times_(std::move(times)), source_(std::move(source)), kept_(times_.size()) {}

Result<std::shared_ptr<const CacheSample>> VertexCache::sample(int index, int part) const {
    std::unique_lock lock(mutex_);
    std::shared_ptr<const CacheParts> parts = kept_[index].lock();
    if (!parts) {
        lock.unlock(); // Other threads may read other samples meanwhile.
        Result<CacheParts> read = guarded(toPath(source_.name), [&] {
            CacheParts own = source_.read(index);
            std::ranges::for_each(own, [index](const CacheSample& each) { checkSample(each, index); });
            return own;
        });
        lock.lock();
        if (!read) {
            failure_ = read.error().kind == Error::Kind::Cancelled ? failure_ : read.error();
            return std::unexpected(read.error());
        }
        kept_[index] = parts = std::make_shared<CacheParts>(std::move(*read));
        keepRecent(parts);
    }
    return std::shared_ptr<const CacheSample>(parts, &(*parts)[part]);
}

Result<> VertexCache::status() const {
    const std::scoped_lock lock(mutex_);
    return failure_ ? std::unexpected(*failure_) : Result<>();
}

Result<std::shared_ptr<const CacheSample>> CacheChannel::pointsAt(float clipTime) const {
    const SampleBlend blend = samplesAt(clipTime);
    RK_TRY(from, cache->sample(blend.first, part));
    if (blend.fraction == 0) {
        return from;
    }
    RK_TRY(to, cache->sample(blend.second, part));
    if (!from->blendsInto(*to)) {
        return from;
    }
    return std::make_shared<const CacheSample>(from->radii.empty() && to->radii.empty()
                                                   ? blendVertices(*from, *to, blend.fraction)
                                                   : blendParticles(*from, *to, blend.fraction));
}

} // namespace rigkiln
