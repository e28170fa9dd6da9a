#include "core/assets/rig/skinning.h"

#include "core/base/maths.h"

#include <algorithm>

namespace rigkiln {

Result<Mesh> toPointSkin(Mesh mesh) {
    if (mesh.dualWeight > 0) {
        return fail("mesh \"{}\" uses dual quaternion skinning, which point skin cannot express; make it linear first",
                    mesh.name);
    }
    if (mesh.isPointSkinned()) {
        return mesh;
    }
    std::vector<glm::vec3> points;
    for (int i = 0; i < mesh.vertexCount(); ++i) {
        const std::span<const Influence> influences = mesh.influences.of(i);
        for (const Influence& influence : influences) {
            points.push_back(transformPoint(mesh.joints[influence.joint].inverseBind, mesh.positions[i]));
        }
        const glm::mat3 toFirst(mesh.joints[influences[0].joint].inverseBind);
        mesh.normals[i] = (scalesUnevenly(toFirst) ? normalMatrix(toFirst) : toFirst) * mesh.normals[i];
        if (!mesh.tangents.empty()) {
            mesh.tangents[i] = {toFirst * glm::vec3(mesh.tangents[i]), mesh.tangents[i].w};
        }
    }
    mesh.points = std::move(points);
    return mesh;
}

Result<> validatePointSkin(const Mesh& mesh) {
    const PerVertex<Influence>& influences = mesh.influences;
    if (mesh.normals.size() != mesh.positions.size() || influences.first.size() != mesh.positions.size() + 1 ||
        influences.first.back() != influences.items.size() || mesh.points.size() != influences.items.size()) {
        return fail("mesh \"{}\": its {} vertices have {} normals, {} lists of weights, {} weights and {} points",
                    mesh.name, mesh.positions.size(), mesh.normals.size(), std::ssize(influences.first) - 1,
                    influences.items.size(), mesh.points.size());
    }
    if (std::ranges::adjacent_find(influences.first, std::greater_equal()) != influences.first.end()) {
        return fail("mesh \"{}\": a vertex has no weight", mesh.name);
    }
    for (std::size_t i = 0; i < mesh.points.size(); ++i) {
        const auto [joint, weight] = influences.items[i];
        if (joint >= mesh.joints.size()) {
            return fail("mesh \"{}\": weight {} uses joint {}, but there are only {}", mesh.name, i, joint,
                        mesh.joints.size());
        }
        if (weight < 0 || !isFinite(glm::vec4(mesh.points[i], weight))) {
            return fail(
                "mesh \"{}\": weight {} is {}; weights must not be negative, and they and their points must be finite",
                mesh.name, i, weight);
        }
    }
    return {};
}

Result<> validate(const Rig& rig, const Pose& pose) {
    if (pose.size() != rig.meshes.size()) {
        return fail("the pose is for {} meshes, and the rig has {}", pose.size(), rig.meshes.size());
    }
    for (std::size_t i = 0; i < pose.size(); ++i) {
        const Mesh& mesh = rig.meshes[i];
        if (!pose[i].cacheFailure.empty()) {
            return fail("{}", pose[i].cacheFailure);
        }
        if (pose[i].joints.size() != mesh.paletteSize() || pose[i].morphWeights.size() != mesh.morphTargets.size() ||
            pose[i].duals.size() != (mesh.dualWeight > 0 ? mesh.joints.size() : 0)) {
            return fail("the pose has {} joints and {} morph weights, and mesh \"{}\" needs {} and {}",
                        pose[i].joints.size(), pose[i].morphWeights.size(), mesh.name, mesh.paletteSize(),
                        mesh.morphTargets.size());
        }
    }
    return {};
}

} // namespace rigkiln
