#include "core/playback/frame/heat.h"

#include <algorithm>

namespace rigkiln {

glm::vec3 heatColour(float value) {
    constexpr std::array<glm::vec3, 5> stops{{{0.02f, 0.04f, 0.35f},
                                              {0.01f, 0.42f, 0.6f},
                                              {0.06f, 0.6f, 0.05f},
                                              {0.85f, 0.68f, 0.01f},
                                              {0.85f, 0.02f, 0.01f}}};
    const float at = value > 0 ? std::min(value, 1.0f) * 4 : 0;
    const int below = std::min(static_cast<int>(at), 3);
    return glm::mix(stops[below], stops[below + 1], at - static_cast<float>(below));
}

VertexColours weightHeat(const Rig& rig, int node) {
    VertexColours colours;
    for (const Mesh& mesh : rig.meshes) {
        std::vector<glm::vec3>& own = colours.emplace_back(mesh.positions.size());
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            float weight = 0;
            for (const Influence& influence : mesh.influences.of(i)) {
                weight += mesh.joints[influence.joint].node == node ? influence.weight : 0;
            }
            own[i] = heatColour(weight);
        }
    }
    return colours;
}

VertexColours distanceHeat(std::span<const PosedMesh> a, std::span<const PosedMesh> b, float redAt) {
    VertexColours colours;
    for (std::size_t mesh = 0; mesh < a.size(); ++mesh) {
        std::ranges::transform(a[mesh].positions, b[mesh].positions,
                               colours.emplace_back(a[mesh].positions.size()).begin(),
                               [&](glm::vec3 p, glm::vec3 q) { return heatColour(glm::distance(p, q) / redAt); });
    }
    return colours;
}

std::string firstWeightedJoint(const Rig& rig) {
    auto first = static_cast<int>(rig.nodes.size());
    for (const Mesh& mesh : rig.meshes) {
        if (mesh.rigid) {
            continue;
        }
        for (const Influence& influence : mesh.influences.items) {
            first = influence.weight > 0 ? std::min(first, mesh.joints[influence.joint].node) : first;
        }
    }
    return first < std::ssize(rig.nodes) ? rig.nodeLabels()[first] : "";
}

VertexColours influenceHeat(const Rig& rig) {
    VertexColours colours;
    for (const Mesh& mesh : rig.meshes) {
        std::ranges::generate(colours.emplace_back(mesh.positions.size()), [&, vertex = 0]() mutable {
            return heatColour(static_cast<float>(mesh.influences.of(vertex++).size() - 1) / 4);
        });
    }
    return colours;
}

VertexColours normalColours(std::span<const PosedMesh> meshes) {
    VertexColours colours;
    for (const PosedMesh& mesh : meshes) {
        // The values are squared, since colours are linear.
        std::ranges::transform(mesh.normals, colours.emplace_back(mesh.normals.size()).begin(),
                               [](glm::vec3 n) { return (n + 1.0f) * (n + 1.0f) / 4.0f; });
    }
    return colours;
}

} // namespace rigkiln
