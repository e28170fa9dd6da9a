#include "core/playback/frame/posing.h"

#include "core/base/maths.h"

namespace rigkiln {

std::vector<glm::vec3> particlesOnCpu(const Frame& frame) {
    if (!frame.hasCloth()) {
        return {};
    }
    return frame.cloth().particles ? *frame.cloth().particles : frame.cloth().track->particlesAt(frame.cloth().time);
}

std::vector<PosedMesh> poseOnCpu(const Frame& frame, int index) {
    if (!frame.isCrowd()) {
        std::vector<PosedMesh> posed = deformRig(*frame.rig, frame.character().pose);
        if (frame.hasCloth()) {
            frame.cloth().track->cloth().applyCloth(particlesOnCpu(frame), posed);
        }
        return posed;
    }
    const Instance instance = frame.crowd().crowd.instance(index);
    const CrowdCharacter& character = *frame.crowd().crowdAssets->characters[instance.character];
    const SkinnedInstance* skinned = frame.crowd().poseOf(index);
    std::vector<PosedMesh> meshes =
        skinned != nullptr ? deformRig(*character.rig, *skinned->pose) : playBake(character, instance);
    for (PosedMesh& mesh : meshes) {
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            mesh.positions[i] = instance.place(mesh.positions[i]);
            mesh.normals[i] = instance.turn(mesh.normals[i]);
        }
    }
    return meshes;
}

std::vector<PosedMesh> playBake(const CrowdCharacter& character, const Instance& instance) {
    const Vat& vat = *character.vat;
    const auto blendOf = [&](const Playhead& at) { return character.clip(at.clip).framesAt(at.phase); };
    const std::array blends{blendOf(instance.clips[0]), blendOf(instance.clips[1])};
    std::vector<PosedMesh> meshes;
    for (const Mesh& mesh : vat.mesh->meshes) {
        PosedMesh& posed = meshes.emplace_back();
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            const PosedVertex first = vat.play(mesh, i, blends[0]);
            const PosedVertex second = instance.blend > 0 ? vat.play(mesh, i, blends[1]) : first;
            posed.positions.push_back(glm::mix(first.position, second.position, instance.blend));
            posed.normals.push_back(unitOr(glm::mix(first.normal, second.normal, instance.blend)));
        }
    }
    return meshes;
}

} // namespace rigkiln
