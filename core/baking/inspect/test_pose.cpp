#include "core/baking/inspect/test_pose.h"

#include "core/base/maths.h"
#include "core/base/text.h"

#include <ranges>
#include <set>

namespace rigkiln {

void TestPose::turn(const std::string& node, int axis, float radians) {
    const glm::quat turned = glm::quat(glm::radians(turns[node])) * glm::angleAxis(radians, glm::mat3(1)[axis]);
    turns[node] = glm::degrees(glm::eulerAngles(turned));
}

std::vector<MorphTarget> morphsOf(const Rig& rig) {
    std::vector<MorphTarget> all;
    std::set<std::string> seen;
    for (const Mesh& mesh : rig.meshes) {
        for (const auto& [name, target] :
             std::views::zip(uniqueLabels(namesOf(mesh.morphTargets), "morph"), mesh.morphTargets)) {
            if (seen.insert(name).second) {
                all.push_back({name, target.restWeight});
            }
        }
    }
    return all;
}

Result<Poser> Poser::of(const Rig& rig, const TestPose& test) {
    Poser poser;
    poser.rig_ = &rig;
    poser.morphs_ = test.morphs;
    for (const auto& [name, degrees] : test.turns) {
        RK_TRY(node, findName(rig.nodeLabels(), name, "joint"));
        if (!isFinite(degrees)) {
            return fail("the turn of \"{}\" is not a finite number", name);
        }
        poser.turns_[node] = glm::quat(glm::radians(degrees));
    }
    for (const auto& [name, weight] : test.morphs) {
        RK_CHECK(findName(namesOf(morphsOf(rig)), name, "morph"));
        RK_CHECK(std::abs(weight) <= 100
                     ? Result<>()
                     : fail("the weight of morph \"{}\" is {}; it must be from -100 to 100", name, weight));
    }
    return poser;
}

std::vector<glm::mat4> Poser::world(int clip, float time) const {
    std::vector<glm::mat4> world = localMatrices(*rig_, clip, samplerAt(time));
    for (const auto& [node, turn] : turns_) {
        // The turn goes before the node's scale, so that an uneven scale does not shear it.
        const glm::mat3 rotation = glm::mat3_cast(decompose(world[node]).rotation);
        const glm::vec4 place = world[node][3];
        world[node] = rotation * glm::mat3_cast(turn) * glm::transpose(rotation) * glm::mat3(world[node]);
        world[node][3] = place;
    }
    return toWorld(*rig_, std::move(world));
}

Pose Poser::pose(int clip, float time, std::span<const glm::mat4> world) const {
    Pose pose = evaluatePose(*rig_, clip, samplerAt(time), world);
    applyCaches(*rig_, clip, time, world, pose);
    for (std::size_t mesh = 0; mesh < pose.size() && !morphs_.empty(); ++mesh) {
        const std::vector<std::string> names = uniqueLabels(namesOf(rig_->meshes[mesh].morphTargets), "morph");
        for (std::size_t target = 0; target < names.size(); ++target) {
            if (const auto set = morphs_.find(names[target]); set != morphs_.end()) {
                pose[mesh].morphWeights[target] = set->second;
            }
        }
    }
    return pose;
}

} // namespace rigkiln
