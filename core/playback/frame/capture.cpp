#include "core/playback/frame/capture.h"

#include "core/playback/frame/renderer.h"

#include <ranges>

namespace rigkiln {

std::vector<VertexSample> vertexSamples(const Frame& frame) {
    if (!frame.isCrowd()) {
        return {{.vertexCount = static_cast<std::size_t>(frame.rig->vertexCount())}};
    }
    const CrowdFrame& crowd = frame.crowd();
    std::vector<VertexSample> samples;
    const auto add = [&](int instance, bool skinned) {
        const int character = crowd.crowd.instance(instance).character;
        samples.emplace_back(instance, skinned, crowd.crowdAssets->firstMeshes[character],
                             crowd.crowdAssets->characters[character]->vat->mesh->vertexCount());
    };
    const std::int64_t all = crowd.crowd.count;
    const std::int64_t count = std::min(all, std::clamp<std::int64_t>(1'000'000 / frame.rig->vertexCount(), 2, 16));
    for (std::int64_t i = 0; i < count; ++i) {
        add(i == 0 ? 0 : static_cast<int>(i * (all - 1) / (count - 1)), false);
    }
    for (const SkinnedInstance& skinned : crowd.skinned | std::views::take(2)) {
        add(skinned.index, true);
    }
    return samples;
}

std::size_t sampledVertexCount(const Frame& frame) {
    return std::ranges::fold_left(vertexSamples(frame) | std::views::transform(&VertexSample::vertexCount),
                                  std::size_t{0}, std::plus());
}

bool idsFit(const Capture& capture, const Frame& frame) {
    const std::vector<Mesh>& meshes = frame.rig->meshes;
    return std::ranges::all_of(capture.ids, [&](const PixelId& id) {
        return !id.covered() ||
               (id.mesh < std::ssize(meshes) && id.vertex >= -1 && id.vertex < meshes[id.mesh].vertexCount());
    });
}

Result<std::vector<glm::vec3>> particlesInWorld(CaptureSource& source, const Frame& frame) {
    RK_TRY(particles, source.particles(frame));
    for (glm::vec3& particle : particles) {
        particle += frame.cloth().track->cloth().origin;
    }
    return std::move(particles);
}

Result<Frame> withParticlesOf(CaptureSource& source, Frame frame) {
    if (frame.hasCloth() && frame.previous) {
        RK_TRY(before, source.particles(frame.earlier()));
        frame.previous->cloth().particles = std::make_shared<std::vector<glm::vec3>>(std::move(before));
    }
    if (frame.hasCloth()) {
        RK_TRY(now, source.particles(frame));
        frame.cloth().particles = std::make_shared<std::vector<glm::vec3>>(std::move(now));
    }
    return frame;
}

Result<std::vector<glm::vec3>> Renderer::sampledVertices(const Frame& frame) {
    std::vector<glm::vec3> vertices;
    const std::vector<VertexSample> samples = vertexSamples(frame);
    for (const bool skinned : {false, true}) {
        std::vector<int> instances;
        for (const VertexSample& sample : samples) {
            if (sample.skinned == skinned) {
                instances.push_back(sample.instance);
            }
        }
        Frame own = frame;
        own.previous.reset();
        if (own.isCrowd() && !skinned) {
            own.crowd().skinned.clear();
        }
        RK_TRY(meshes, instances.empty() ? std::vector<PosedMesh>() : poseInstances(own, instances));
        for (const PosedMesh& mesh : meshes) {
            vertices.insert(vertices.end(), mesh.positions.begin(), mesh.positions.end());
        }
    }
    return vertices;
}

} // namespace rigkiln
