#include "core/baking/sources/clip_sampler.h"

#include <algorithm>

namespace rigkiln {

namespace {

constexpr glm::vec3 ground(1, 0, 1);

/// Adds `share` of what leads from a channel's `last` value back to its `first`.
void close(const Channel& channel, std::span<const float> first, std::span<const float> last, float fraction,
           std::span<float> value) {
    if (channel.property != Property::Rotation) {
        for (int i = 0; i < channel.width; ++i) {
            value[i] += fraction * (first[i] - last[i]);
        }
        return;
    }
    const auto rotation = [](std::span<const float> q) { return glm::normalize(glm::quat(q[3], q[0], q[1], q[2])); };
    const glm::quat q =
        rotation(value) * glm::slerp(glm::quat(1, 0, 0, 0), glm::conjugate(rotation(last)) * rotation(first), fraction);
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, value.begin());
}

/// Adds a fraction of what leads from a cache's vertices at the end of `range` back to those at its start.
std::shared_ptr<const CacheSample> closedCache(const CacheChannel& channel, CacheSample vertices, TimeRange range,
                                               float fraction) {
    const auto first = channel.pointsAt(range.from);
    const auto last = channel.pointsAt(range.to);
    for (const auto stream : {&CacheSample::positions, &CacheSample::normals, &CacheSample::colours}) {
        for (std::size_t i = 0; first && last && i < (vertices.*stream).size(); ++i) {
            (vertices.*stream)[i] += fraction * (((**first).*stream)[i] - ((**last).*stream)[i]);
        }
    }
    return std::make_shared<CacheSample>(std::move(vertices));
}

} // namespace

glm::vec3 ClipSampler::groundOffset(const std::vector<glm::mat4>& world) const {
    const glm::vec3 origin = worldMatrices(*rig_, section_.clip, section_.start())[section_.root][3];
    return (glm::vec3(world[section_.root][3]) - origin) * ground;
}

glm::vec3 ClipSampler::travel(float time) const {
    return section_.root < 0 ? glm::vec3(0)
                             : groundOffset(worldMatrices(*rig_, section_.clip, section_.start() + time));
}

ChannelSampler ClipSampler::samplerAt(float time) const {
    return [this, time, fraction = section_.closing(time)](const Channel& channel, std::span<float> value) {
        channel.sample(section_.start() + time, value);
        if (fraction > 0) {
            std::vector<float> first(channel.width);
            std::vector<float> last(channel.width);
            channel.sample(section_.range.from, first);
            channel.sample(section_.range.to, last);
            close(channel, first, last, fraction, value);
        }
    };
}

std::vector<glm::mat4> ClipSampler::world(float time) const {
    std::vector<glm::mat4> world = toWorld(*rig_, localMatrices(*rig_, section_.clip, samplerAt(time)));
    if (section_.root >= 0 && (section_.inPlace || section_.closing(time) > 0)) {
        const glm::vec4 shift((section_.inPlace ? glm::vec3(0) : travel(time)) - groundOffset(world), 0);
        for (glm::mat4& matrix : world) {
            matrix[3] += shift;
        }
    }
    return world;
}

Pose ClipSampler::pose(float time, std::span<const glm::mat4> world) const {
    Pose now = skinPose(time, world);
    applyCaches(*rig_, section_.clip, section_.start() + time, world, now);
    if (const float fraction = section_.closing(time); fraction > 0 && section_.clip != restPose) {
        for (const CacheChannel& channel : rig_->clips[section_.clip].caches) {
            if (std::shared_ptr<const CacheSample>& own = now[channel.mesh].cached;
                own && !rig_->meshes[channel.mesh].isDynamic()) {
                own = closedCache(channel, *own, section_.range, fraction);
            }
        }
    }
    return now;
}

Pose ClipSampler::skinPose(float time, std::span<const glm::mat4> world) const {
    return evaluatePose(*rig_, section_.clip, samplerAt(time), world);
}

std::vector<float> ClipSampler::stepTimes() const {
    if (section_.clip == restPose) {
        return {};
    }
    std::set<float> times;
    for (const Channel& channel : rig_->clips[section_.clip].channels) {
        std::vector<float> before(channel.width);
        std::vector<float> after(channel.width);
        for (const auto [previous, key] : std::views::pairwise(channel.times)) {
            if ((channel.interpolation == Interpolation::Step || previous == key) && key > section_.start() &&
                key <= section_.range.to) {
                channel.sample(std::nextafter(key, 0.0f), before);
                channel.sample(key, after);
                if (before != after) {
                    times.insert(key - section_.start());
                }
            }
        }
    }
    return {times.begin(), times.end()};
}

std::vector<float> ClipSampler::keyTimes() const {
    if (section_.clip == restPose) {
        return {};
    }
    std::vector<float> times;
    const Channel* last = nullptr;
    for (const Channel& channel : rig_->clips[section_.clip].channels) {
        // Two keys at one time are a step too.
        const bool steps = channel.interpolation == Interpolation::Step ||
                           std::ranges::adjacent_find(channel.times) != channel.times.end();
        if (!steps && last != nullptr && last->times == channel.times && last->interpolation == channel.interpolation) {
            continue;
        }
        last = &channel;
        for (const float key : channel.times) {
            const float hair = 1e-6f * std::max(key, 1.0f); // More than the rounding of start + time.
            times.push_back(key - section_.start() + (steps ? hair : 0));
            times.push_back(key - section_.start() - (steps ? hair : 0));
        }
        if (channel.interpolation == Interpolation::Cubic) {
            // A curve may swing out between two keys that are alike. It goes furthest near one of these fractions.
            for (const auto [from, to] : std::views::pairwise(channel.times)) {
                for (const float fraction : {0.22f, 0.5f, 0.78f}) {
                    times.push_back(glm::mix(from, to, fraction) - section_.start());
                }
            }
        }
    }
    std::erase_if(times, [&](float time) { return time <= 0 || time >= section_.duration(); });
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times).begin(), times.end());
    return times;
}

int findTravellingNode(const Rig& rig, int clip, TimeRange range, float minimum) {
    std::vector<bool> carries(rig.nodes.size());
    for (const Mesh& mesh : rig.meshes) {
        for (const Joint& joint : mesh.joints) {
            carries[joint.node] = true;
        }
    }
    // A hand that ends elsewhere has not taken the character with it: a root carries most of the nodes that count.
    std::vector<int> carried(carries.begin(), carries.end());
    const auto all = std::ranges::count(carries, true);
    for (auto node = std::ssize(rig.nodes) - 1; node >= 0; --node) {
        if (const int parent = rig.nodes[node].parent; parent >= 0) {
            carried[parent] += carried[node];
        }
    }
    const std::vector<glm::mat4> first = worldMatrices(rig, clip, range.from);
    const std::vector<glm::mat4> last = worldMatrices(rig, clip, range.to);
    for (int node = 0; node < std::ssize(rig.nodes); ++node) {
        const glm::vec3 moved = glm::vec3(last[node][3] - first[node][3]) * ground;
        const bool isRoot = rig.nodes[node].parent < 0 || 3 * carried[node] > 2 * all;
        if (2 * carried[node] > all && isRoot && glm::length(moved) > minimum) {
            return node;
        }
    }
    return -1;
}

} // namespace rigkiln
