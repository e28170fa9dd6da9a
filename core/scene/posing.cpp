#include "core/scene/posing.h"

#include "core/base/maths.h"

namespace rigkiln {

std::vector<glm::vec3> particlesOnCpu(const Frame& frame) {
    if (!frame.cloth) {
        return {};
    }
    return frame.cloth->particles ? *frame.cloth->particles : frame.cloth->track->particlesAt(frame.cloth->time);
}

std::vector<PosedMesh> poseOnCpu(const Frame& frame, int index) {
    if (!frame.crowd) {
        std::vector<PosedMesh> posed = deformRig(*frame.rig, frame.pose);
        if (frame.cloth) {
            frame.cloth->track->cloth().dress(particlesOnCpu(frame), posed);
        }
        return posed;
    }
    const Instance instance = frame.crowd->crowd.instance(index);
    const Performer& performer = *frame.crowd->cast->performers[instance.character];
    const SkinnedInstance* skinned = frame.crowd->poseOf(index);
    std::vector<PosedMesh> meshes =
        skinned != nullptr ? deformRig(*performer.rig, skinned->pose) : playBake(performer, instance);
    for (PosedMesh& mesh : meshes) {
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            mesh.positions[i] = instance.place(mesh.positions[i]);
            mesh.normals[i] = instance.turn(mesh.normals[i]);
        }
    }
    return meshes;
}

std::vector<PosedMesh> playBake(const Performer& performer, const Instance& instance) {
    const Vat& vat = *performer.vat;
    const auto deltaIn = [&](const Playhead& at, const QByteArray& stream, glm::ivec2 texel) {
        const FrameRange frames = performer.clip(at.clip).frames;
        const FrameBlend blend = blendAt(at.phase, frames.count);
        return glm::mix(vat.delta(stream, frames.first + blend.first, texel),
                        vat.delta(stream, frames.first + blend.second, texel), blend.share);
    };
    std::vector<PosedMesh> meshes;
    for (const Mesh& mesh : vat.mesh->meshes) {
        PosedMesh& posed = meshes.emplace_back();
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            const glm::ivec2 texel = vat.shape.layout.texelAt(mesh.secondUvs[i]);
            const auto delta = [&](const QByteArray& stream) {
                return glm::mix(deltaIn(instance.clips[0], stream, texel), deltaIn(instance.clips[1], stream, texel),
                                instance.blend);
            };
            posed.positions.push_back(mesh.positions[i] + delta(vat.positions));
            posed.normals.push_back(unitOr(mesh.normals[i] + delta(vat.normals)));
        }
    }
    return meshes;
}

} // namespace rigkiln
