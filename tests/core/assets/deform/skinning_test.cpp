#include "core/assets/rig/skinning.h"
#include "core/base/maths.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <ranges>

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

glm::mat4 turned(float angle, vec3 axis, vec3 translation = vec3(0)) {
    return Transform{translation, glm::angleAxis(angle, axis)}.matrix();
}

Mesh twoPoints(float first, float second) {
    Mesh mesh{.name = "pair", .positions = {vec3(0)}, .normals = {{0, 0, 2}}, .joints = {{}, {}}};
    mesh.influences = {{0, 2}, {{0, first}, {1, second}}};
    mesh.points = {{0, 1, 0}, {1, 0, 0}};
    return mesh;
}

MeshPose twoJoints() {
    return {{turned(0, {0, 0, 1}, {1, 0, 0}), turned(pi / 2, {0, 0, 1}, {0, 2, 0})}};
}

} // namespace

class SkinningTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void pointsAreSummedAndBoundedByTheirReach() {
        const Mesh mesh = twoPoints(0.5f, 0.5f);
        VERIFY_NEAR(deformMesh(mesh, twoJoints()).positions[0], vec3(0.5, 2, 0), 1e-6);
        VERIFY_NEAR(MeshReach(mesh).bounds(twoJoints()).min, vec3(-1), 1e-6);
        VERIFY_NEAR(MeshReach(mesh).bounds(twoJoints()).max, vec3(2, 3, 1), 1e-6);
    }

    void pointWeightsAreTakenAsGiven() {
        const Mesh mesh = twoPoints(0, 3);
        MeshPose pose = twoJoints();
        pose.joints[0] = turned(pi / 2, {0, 1, 0}, vec3(1e6));
        VERIFY_NEAR(deformMesh(mesh, pose).positions[0], vec3(0, 9, 0), 1e-5);
        VERIFY_NEAR(deformMesh(mesh, pose).normals[0], vec3(1, 0, 0),
                    1e-6); // The normal follows the first joint, though that has no weight.
        VERIFY_NEAR(MeshReach(mesh).bounds(pose).max, vec3(3, 9, 3), 1e-5);
        QCOMPARE(MeshReach(twoPoints(0, 0)).bounds(pose), (Box{vec3(0), vec3(0)}));
        pose.joints[0] = glm::mat4(0);
        QCOMPARE(deformMesh(mesh, pose).normals[0], vec3(0));
    }

    void reachFollowsShear() {
        const glm::mat4 sheared = Transform{.scale = {2, 1, 1}}.matrix() * turned(pi / 4, {0, 0, 1});
        VERIFY_NEAR(MeshReach(twoPoints(1, 0)).bounds({{sheared, sheared}}).max, vec3(2, 1, 1), 1e-6);
    }

    void badPointSkinsAndPosesAreRefusedByName() {
        VERIFY_OK(validatePointSkin(twoPoints(0, 2)));
        VERIFY_ERROR(validatePointSkin(twoPoints(-0.5f, 1)), "weight 0 is -0.5");
        VERIFY_ERROR(validatePointSkin(twoPoints(1, NAN)), "weight 1 is nan");
        Mesh mesh = twoPoints(1, 0);
        VERIFY_ERROR(validate(Rig{.meshes = {mesh}}, {{{glm::mat4(1)}}}),
                     "has 1 joints and 0 morph weights, and mesh \"pair\" needs 2");
        mesh.influences.items[1].joint = 2;
        VERIFY_ERROR(validatePointSkin(mesh), "uses joint 2");
        mesh.points.pop_back();
        VERIFY_ERROR(validatePointSkin(mesh), "2 weights and 1 points");
    }

    void anyLinearSkinKeepsItsPositionsAsAPointSkin() {
        for (unsigned seed = 0; seed < 20; ++seed) {
            Rig rig = randomRig(
                seed,
                {.meshes = 1, .influences = 1 + static_cast<int>(seed % 9), .morphs = static_cast<int>(seed % 3)});
            const PosedMesh linear = deformRig(rig, evaluatePose(rig, 1, 0.7f))[0];
            rig.meshes[0] = toPointSkin(rig.meshes[0]).value();
            const PosedMesh points = deformRig(rig, evaluatePose(rig, 1, 0.7f))[0];
            QCOMPARE_LT(worstDistance(linear.positions, points.positions), 1e-5f);
            QVERIFY(seed % 9 != 0 || worstDistance(linear.normals, points.normals) < 1e-5f);
        }
        VERIFY_ERROR(toPointSkin({.name = "arm", .dualWeight = 0.5f}), "\"arm\" uses dual quaternion");
    }

    void dualQuaternionsKeepTheRadiusThatLinearSkinningLoses() {
        Mesh mesh{.positions = {{1, 0, 0}}, .normals = {{1, 0, 0}}};
        mesh.influences = {{0, 2}, {{0, 0.5f}, {1, 0.5f}}};
        // The joints are a third of a turn apart, either side of half a turn, where the quaternions' signs differ.
        MeshPose pose{{turned(2 * pi / 3, {0, 0, 1}, {0, 0, 4}), turned(-2 * pi / 3, {0, 0, 1}, {0, 0, 4})}};
        for (glm::mat4& joint : pose.joints) {
            joint *= Transform{.scale = vec3(2)}.matrix();
        }
        pose.duals = toDuals(pose.joints, std::vector<Joint>(2));
        for (const auto& [fraction, radius] : {std::pair{0.0f, 1.0f}, {1.0f, 2.0f}, {0.25f, 1.25f}}) {
            mesh.dualWeight = fraction;
            VERIFY_NEAR(deformVertex(mesh, pose, 0).position, vec3(-radius, 0, 4), 1e-5);
        }
    }

    void aVertexOnAScaledJointStaysThereWhereverTheRigIs() {
        for (const vec3 pivot : {vec3(0), vec3(3, 10, 0)}) {
            Mesh mesh{.positions = {pivot},
                      .normals = {{1, 0, 0}},
                      .joints = {{}, {1, Transform{-pivot}.matrix()}},
                      .dualWeight = 1};
            mesh.influences = {{0, 2}, {{0, 0.5f}, {1, 0.5f}}};
            const glm::mat4 unit = Transform{.scale = vec3(0.01f)}.matrix();
            const Transform bent{pivot, glm::angleAxis(pi / 2, vec3(0, 0, 1)), vec3(1.3f)};
            MeshPose pose{{unit, unit * bent.matrix() * mesh.joints[1].inverseBind}};
            pose.duals = toDuals(pose.joints, mesh.joints);
            VERIFY_NEAR(deformVertex(mesh, pose, 0).position, 0.01f * pivot, 1e-6);
        }
    }

    void withOneJointEveryMethodAgreesEvenUnderShear() {
        Rig rig = randomRig(3, {.meshes = 1, .influences = 1});
        const PosedMesh linear = deformRig(rig, evaluatePose(rig, 0, 0.2f))[0];
        rig.meshes[0].dualWeight = 1;
        QCOMPARE_LT(worstDistance(linear.positions, deformRig(rig, evaluatePose(rig, 0, 0.2f))[0].positions), 1e-5f);
    }

    void thePotKeepsItsShapeWhereOrdinarySkinningCollapses() {
        const auto waist = [](int mesh, double time) {
            const PosedMesh posed = poseOnCpu(makeFrame(loadedSample("pointskin"), {.time = time}))[mesh];
            return boundsOf(std::span(posed.positions).subspan(std::size_t{48} * 64, 64)).size().x;
        };
        VERIFY_NEAR(waist(0, 2), waist(1, 2), 1e-5);
        QCOMPARE_GT(waist(0, 0), waist(0, 2));
        QCOMPARE_LT(waist(1, 0), 1e-5f);
    }

    void heatMapsShowWeightsAndTheBakesError() {
        Scene scene = loadedSample("crowd").scene();
        scene.crowd.shown = false;
        scene.display = ViewMode::Weights;
        scene.joint = "head";
        REQUIRE(weights, LoadedScene::build(scene, &loadedSample("crowd")));
        QCOMPARE(makeFrame(weights, {}).colours->at(1).front(), heatColour(1));  // The hair.
        QCOMPARE(makeFrame(weights, {}).colours->back().front(), heatColour(0)); // The boots.
        scene.display = ViewMode::BakeError;
        scene.bake = {.fps = 4, .format = PixelFormat::Exr32};
        REQUIRE(error, LoadedScene::build(scene, &weights));
        VERIFY_NEAR(makeFrame(error, {.time = 0.25}).colours->back().front(), heatColour(0), 1e-3);
        const auto colours = makeFrame(error, {.time = error.bakeError()->worstTime}).colours;
        VERIFY_NEAR(*std::ranges::next(std::views::join(*colours).begin(), error.bakeError()->worstVertex),
                    heatColour(1), 0.01);
    }
};

RK_SUITE(SkinningTest);
#include "skinning_test.moc"
