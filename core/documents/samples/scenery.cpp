#include "core/documents/samples/scenery.h"

#include "core/base/box.h"
#include "core/base/maths.h"

namespace rigkiln {
namespace {

Rig asScenery(Mesh mesh, glm::vec3 colour) {
    mesh.normals = smoothNormals(mesh.positions, mesh.indices);
    bindRigidly(mesh);
    const std::string name = mesh.name;
    return {.nodes = {{.name = name}},
            .meshes = {std::move(mesh)},
            .materials = {{.name = name, .baseColour = {colour, 1}, .roughness = 0.9f}}};
}

void addSolidBlock(Mesh& mesh, const Box& box) {
    for (const glm::ivec4 face :
         {glm::ivec4(4, 6, 2, 0), {1, 3, 7, 5}, {0, 1, 5, 4}, {6, 7, 3, 2}, {2, 3, 1, 0}, {4, 5, 7, 6}}) {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (int k = 0; k < 4; ++k) {
            mesh.positions.push_back(box.corner(face[k]));
        }
        mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
}

} // namespace

Rig makeStands() {
    constexpr int steps = 14;
    constexpr float tread = 1.1f;
    constexpr float rise = 0.55f;
    Mesh mesh{.name = "stands"};
    for (int step = 0; step < steps; ++step) {
        const auto at = static_cast<float>(step);
        addSolidBlock(mesh, {{-24, 0, -tread * (at + 1)}, {24, rise * (at + 1), -tread * at}});
    }
    addSolidBlock(mesh, {{-24, 0, -tread * steps - 0.2f}, {24, rise * steps + 1.2f, -tread * steps}});
    return asScenery(std::move(mesh), {0.36f, 0.35f, 0.33f});
}

Rig makeHills() {
    constexpr std::uint32_t nodes = 97;
    Mesh mesh{.name = "hills"};
    for (std::uint32_t i = 0; i < nodes * nodes; ++i) {
        const glm::uvec2 node(i % nodes, i / nodes);
        const glm::vec2 way = glm::vec2(node) / float{nodes - 1};
        const glm::vec2 at = 120.0f * (way - 0.5f);
        const float rolling = 5 + 3 * std::sin(at.x / 9 + 1) * std::cos(at.y / 12) + std::sin((at.x + 2 * at.y) / 11);
        mesh.positions.emplace_back(at.x, rolling * std::sin(pi * way.x) * std::sin(pi * way.y), at.y);
        if (node.x + 1 < nodes && node.y + 1 < nodes) {
            mesh.indices.insert(mesh.indices.end(), {i, i + nodes, i + 1, i + 1, i + nodes, i + nodes + 1});
        }
    }
    return asScenery(std::move(mesh), {0.11f, 0.17f, 0.06f});
}

} // namespace rigkiln
