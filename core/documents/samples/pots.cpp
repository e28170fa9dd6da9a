#include "core/documents/samples/pots.h"

#include "core/assets/rig/skinning.h"
#include "core/base/maths.h"

namespace rigkiln {
namespace {

constexpr int rings = 96;
constexpr int sides = 64;
constexpr float height = 0.8f;

// These return a pot's radius at `t`, which runs from 0 at the foot to 1 at the rim.
float jar(float t) {
    return 0.16f + 0.02f * std::sin(pi * t);
}

float vase(float t) {
    const auto bump = [t](float at, float width) { return std::exp(-(t - at) * (t - at) / (width * width)); };
    return 0.06f + 0.2f * bump(0.4f, 0.23f) + 0.09f * bump(1, 0.1f) + 0.055f * bump(0, 0.06f);
}

/// The weight of the turning joint. At a half, ordinary skinning collapses.
float turnFraction(float t) {
    return 0.2f + 0.3f * std::sin(pi * t);
}

Mesh jarMesh(std::string name, int base, float (*shadedAs)(float)) {
    Mesh mesh{.name = std::move(name), .node = base, .joints = {{base}, {base + 1}}};
    for (int ring = 0; ring <= rings; ++ring) {
        const float t = static_cast<float>(ring) / rings;
        const float slope = (shadedAs(t + 0.01f) - shadedAs(t - 0.01f)) / (0.02f * height);
        for (int side = 0; side < sides; ++side) {
            const float angle = 2 * pi * static_cast<float>(side) / sides;
            const glm::vec3 out(std::sin(angle), 0, std::cos(angle));
            const bool glazed = ring > 84 || (ring > 28 && ring < 50 && (ring < 32 || ring > 46 || side % 8 < 4));
            mesh.positions.push_back(out * jar(t) + glm::vec3(0, t * height, 0));
            mesh.normals.push_back(glm::normalize(out - glm::vec3(0, slope, 0)));
            mesh.colours.push_back(glazed ? glm::vec3(0.03f, 0.3f, 0.3f) : glm::vec3(0.62f, 0.2f, 0.08f));
            mesh.influences.items.insert(mesh.influences.items.end(), {{0, 1 - turnFraction(t)}, {1, turnFraction(t)}});
            mesh.influences.endVertex();
            const auto here = static_cast<std::uint32_t>(ring * sides + side);
            const auto next = static_cast<std::uint32_t>(ring * sides + (side + 1) % sides);
            if (ring < rings) {
                mesh.indices.insert(mesh.indices.end(), {here, next, next + sides, here, next + sides, here + sides});
            }
        }
    }
    return mesh;
}

/// The two points of a vertex add up to the jar, and once the second has turned half way round, to the vase.
void aimAtVase(Mesh& mesh) {
    for (std::size_t i = 0; i < mesh.points.size(); ++i) {
        glm::vec3& point = mesh.points[i];
        const float t = point.y / height;
        const float radius = (jar(t) + (i % 2 == 0 ? vase(t) : -vase(t))) / (2 * mesh.influences.items[i].weight);
        point *= glm::vec3(radius / jar(t), 1, radius / jar(t));
    }
}

} // namespace

Rig makePots() {
    Rig rig{.nodes = {{.name = "left base", .rest = {.translation = {-0.32f, 0, 0.12f}}},
                      {.name = "left wheel", .parent = 0},
                      {.name = "right base", .rest = {.translation = {0.32f, 0, -0.12f}}},
                      {.name = "right wheel", .parent = 2}},
            .meshes = {toPointSkin(jarMesh("point skin", 0, vase)).value(), jarMesh("ordinary skin", 2, jar)},
            .materials = {{.name = "clay", .baseColour = glm::vec4(1), .roughness = 0.4f, .doubleSided = true}},
            .clips = {{.name = "throw", .duration = 4}}};
    aimAtVase(rig.meshes[0]);
    Channel turn{.property = Property::Rotation, .width = 4};
    for (int key = 0; key <= 64; ++key) {
        const float time = static_cast<float>(key) / 16;
        const float half = pi / 2 * glm::smoothstep(0.5f, 1.8f, std::abs(time - 2));
        turn.times.push_back(time);
        turn.values.insert(turn.values.end(), {0, std::sin(half), 0, std::cos(half)});
    }
    for (const int wheel : {1, 3}) {
        turn.target = wheel;
        rig.clips[0].channels.push_back(turn);
    }
    return rig;
}

} // namespace rigkiln
