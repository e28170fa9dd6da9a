#include "tests/support/looks.h"

#include "tests/support/rigs.h"

namespace rigkiln::test {

Rig panesRig(const std::vector<Pane>& panes) {
    Rig rig = squareRig();
    const Mesh square = rig.meshes[0];
    rig.meshes.clear();
    rig.materials.clear();
    for (const Pane& pane : panes) {
        Mesh& mesh = rig.meshes.emplace_back(square);
        mesh.material = static_cast<int>(rig.materials.size());
        mesh.name = formatted("pane {}", mesh.material);
        for (glm::vec3& position : mesh.positions) {
            position.z = pane.z + pane.tilt * position.x;
        }
        const bool isBlended = pane.colour.a < 1;
        rig.materials.push_back({.name = mesh.name,
                                 .baseColour = {0, 0, 0, pane.colour.a},
                                 .emissive = pane.colour,
                                 .alphaCutoff = isBlended ? pane.colour.a / 2 : 0,
                                 .isBlended = isBlended});
    }
    return rig;
}

Frame panesFrame(const std::vector<Pane>& panes, const Look& look) {
    return makeFrame(loadRig(panesRig(panes), {.look = look}), {0, {.distance = 8, .yaw = 0, .pitch = 0}, {64, 64}, 4});
}

} // namespace rigkiln::test
