#include "core/assets/formats/orientation.h"

namespace rigkiln {

glm::quat uprighting(UpAxis up) {
    const float half = std::sqrt(0.5f);
    return std::array{glm::quat(half, 0, 0, half), glm::quat(1, 0, 0, 0),
                      glm::quat(half, -half, 0, 0)}[static_cast<int>(up)];
}

void reorient(Rig& rig, const Orientation& wanted) {
    const float unit = wanted.unit.transform(metresIn).value_or(rig.fileUnit);
    const UpAxis up = wanted.up.value_or(rig.fileUp);
    if (unit == rig.fileUnit && up == rig.fileUp) {
        return;
    }
    for (Node& node : rig.nodes) {
        ++node.parent;
    }
    rig.nodes.insert(rig.nodes.begin(), {"(unit and axis)",
                                         -1,
                                         {.rotation = uprighting(up) * glm::conjugate(uprighting(rig.fileUp)),
                                          .scale = glm::vec3(unit / rig.fileUnit)}});
    for (Mesh& mesh : rig.meshes) {
        ++mesh.node;
        for (Joint& joint : mesh.joints) {
            ++joint.node;
        }
    }
    for (SpringBone& bone : rig.springBones) {
        ++bone.node;
        bone.centre += bone.centre < 0 ? 0 : 1;
        std::ranges::for_each(bone.colliders, [](SpringCollider& collider) { ++collider.node; });
    }
    for (RotationConstraint& constraint : rig.constraints) {
        ++constraint.node;
        ++constraint.source;
    }
    for (Clip& clip : rig.clips) {
        for (Channel& channel : clip.channels) {
            channel.target += channel.property == Property::MorphWeights ? 0 : 1;
        }
    }
    for (Finding& finding : rig.findings) {
        finding.location.node += finding.location.node < 0 ? 0 : 1;
    }
}

} // namespace rigkiln
