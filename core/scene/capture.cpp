#include "core/scene/capture.h"

#include "core/scene/renderer.h"

namespace rigkiln {

std::vector<int> sampledInstances(const Frame& frame) {
    const std::int64_t all = frame.crowd ? frame.crowd->crowd.count : 1;
    const std::int64_t count = std::min(all, std::clamp<std::int64_t>(1'000'000 / frame.rig->vertexCount(), 2, 16));
    std::vector<int> instances{0};
    for (std::int64_t i = 1; i < count; ++i) {
        instances.push_back(static_cast<int>(i * (all - 1) / (count - 1)));
    }
    return instances;
}

bool idsFit(const Capture& capture, const Frame& frame) {
    const std::vector<Mesh>& meshes = frame.rig->meshes;
    return std::ranges::all_of(capture.ids, [&](const PixelId& id) {
        return !id.covered() ||
               (id.mesh < std::ssize(meshes) && id.vertex >= 0 && id.vertex < meshes[id.mesh].vertexCount());
    });
}

Result<Frame> withParticlesOf(CaptureSource& source, Frame frame) {
    if (frame.cloth && frame.previous) {
        RK_TRY(before, source.particles(frame.earlier()));
        frame.previous->cloth->particles = std::make_shared<std::vector<glm::vec3>>(std::move(before));
    }
    if (frame.cloth) {
        RK_TRY(now, source.particles(frame));
        frame.cloth->particles = std::make_shared<std::vector<glm::vec3>>(std::move(now));
    }
    return frame;
}

Result<std::vector<glm::vec3>> Renderer::sampledVertices(const Frame& frame) {
    std::vector<glm::vec3> vertices;
    for (const int instance : sampledInstances(frame)) {
        RK_TRY(meshes, poseInstance(frame, instance));
        for (const PosedMesh& mesh : meshes) {
            vertices.insert(vertices.end(), mesh.positions.begin(), mesh.positions.end());
        }
    }
    return vertices;
}

} // namespace rigkiln
