#include "core/documents/samples/wardrobe.h"

#include "core/assets/cloth/presets.h"
#include "core/base/maths.h"
#include "core/documents/samples/character.h"
#include "core/documents/samples/skeleton.h"

#include <functional>

namespace rigkiln {
namespace {

/// Adds a grid of `cells` to a mesh that follows one bone. `place` is given fractions across and down, from
/// 0 to 1.
void addPatch(Mesh& mesh, figure::Bone bone, glm::ivec2 cells, const std::function<glm::vec3(float, float)>& place) {
    const auto across = static_cast<std::uint32_t>(cells.x + 1);
    for (int row = 0; row <= cells.y; ++row) {
        for (int column = 0; column <= cells.x; ++column) {
            const glm::vec2 fraction = glm::vec2(column, row) / glm::vec2(cells);
            const auto i = static_cast<std::uint32_t>(mesh.positions.size());
            const glm::vec3 alongRow = place(fraction.x + 0.01f, fraction.y) - place(fraction.x - 0.01f, fraction.y);
            const glm::vec3 down = place(fraction.x, std::min(fraction.y + 0.01f, 1.0f)) -
                                   place(fraction.x, std::max(fraction.y - 0.01f, 0.0f));
            mesh.positions.push_back(place(fraction.x, fraction.y));
            mesh.normals.push_back(unitOr(glm::cross(down, alongRow), {0, -1, 0}));
            mesh.uvs.push_back(fraction);
            mesh.influences.items.push_back({static_cast<std::uint32_t>(bone), 1});
            mesh.influences.endVertex();
            if (row > 0 && column > 0) {
                mesh.indices.insert(mesh.indices.end(), {i - across - 1, i - 1, i, i - across - 1, i, i - across});
            }
        }
    }
}

/// An arc around the back, which widens from the collar over the shoulders and on to the hem.
glm::vec3 onCape(float across, float down) {
    const float shoulders = glm::smoothstep(0.0f, 0.16f, down);
    const float angle = (1 - 2 * across) * glm::mix(1.35f, 1.05f, shoulders);
    const float folds = 0.022f * down * std::cos(9 * pi * across);
    const glm::vec2 radii = glm::mix(glm::vec2(0.09f, 0.08f), glm::vec2(0.235f, 0.135f), shoulders) +
                            glm::vec2(0.17f, 0.11f) * down + folds;
    return {radii.x * std::sin(angle), 1.465f - 0.98f * down * glm::mix(0.5f, 1.0f, shoulders),
            -0.02f - radii.y * std::cos(angle)};
}

/// A lock that leaves the crown at `bearing` from straight back, follows the skull, and hangs to a point.
glm::vec3 onLock(float bearing, float length, float around, float down) {
    const glm::vec3 out(std::sin(bearing), 0, -std::cos(bearing));
    const float climbed = std::min(down / 0.35f, 1.0f) * 1.25f + 0.35f; // Radians from the crown.
    const float hung = std::max(down - 0.35f, 0.0f) / 0.65f;
    const glm::vec3 outward = out * std::sin(climbed) + glm::vec3(0, std::cos(climbed), 0);
    const glm::vec3 spine = glm::vec3(0, 1.648f - length * hung, -0.014f - 0.055f * glm::smoothstep(0.0f, 0.7f, hung)) +
                            outward * glm::vec3(0.1f, 0.1f, 0.112f);
    const float girth = std::sqrt(std::max(std::sin(pi * (0.04f + 0.96f * down)), 0.0f)) + 0.02f;
    const float angle = 2 * pi * glm::fract(around);
    return spine + girth * (glm::cross(glm::vec3(0, 1, 0), out) * (0.03f * std::sin(angle)) +
                            outward * (0.017f * std::cos(angle)));
}

void applyCloth(Rig& rig, Mesh mesh) {
    mesh.joints = rig.meshes[0].joints;
    rig.meshes.push_back(std::move(mesh));
}

void setUp(Scene& scene, ClothSettings garment) {
    scene.clip = "run";
    scene.cloth.loop = true;
    scene.cloth.garments = {std::move(garment)};
}

} // namespace

Rig makeCapedCharacter() {
    Rig rig = makeCharacter();
    Mesh cape{.name = "cape", .material = static_cast<int>(rig.materials.size())};
    addPatch(cape, figure::Chest, {36, 40}, onCape);
    for (const glm::vec2& uv : cape.uvs) {
        cape.colours.push_back(uv.y > 0.91f && uv.y < 0.96f ? glm::vec3(0.9f, 0.75f, 0.5f)
                                                            : glm::vec3(0.025f, 0.3f, 0.28f));
    }
    rig.materials.push_back({.name = "cape", .baseColour = glm::vec4(1), .roughness = 0.7f, .doubleSided = true});
    applyCloth(rig, std::move(cape));
    return rig;
}

void setUpCape(Scene& scene) {
    ClothSettings cape = presetSettings(ClothPreset::Cape, "cape", 1.3f);
    cape.particles = 300;
    cape.pinFraction = 0.1f;
    setUp(scene, std::move(cape));
}

Rig makeLongHairedCharacter() {
    Rig rig = makeCharacter();
    Mesh locks{.name = "long hair", .material = rig.meshes[1].material};
    for (int lock = -4; lock <= 4; ++lock) {
        const float length = 0.36f - 0.02f * static_cast<float>(std::abs(lock)) + 0.03f * static_cast<float>(lock % 2);
        addPatch(locks, figure::Head, {8, 20}, [&](float around, float down) {
            return onLock(0.3f * static_cast<float>(lock), length, around, down);
        });
    }
    applyCloth(rig, std::move(locks));
    return rig;
}

void setUpHair(Scene& scene) {
    ClothSettings hair = presetSettings(ClothPreset::Hair, "long hair", 0.6f);
    hair.particles = 400;
    setUp(scene, std::move(hair));
}

} // namespace rigkiln
