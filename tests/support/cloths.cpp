#include "tests/support/cloths.h"

#include "tests/support/rigs.h"

namespace rigkiln::test {

ClothState simulate(ClothSolver& solver, std::span<const Garment> garments, int frames,
                    const std::function<ClothPose(int)>& poseAt, float step) {
    ClothSteps steps;
    for (const Garment& garment : garments) {
        ClothSchedule schedule(garment.parameters, step);
        steps.emplace_back();
        for (int frame = 0; frame <= frames; ++frame) {
            std::ranges::move(schedule.advance(1 / 60.0f, poseAt ? poseAt(frame) : ClothPose()),
                              std::back_inserter(steps.back()));
        }
    }
    solver.run(steps);
    return solver.state();
}

Garment busySheet() {
    Garment sheet = makeSheet({7, 9}, {0.5f, 0.7f});
    sheet.parameters = {.substeps = 3,
                        .iterations = 3,
                        .damping = -3,
                        .drag = -1,
                        .pull = 40,
                        .thickness = 0.01f,
                        .margin = 0.005f,
                        .linearInertia = 0.6f,
                        .angularInertia = 0.3f,
                        .maxDistanceScale = 0.5f,
                        .settleSteps = 2,
                        .blendSteps = 5};
    sheet.jointCount = 2;
    sheet.colliderCount = 1;
    for (Particle& particle : sheet.particles) {
        particle.influences = {{{0, 0.7f}, {1, 0.3f}}};
        particle.inverseMass *= 1 + particle.bind.y;
        particle.pullScale = 1 + particle.bind.x;
        particle.maxDistance = 0.1f;
        particle.backstop = {0.02f, 1};
        particle.frontstop = {0.04f, 1};
    }
    for (Constraint& constraint : sheet.constraints) {
        constraint.compliance += 1e-4f;
    }
    return sheet;
}

ClothPose busyPose(int frame) {
    const float sway = std::sin(0.2f * static_cast<float>(frame));
    const glm::mat4 joint = Transform{{0, 0, 0.1f * sway}, glm::angleAxis(0.3f * sway, glm::vec3(0, 1, 0))}.matrix();
    return {{joint, glm::mat4(1)}, joint, {{{-0.1f, 0.2f, -0.1f}, 0.07f, {0.2f, 0.3f, -0.1f}, 0.09f}}, {1, 0, 2}};
}

LoadedScene hangingSquare(float pull, float step, float height) {
    Rig rig = squareRig();
    rig.nodes[0].rest = {{0, height, 0}, glm::quat(glm::vec3(1.5707964f, 0, 0))};
    ClothSettings garment = presetSettings(ClothPreset::Free, "square", 1);
    garment.pull = pull;
    return loadRig(rig, {.cloth = {{garment}, step}});
}

LoadedScene abusedCloth(unsigned seed) {
    Random random(seed);
    Rig rig = randomRig(seed, {.meshes = 1, .vertices = 40, .morphs = 0});
    Mesh& mesh = rig.meshes[0];
    std::ranges::generate(mesh.indices, [&] { return random.below(30); });
    mesh.positions[1] = mesh.positions[0];
    ClothSettings garment = presetSettings(static_cast<ClothPreset>(seed % 5), mesh.name, 1);
    for (const ClothNumber<float>& number : clothFloats()) {
        garment.*number.member = std::array{number.minimum, number.maximum, garment.*number.member}[random.below(3)];
    }
    garment.gravity = random.vector(seed % 2 == 0 ? 5e5f : 10);
    garment.tethers = seed % 3 == 0;
    return loadRig(rig, {.cloth = {{garment}, seed % 4 == 0 ? 0.25f : 0.01f}});
}

} // namespace rigkiln::test
