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
    const Vat& vat = *frame.crowd->vat;
    const FrameRange frames = vat.shape.clips[frame.crowd->clip].frames;
    const Instance instance = frame.crowd->crowd.instance(index);
    const FrameBlend blend = blendAt(instance.phase, frames.count);
    std::vector<PosedMesh> meshes;
    for (const Mesh& mesh : frame.rig->meshes) {
        PosedMesh& posed = meshes.emplace_back();
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            const glm::ivec2 texel = vat.shape.layout.texelAt(mesh.secondUvs[i]);
            const auto delta = [&](const QByteArray& stream) {
                return glm::mix(vat.delta(stream, frames.first + blend.first, texel),
                                vat.delta(stream, frames.first + blend.second, texel), blend.share);
            };
            posed.positions.push_back(mesh.positions[i] + delta(vat.positions) + instance.position);
            posed.normals.push_back(unitOr(mesh.normals[i] + delta(vat.normals)));
        }
    }
    return meshes;
}

} // namespace rigkiln
