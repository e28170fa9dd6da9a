// The motion is that of the VRMC_springBone 1.0 specification, at the 60 steps a second that its values are tuned for.

#include "core/assets/rig/spring_bones.h"

#include "core/assets/rig/frame_times.h"
#include "core/assets/rig/pose.h"
#include "core/assets/rig/resample.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"

namespace rigkiln {
namespace {

constexpr float springRate = 60;
constexpr float springPreRollSeconds = 2;
/// A longer clip gets longer steps, so that a wrong duration cannot take all memory.
constexpr std::int64_t maxSpringKeys = 40'000;

class SpringSimulation {
public:
    explicit SpringSimulation(const Rig& rig) : rig_(rig), world_(rig.nodes.size()) {}

    /// Takes a step of `seconds` to a pose, after moving the tails by `jump`. Returns each bone's rotation.
    std::vector<glm::quat> step(std::vector<Transform> pose, float seconds, glm::vec3 jump = glm::vec3(0)) {
        for (std::size_t node = 0; node < world_.size(); ++node) {
            updateNode(pose, node);
        }
        std::vector<glm::quat> rotations;
        for (const SpringBone& bone : rig_.springBones) {
            updateAncestors(pose, bone.node);
            const glm::mat4& joint = world_[bone.node];
            const glm::vec3 posed = transformPoint(joint, bone.tail);
            const glm::mat4 centre = bone.centre < 0 ? glm::mat4(1) : world_[bone.centre];
            if (tails_.size() == rotations.size()) {
                tails_.push_back({posed, posed, centre});
            }
            Tail& tail = tails_[rotations.size()];
            const glm::mat4 carry = bone.centre < 0 ? Transform{jump}.matrix() : centre * glm::inverse(tail.centre);
            const glm::vec3 now = isFinite(carry) ? transformPoint(carry, tail.now) : posed;
            const glm::vec3 before = isFinite(carry) ? transformPoint(carry, tail.before) : posed;
            const glm::vec3 head = joint[3];
            const glm::vec3 free = now + (now - before) * (1 - bone.drag) +
                                   (unitOr(posed - head) * bone.stiffness + bone.gravity) * seconds;
            tail = {collided(bone, head, glm::distance(head, posed), free), now, centre};

            const glm::vec3 wanted = glm::inverse(glm::mat3(joint)) * (tail.now - head);
            Transform& own = pose[bone.node];
            own.rotation = glm::normalize(
                own.rotation * turnBetween(own.scale * bone.tail, own.scale * (isFinite(wanted) ? wanted : bone.tail)));
            rotations.push_back(own.rotation);
        }
        return rotations;
    }

private:
    struct Tail {
        glm::vec3 now;
        glm::vec3 before;
        glm::mat4 centre; ///< The matrix that the bone's centre had.
    };

    void updateNode(std::span<const Transform> pose, std::size_t node) {
        const int parent = rig_.nodes[node].parent;
        world_[node] = parent < 0 ? pose[node].matrix() : world_[parent] * pose[node].matrix();
    }

    void updateAncestors(std::span<const Transform> pose, int node) {
        chain_.clear();
        for (; node >= 0; node = rig_.nodes[node].parent) {
            chain_.push_back(node);
        }
        std::ranges::for_each(std::views::reverse(chain_), [&](int own) { updateNode(pose, own); });
    }

    /// Puts a tail at the bone's length from its head, and out of each collider in turn.
    [[nodiscard]] glm::vec3 collided(const SpringBone& bone, glm::vec3 head, float length, glm::vec3 tail) const {
        tail = head + unitOr(tail - head) * length;
        for (const SpringCollider& collider : bone.colliders) {
            const glm::vec3 from = transformPoint(world_[collider.node], collider.from);
            const glm::vec3 to = transformPoint(world_[collider.node], collider.to);
            const glm::vec3 nearest = glm::mix(from, to, nearestAlong(tail, from, to));
            if (const float reach = collider.radius + bone.radius; glm::distance(tail, nearest) < reach) {
                tail = head + unitOr(nearest + unitOr(tail - nearest) * reach - head) * length;
            }
        }
        return tail;
    }

    const Rig& rig_;
    std::vector<glm::mat4> world_;
    std::vector<Tail> tails_;
    std::vector<int> chain_;
};

/// How far the spring bones' heads travel in a clip, if it ends in the pose that it starts with.
std::optional<glm::vec3> travelOfLoop(const Rig& rig, int clip) {
    const std::vector<glm::mat4> first = worldMatrices(rig, clip, 0);
    const std::vector<glm::mat4> last = worldMatrices(rig, clip, rig.clips[clip].duration);
    const int reference = rig.springBones[0].node;
    const glm::vec3 travel = glm::vec3(last[reference][3] - first[reference][3]) * glm::vec3(1, 0, 1);
    const auto returns = [&](const SpringBone& bone) {
        constexpr float tolerance = 0.02f; // In metres.
        return glm::distance(transformPoint(first[bone.node], bone.tail) + travel,
                             transformPoint(last[bone.node], bone.tail)) < tolerance;
    };
    return rig.clips[clip].duration > 0 && std::ranges::all_of(rig.springBones, returns) ? std::optional(travel)
                                                                                         : std::nullopt;
}

std::vector<Channel> swingOver(const Rig& rig, int index) {
    const Clip& clip = rig.clips[index];
    const auto count = static_cast<int>(std::min(frameCountFor(clip.duration, springRate), maxSpringKeys));
    const float seconds = std::max(frameTime(1, count, clip.duration), 0.5f / springRate);
    const std::optional<glm::vec3> travel = travelOfLoop(rig, index);
    SpringSimulation simulation(rig);
    std::vector<std::vector<glm::quat>> lap(count);
    const auto playLap = [&](glm::vec3 jump) {
        lap[0] = lap.back();
        for (int key = 1; key < count; ++key) {
            lap[key] = simulation.step(localTransforms(rig, clip, frameTime(key, count, clip.duration)), seconds,
                                       key == 1 ? jump : glm::vec3(0));
        }
    };
    const auto preRollSteps = static_cast<int>(springPreRollSeconds * springRate);
    for (int step = 0; step < preRollSteps; ++step) {
        lap.back() = simulation.step(localTransforms(rig, clip, 0), seconds);
    }
    playLap(glm::vec3(0));
    for (int played = count - 1; travel && played < preRollSteps; played += count - 1) {
        playLap(-*travel);
    }
    // A loop's last quarter is blended into the lap before, which ended where this one starts.
    const std::vector<std::vector<glm::quat>> earlier = lap;
    if (travel) {
        playLap(-*travel);
    }
    std::vector<Channel> channels;
    for (std::size_t bone = 0; bone < rig.springBones.size(); ++bone) {
        Channel& channel =
            channels.emplace_back(rig.springBones[bone].node, Property::Rotation, Interpolation::Linear, 4);
        for (int key = 0; key < count; ++key) {
            const float back = glm::smoothstep(0.75f, 1.0f, frameTime(key, count, 1));
            channel.addKey(frameTime(key, count, clip.duration),
                           {.rotation = glm::slerp(lap[key][bone], earlier[key][bone], back)});
        }
    }
    return channels;
}

} // namespace

Result<> swingSpringBones(Rig& rig, const Progress& progress) {
    std::vector<std::vector<Channel>> swung(rig.springBones.empty() ? 0 : rig.clips.size());
    Tally tally(partOf(progress, 0, 0), 1);
    RK_CHECK(parallelTry(swung.size(), [&](std::size_t clip) {
        swung[clip] = swingOver(rig, static_cast<int>(clip));
        return tally.add(0);
    }));
    for (auto [clip, channels] : std::views::zip(rig.clips, swung)) {
        std::erase_if(clip.channels, [&](const Channel& channel) {
            return channel.property == Property::Rotation &&
                   std::ranges::contains(rig.springBones, channel.target, &SpringBone::node);
        });
        clip.channels.append_range(std::views::as_rvalue(channels));
    }
    return {};
}

} // namespace rigkiln
