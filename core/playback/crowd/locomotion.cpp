#include "core/playback/crowd/locomotion.h"

#include "core/playback/crowd/turns.h"

namespace rigkiln {

namespace {

constexpr int gaitIntervals = 48;
constexpr std::size_t maxProbes = 1000; ///< The most vertices that are followed through a clip.

struct Probe {
    const Mesh* mesh;
    int vertex;
};

std::vector<Probe> thinned(std::span<const Probe> all, std::size_t maximum) {
    std::vector<Probe> kept(std::min(all.size(), maximum));
    for (std::size_t i = 0; i < kept.size(); ++i) {
        kept[i] = all[i * all.size() / kept.size()];
    }
    return kept;
}

std::vector<glm::vec3> probesAt(const Vat& vat, const VatClip& clip, std::span<const Probe> probes, float phase) {
    const FrameBlend blend = clip.framesAt(phase);
    std::vector<glm::vec3> positions(probes.size());
    std::ranges::transform(probes, positions.begin(),
                           [&](const Probe& probe) { return vat.play(*probe.mesh, probe.vertex, blend).position; });
    return positions;
}

/// The value that a fraction of the values lie below.
float quantile(std::vector<float> values, float fraction) {
    const auto place = values.begin() + std::lround(fraction * static_cast<float>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

glm::vec2 medianOf(std::span<const glm::vec2> vectors) {
    const auto along = [&](int axis) {
        return quantile({std::from_range, vectors | std::views::transform([axis](glm::vec2 v) { return v[axis]; })},
                        0.5f);
    };
    return {along(0), along(1)};
}

/// The velocity of the lowest vertices in each interval of a clip in which they are on the ground, for each loop.
std::vector<glm::vec2> plantedVelocities(const Vat& vat, const VatClip& clip, std::span<const Probe> feet,
                                         float height) {
    std::vector<float> lowests;
    std::vector<glm::vec2> velocities;
    std::vector<glm::vec3> before = probesAt(vat, clip, feet, 0);
    for (int interval = 1; interval <= gaitIntervals; ++interval) {
        std::vector<glm::vec3> after = probesAt(vat, clip, feet, static_cast<float>(interval) / gaitIntervals);
        std::vector<float> heights(feet.size());
        std::ranges::transform(before, after, heights.begin(),
                               [](glm::vec3 a, glm::vec3 b) { return std::max(a.y, b.y); });
        lowests.push_back(std::ranges::min(heights));
        std::vector<glm::vec2> sole;
        for (std::size_t i = 0; i < feet.size(); ++i) {
            if (heights[i] <= lowests.back() + 0.004f * height) {
                sole.push_back(fromAbove(after[i] - before[i]) * float{gaitIntervals});
            }
        }
        velocities.push_back(medianOf(sole));
        before = std::move(after);
    }
    // A toe may dip under the ground, so that is not the very lowest point. A runner is in the air for a while.
    const float ground = quantile(lowests, 0.2f);
    std::vector<glm::vec2> planted;
    for (std::size_t i = 0; i < lowests.size(); ++i) {
        if (lowests[i] <= ground + 0.015f * height) {
            planted.push_back(velocities[i]);
        }
    }
    return planted;
}

glm::vec2 groundVelocity(const Vat& vat, const VatClip& clip, std::span<const Probe> all, glm::vec2 travel) {
    const std::vector<Probe> some = thinned(all, 20 * maxProbes);
    const std::vector<glm::vec3> first = probesAt(vat, clip, some, 0);
    const Box box = boundsOf(first);
    const float height = box.size().y;
    std::vector<Probe> feet;
    for (std::size_t i = 0; i < some.size(); ++i) {
        if (first[i].y <= box.min.y + 0.3f * height) {
            feet.push_back(some[i]);
        }
    }
    if (feet.empty() || !(height > 0)) {
        return glm::vec2(0);
    }
    const std::vector<glm::vec2> planted = plantedVelocities(vat, clip, thinned(feet, maxProbes), height);
    const glm::vec2 typical = medianOf(planted);
    const glm::vec2 stride = travel - typical;
    const auto agreeing = std::ranges::count_if(
        planted, [&](glm::vec2 own) { return glm::distance(own, typical) < 0.7f * glm::length(stride); });
    // The feet of a dance or a fall go this way and that, or next to nowhere.
    if (2 * agreeing <= std::ssize(planted) || glm::length(stride) < 0.08f * height) {
        return glm::vec2(0);
    }
    // Within a degree or two of an axis, the rest is the noise of rolling feet.
    const glm::bvec2 isNoise = glm::lessThan(glm::abs(stride), glm::vec2(0.03f * glm::length(stride)));
    return glm::mix(stride, glm::vec2(0), isNoise) / clip.duration;
}

} // namespace

Locomotion findLocomotion(const Vat& vat, std::span<const int> clips) {
    std::vector<Probe> all;
    for (const Mesh& mesh : vat.mesh->meshes) {
        for (int vertex = 0; vertex < mesh.vertexCount() && !mesh.indices.empty(); ++vertex) {
            all.push_back({&mesh, vertex});
        }
    }
    Locomotion found;
    if (all.empty()) {
        return found;
    }
    const std::vector<Probe> body = thinned(all, maxProbes);
    const VatClip& move = vat.descriptor.clips[clips[0]];
    if (move.duration > 0 && !vat.descriptor.contents.isDynamic()) {
        const std::vector<glm::vec3> start = probesAt(vat, move, body, 0);
        std::vector<glm::vec2> moved(body.size());
        std::ranges::transform(probesAt(vat, move, body, 1), start, moved.begin(),
                               [](glm::vec3 to, glm::vec3 from) { return fromAbove(to - from); });
        const glm::vec2 travel = medianOf(moved);
        found.travel = glm::length(travel) > 0.02f * boundsOf(start).longestSide() ? travel : glm::vec2(0);
        found.velocity = groundVelocity(vat, move, all, found.travel);
    }
    constexpr int poses = 8;
    for (const int clip : clips) {
        std::vector<float> distances;
        for (int pose = 0; pose < poses; ++pose) {
            const float phase = static_cast<float>(pose) / poses;
            for (const glm::vec3 point : probesAt(vat, vat.descriptor.clips[clip], body, phase)) {
                distances.push_back(glm::length(fromAbove(point) - found.travel * (clip == clips[0] ? phase : 0)));
            }
        }
        found.radius = std::max(found.radius, quantile(std::move(distances), 0.9f));
    }
    return found;
}

} // namespace rigkiln
