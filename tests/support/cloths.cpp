#include "tests/support/cloths.h"

#include "core/assets/cloth/cloth.h"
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
    for (Batch& batch : sheet.batches) {
        batch.compliance += 1e-4f;
    }
    return sheet;
}

ClothPose busyPose(int frame) {
    const float sway = std::sin(0.2f * static_cast<float>(frame));
    const glm::mat4 joint = Transform{{0, 0, 0.1f * sway}, glm::angleAxis(0.3f * sway, glm::vec3(0, 1, 0))}.matrix();
    return {{joint, glm::mat4(1)}, joint, {{{-0.1f, 0.2f, -0.1f}, 0.07f, {0.2f, 0.3f, -0.1f}, 0.09f}}, {1, 0, 2}};
}

Garment looseSheet(int count, float width, glm::vec3 centre, const ClothParameters& parameters) {
    const Mesh mesh =
        gridMesh("", glm::ivec2(count), centre - glm::vec3(width / 2, 0, width / 2), {width, 0, 0}, {0, 0, width});
    Garment sheet{parameters};
    for (const glm::vec3& position : mesh.positions) {
        sheet.particles.push_back({.bind = position, .rest = position});
    }
    const std::vector<Constraint> edges = edgeConstraints(mesh.positions, mesh.indices);
    findAnchors(sheet.particles, edges);
    addColoured(sheet, ConstraintKind::Distance, edges);
    addColoured(sheet, ConstraintKind::Fold, bendConstraints(mesh.positions, mesh.indices, ConstraintKind::Fold), 5);
    return sheet;
}

Mesh gridMesh(std::string name, glm::ivec2 count, glm::vec3 corner, glm::vec3 across, glm::vec3 down) {
    Mesh mesh{.name = std::move(name), .indices = gridTriangles(count)};
    for (int i = 0; i < count.x * count.y; ++i) {
        const glm::vec2 fraction = glm::vec2(glm::ivec2(i % count.x, i / count.x)) / glm::vec2(count - 1);
        mesh.positions.push_back(corner + across * fraction.x + down * fraction.y);
    }
    mesh.normals = smoothNormals(mesh.positions, mesh.indices);
    bindRigidly(mesh);
    return mesh;
}

Rig rigOf(std::vector<Mesh> meshes) {
    Rig rig = squareRig();
    rig.meshes = std::move(meshes);
    return rig;
}

int countCrossings(std::span<const glm::vec3> points, std::span<const std::uint32_t> edgesOf,
                   std::span<const std::uint32_t> triangles) {
    const auto side = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
        const glm::dvec3 origin = points[a];
        return glm::determinant(glm::dmat3(glm::dvec3(points[b]) - origin, glm::dvec3(points[c]) - origin,
                                           glm::dvec3(points[d]) - origin)) > 0;
    };
    int count = 0;
    for (std::size_t e = 0; e < edgesOf.size(); ++e) {
        const std::uint32_t p = edgesOf[e];
        const std::uint32_t q = edgesOf[e - e % 3 + (e + 1) % 3];
        for (std::size_t t = 0; t < triangles.size(); t += 3) {
            const auto [a, b, c] = std::tuple(triangles[t], triangles[t + 1], triangles[t + 2]);
            const bool shares =
                std::ranges::any_of(triangles.subspan(t, 3), [&](std::uint32_t own) { return own == p || own == q; });
            const Box box = boundsOf(std::array{points[a], points[b], points[c]});
            const bool isApart = glm::any(glm::lessThan(glm::max(points[p], points[q]), box.min)) ||
                                 glm::any(glm::greaterThan(glm::min(points[p], points[q]), box.max));
            if (!shares && !isApart && side(a, b, c, p) != side(a, b, c, q) && side(p, q, a, b) == side(p, q, b, c) &&
                side(p, q, b, c) == side(p, q, c, a)) {
                ++count;
            }
        }
    }
    return count;
}

std::vector<ContactCase> contactCases() {
    const ClothParameters parameters{
        .substeps = 8, .iterations = 1, .damping = -2, .friction = 0.4f, .thickness = 0.004f};
    const std::vector<std::uint32_t> triangles = gridTriangles({6, 6});
    const auto onto = [&](std::string name, const std::vector<PosedCollider>& colliders) {
        Garment sheet = looseSheet(6, 0.6f, {0.013f, 0.3f, 0.021f}, parameters);
        sheet.colliderCount = static_cast<int>(colliders.size());
        addContactBatches(sheet, triangles, 0.05f);
        return ContactCase{std::move(name), {sheet}, [colliders](int frame) {
                               ClothPose pose{.colliders = colliders, .floor = 0.1f, .floorVelocity = {0.5f, 0, 0}};
                               for (PosedCollider& collider : pose.colliders) {
                                   collider.from.y += 0.001f * static_cast<float>(frame);
                                   collider.to.y += 0.001f * static_cast<float>(frame);
                               }
                               return pose;
                           }};
    };
    const PosedCollider box{
        {-0.15f, 0.1f, -0.1f}, 0, {0.15f, 0.2f, 0.1f}, 0, ColliderShape::Box, glm::quat(glm::vec3(0.1f, 0.4f, 0.2f))};
    std::vector boxWithEdges = box.edges();
    boxWithEdges.insert(boxWithEdges.begin(), box);
    std::vector cases{ContactCase{"floor", {looseSheet(6, 0.6f, {0, 0.2f, 0}, parameters)}, onto("", {}).poseAt},
                      onto("rod", {{{-1, 0.2f, 0.03f}, 0.01f, {1, 0.22f, -0.02f}, 0.02f}}),
                      onto("tip", {{{0.03f, 0, 0.05f}, 0.02f, {0.03f, 0.22f, 0.05f}, 0.02f}}),
                      onto("plane", {{{0, 0.18f, 0}, 0, {0.3f, 1, 0}, 0, ColliderShape::Plane}}),
                      onto("box", boxWithEdges)};

    // One sheet falls onto another that is pinned at a side, first as one garment and then as two.
    Mesh lower = gridMesh("lower", {6, 6}, {-0.3f, 0.2f, -0.3f}, {0.6f, 0, 0}, {0, 0, 0.6f});
    const Mesh upper = gridMesh("upper", {5, 5}, {-0.17f, 0.3f, -0.21f}, {0.4f, 0, 0.05f}, {-0.05f, 0.02f, 0.4f});
    const ClothSettings under{parameters, "lower", {}, 600, false};
    ClothSettings over = under;
    over.mesh = "upper";
    const auto garmentsOf = [](std::vector<Mesh> meshes, std::vector<ClothSettings> garments) {
        std::ranges::for_each(garments, [](ClothSettings& own) { own.pins = PinRule::Colour; });
        for (Mesh& mesh : meshes) {
            mesh.colours.assign_range(std::views::transform(
                mesh.positions, [](glm::vec3 at) { return glm::vec3(std::abs(at.x) > 0.29f ? 1 : 0); }));
        }
        return setUpCloth(std::make_shared<Rig>(rigOf(std::move(meshes))), {std::move(garments)}).value()->garments;
    };
    cases.push_back({"layers", garmentsOf({lower, upper}, {under, over})});
    lower.indices.append_range(std::views::transform(upper.indices, [](std::uint32_t index) { return index + 36; }));
    lower.positions.append_range(upper.positions);
    lower.normals.append_range(upper.normals);
    lower.influences = {};
    bindRigidly(lower);
    cases.push_back({"itself", garmentsOf({lower}, {under})});
    return cases;
}
LoadedScene hangingSquare(float pull, float step, float height) {
    Rig rig = squareRig();
    rig.nodes[0].rest = {{0, height, 0}, glm::quat(glm::vec3(1.5707964f, 0, 0))};
    ClothSettings garment = presetSettings(ClothPreset::Free, "square", 1);
    garment.pull = pull;
    return loadRig(rig, {.cloth = {.garments = {garment}, .step = step, .isLive = true}});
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
    garment.substeps = 2;
    garment.subdivides = false;
    return loadRig(
        rig,
        {.cloth = {.garments = {garment}, .step = seed % 4 == 0 ? 0.25f : 0.01f, .preRoll = 0.2f, .isLive = true}});
}

} // namespace rigkiln::test
