#include "core/assets/formats/gltf/spring_bones.h"

#include "core/assets/rig/pose.h"
#include "core/base/maths.h"
#include "core/base/reject.h"

#include <map>

namespace rigkiln::gltf {
namespace {

constexpr std::size_t maxSpringColliders = 1024;

class SpringReader {
public:
    SpringReader(std::span<const int> nodes, const Rig& rig)
        : nodes_(nodes), rig_(rig), world_(worldMatrices(rig, restPose, 0)) {}

    void readVersion1(const Json& root) {
        const std::vector<Json> colliders = root["colliders"].items();
        for (const Json& group : root["colliderGroups"].items()) {
            std::vector<SpringCollider>& own = groups_.emplace_back();
            for (const Json& index : group["colliders"].items()) {
                const Json& collider = colliders[index.index(colliders.size())];
                const Json shape = collider["shape"][collider["shape"]["capsule"].present() ? "capsule" : "sphere"];
                const glm::vec3 offset = shape["offset"].vec3Or(glm::vec3(0));
                const glm::vec3 tail =
                    collider["shape"]["capsule"].present() ? shape["tail"].vec3Or(glm::vec3(0)) : offset;
                own.push_back({nodeOf(collider["node"]), offset, tail, shape["radius"].numberOr(0)});
            }
        }
        for (const Json& spring : root["springs"].items()) {
            const std::vector<Json> joints = spring["joints"].items();
            for (const auto& [joint, next] : std::views::pairwise(joints)) {
                SpringBone bone = settingsOf(spring, joint);
                bone.stiffness = joint["stiffness"].numberOr(1);
                bone.gravity = joint["gravityDir"].vec3Or({0, -1, 0}) * joint["gravityPower"].numberOr(0);
                add(std::move(bone), nodeOf(joint["node"]), world_[nodeOf(next["node"])][3]);
            }
        }
    }

    /// A group names the roots of its bones, and every node under those swings.
    void readVersion0(const Json& root) {
        for (const Json& group : root["colliderGroups"].items()) {
            std::vector<SpringCollider>& own = groups_.emplace_back();
            for (const Json& sphere : group["colliders"].items()) {
                // The offsets are in Unity's axes, where z is reversed.
                const glm::vec3 offset = namedVector(sphere["offset"], 0) * glm::vec3(1, 1, -1);
                own.push_back({nodeOf(group["node"]), offset, offset, sphere["radius"].numberOr(0)});
            }
        }
        std::vector<SpringBone> settings;
        std::vector<int> groupOf(rig_.nodes.size(), -1);
        for (const Json& group : root["boneGroups"].items()) {
            std::ranges::for_each(group["bones"].items(), [&](const Json& bone) {
                if (bone.integer(-1) >= 0) { // Exporters write -1 for a bone that was left empty.
                    groupOf[nodeOf(bone)] = static_cast<int>(settings.size());
                }
            });
            SpringBone& bone = settings.emplace_back(settingsOf(group, group));
            bone.stiffness = group["stiffiness"].numberOr(1); // The format spells it so.
            bone.gravity = namedVector(group["gravityDir"], -1) * group["gravityPower"].numberOr(0);
        }
        std::vector<int> firstChild(rig_.nodes.size(), -1);
        for (int node = static_cast<int>(rig_.nodes.size()) - 1; node >= 0; --node) {
            if (rig_.nodes[node].parent >= 0) {
                firstChild[rig_.nodes[node].parent] = node;
            }
        }
        for (int node = 0; node < std::ssize(rig_.nodes); ++node) {
            const int parent = rig_.nodes[node].parent;
            groupOf[node] = groupOf[node] < 0 && parent >= 0 ? groupOf[parent] : groupOf[node];
            if (groupOf[node] >= 0) {
                constexpr float lengthOfTip = 0.07f; // In metres.
                const glm::vec3 head = world_[node][3];
                const glm::vec3 onward = unitOr(head - glm::vec3(world_[std::max(parent, 0)][3]));
                add(settings[groupOf[node]], node,
                    firstChild[node] >= 0 ? glm::vec3(world_[firstChild[node]][3]) : head + lengthOfTip * onward);
            }
        }
    }

    [[nodiscard]] std::vector<SpringBone> bones() const { return {std::from_range, std::views::values(bones_)}; }

private:
    [[nodiscard]] int nodeOf(const Json& index) const { return nodes_[index.index(nodes_.size())]; }

    [[nodiscard]] static glm::vec3 namedVector(const Json& vector, float y) {
        return {vector["x"].numberOr(0), vector["y"].numberOr(y), vector["z"].numberOr(0)};
    }

    /// What both versions spell alike.
    [[nodiscard]] SpringBone settingsOf(const Json& spring, const Json& joint) const {
        SpringBone bone{.drag = glm::clamp(joint["dragForce"].numberOr(0.5f), 0.0f, 1.0f),
                        .radius = joint["hitRadius"].numberOr(0),
                        .centre = spring["center"].integerOr(-1, -1) < 0 ? -1 : nodeOf(spring["center"])};
        for (const Json& group : spring["colliderGroups"].items()) {
            if (group.integer(-1) >= 0) {
                bone.colliders.append_range(groups_[group.index(groups_.size())]);
            }
            if (bone.colliders.size() > maxSpringColliders) {
                reject("{} has more than {} colliders", spring.place(), maxSpringColliders);
            }
        }
        return bone;
    }

    /// `tail` is in the world at rest. A bone of no length has nothing to swing.
    void add(SpringBone bone, int node, glm::vec3 tail) {
        bone.node = node;
        bone.tail = transformPoint(glm::inverse(world_[node]), tail);
        if (isFinite(bone.tail) && glm::length(bone.tail) > 1e-7f) {
            bones_[node] = std::move(bone);
        }
    }

    std::span<const int> nodes_;
    const Rig& rig_;
    std::vector<glm::mat4> world_;
    std::vector<std::vector<SpringCollider>> groups_;
    std::map<int, SpringBone> bones_; ///< By node, which puts parents first.
};

} // namespace

void readSpringBones(Document& document, std::span<const int> nodes, Rig& rig) {
    const Json current = document.root()["extensions"]["VRMC_springBone"];
    const Json old = document.root()["extensions"]["VRM"]["secondaryAnimation"];
    if (current.present() || old.present()) {
        SpringReader reader(nodes, rig);
        current.present() ? reader.readVersion1(current) : reader.readVersion0(old);
        rig.springBones = reader.bones();
    }
}

} // namespace rigkiln::gltf
