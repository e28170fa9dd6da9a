#include "core/assets/cloth/cloth_clip.h"
#include "core/assets/cloth/solver/cpu_solver.h"
#include "core/assets/cloth/solver/proximity.h"
#include "core/assets/cloth/track.h"
#include "tests/support/cloths.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

std::vector<vec3> after(std::span<const Garment> garments, int frames, const std::function<ClothPose(int)>& poseAt) {
    CpuClothSolver solver(garments);
    return positionsIn(simulate(solver, garments, frames, poseAt));
}

/// A sheet of 3 x 3 particles, 0.5 apart, that hangs from its top row in the plane z = 0 and has one collider.
Garment coarseCurtain() {
    Garment sheet = makeSheet({3, 3}, {1, 1});
    sheet.parameters = {.substeps = 4, .iterations = 2, .thickness = 0.002f};
    sheet.colliderCount = 1;
    addContactBatches(sheet, gridTriangles({3, 3}), 0);
    return sheet;
}

} // namespace

class ClothContactsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void nearestPointsOfSegmentsBeatAnySampledPair() {
        Random random(1);
        for (int round = 0; round < 300; ++round) {
            const std::array ends{random.vector(), random.vector(), random.vector(), random.vector()};
            const auto apart = [&](glm::vec2 at) {
                return glm::distance(glm::mix(ends[0], ends[1], at.x), glm::mix(ends[2], ends[3], at.y));
            };
            const float found = apart(nearestBetween(ends[0], ends[1], ends[2], ends[3]));
            for (int i = 0; i < 121; ++i) {
                QCOMPARE_LE(found, apart(glm::vec2(glm::ivec2(i % 11, i / 11)) / 10.0f) + 1e-4f);
            }
        }
    }

    void aPatchOnASlopeStaysOrSlidesAsItsFrictionSays() {
        for (const auto& [degrees, friction] :
             {std::pair{20.0f, 0.4f}, {20.0f, 0.3f}, {35.0f, 0.75f}, {35.0f, 0.5f}, {10.0f, 0.0f}}) {
            const float angle = glm::radians(degrees);
            const glm::quat tilt = glm::angleAxis(angle, vec3(0, 0, 1));
            std::array patch{looseSheet(4, 0.2f, vec3(0), {.substeps = 8, .iterations = 1, .friction = friction})};
            patch[0].colliderCount = 1;
            const auto onSlope = [&](int) {
                return ClothPose{.joints = {glm::mat4_cast(tilt)},
                                 .colliders = {{vec3(0), 0, tilt * vec3(0, 1, 0), 0, ColliderShape::Plane}}};
            };
            const double expected =
                9.81 * std::max(std::sin(angle) - friction * std::cos(angle), 0.0f) / 2; // In one second.
            const vec3 slid = glm::conjugate(tilt) * after(patch, 60, onSlope)[5] - patch[0].particles[5].bind;
            qInfo("%g degrees, friction %g: slid %.4f m, expected %.4f", degrees, friction, -slid.x, expected);
            VERIFY_NEAR(slid, vec3(-expected, 0, 0), 0.015 * expected + 1e-4);
        }
    }

    void aMovingFloorDragsClothAtItsFrictionsRate() {
        const std::array patch{looseSheet(3, 0.2f, vec3(0), {.substeps = 8, .iterations = 1, .friction = 0.2f})};
        const auto treadmill = [](int) { return ClothPose{.floor = 0, .floorVelocity = {0, 0, 5}}; };
        VERIFY_NEAR(after(patch, 30, treadmill)[4], vec3(0, 0, 0.2 * 9.81 * 0.25 / 2), 3e-3);
    }

    void aThinLimbCannotSlipBetweenParticlesAtAnySpeed() {
        // A level rod of 5 mm radius goes in between two rows. At 12 m/s it moves ten radii in a substep.
        for (const float speed : {0.5f, 3.0f, 12.0f}) {
            const auto rodAt = [=](int frame) {
                const float z = std::min(-0.1f + speed * static_cast<float>(frame) / 60, 0.15f);
                return ClothPose{.colliders = {{{-2, 0.7f, z}, 0.005f, {2, 0.7f, z}, 0.005f}}};
            };
            const std::vector<vec3> x =
                after(std::array{coarseCurtain()}, static_cast<int>(std::ceil(15 / speed)), rodAt);
            for (int column = 0; column < 3; ++column) {
                // The edge under the pin passes in front of the rod.
                QCOMPARE_GT(x[3 + column].z / glm::distance(x[3 + column], x[column]), 0.15f / std::hypot(0.3f, 0.15f));
            }
        }
    }

    void aLimbsTipCannotComeThroughATriangle() {
        const auto pokeAt = [](int frame) {
            const vec3 tip(0.15f, 0.62f, std::min(-0.1f + 0.1f * static_cast<float>(frame), 0.1f));
            return ClothPose{.colliders = {{tip - vec3(0, 0, 1), 0.01f, tip, 0.01f}}};
        };
        std::vector<vec3> points = after(std::array{coarseCurtain()}, 40, pokeAt);
        points.append_range(std::array{pokeAt(40).colliders[0].from, pokeAt(40).colliders[0].to});
        QCOMPARE(countCrossings(points, std::array{9U, 10U, 10U}, gridTriangles({3, 3})), 0);
        QCOMPARE_GT(points[4].z, 0.05f);
    }

    void aBoxHoldsWhatFallsOnItHoweverThinItIs() {
        const std::array drop{
            Garment{{.thickness = 0.001f}, {{.bind = {0.2f, 5, 0.1f}}, {.bind = {0.6f, 5, 0}}}, {}, {}, 1, 1}};
        const auto board = [](int) {
            return ClothPose{.colliders = {{{-0.5f, 0.99f, -0.5f}, 0, {0.5f, 1, 0.5f}, 0, ColliderShape::Box}},
                             .floor = 0};
        };
        const std::vector<vec3> x = after(drop, 120, board);
        VERIFY_NEAR(x[0], vec3(0.2, 1.001, 0.1), 1e-5);
        VERIFY_NEAR(x[1], vec3(0.6, 0.001, 0), 1e-5);
    }

    void aSheetComesToRestOnEveryKindOfThing() {
        for (const ContactCase& own : contactCases()) {
            const std::vector<vec3> x = after(own.garments, 40, own.poseAt);
            const ClothPose pose = own.poseAt ? own.poseAt(40) : ClothPose();
            for (const vec3& particle : x) {
                QCOMPARE_GT(particle.y, pose.floor);
                QVERIFY2(std::ranges::all_of(
                             pose.colliders,
                             [&](const PosedCollider& collider) { return collider.distanceTo(particle) > 0; }),
                         own.name.c_str());
            }
            // The upper sheet of two has nothing but the lower to hold it.
            QVERIFY2(own.poseAt || boundsOf(x).min.y > 0.1f, own.name.c_str());
        }
    }

    void aSheetDroppedInFoldsHasNoTriangleThroughAnother() {
        for (const Fabric fabric : {Fabric::Silk, Fabric::Cotton}) {
            // It stands almost upright, so it lands on its hem and piles up.
            const Mesh sheet = gridMesh("sheet", {9, 28}, {0, 1.7f, 0}, {0.4f, 0, 0.02f}, {0.01f, -1.4f, 0.1f});
            ClothSettings garment = presetSettings(ClothPreset::Cape, "sheet", 1.4f);
            applyFabric(fabric, garment);
            std::tie(garment.pins, garment.pull, garment.settleSteps) = std::tuple(PinRule::None, 0.0f, 0);
            const auto crossingsWith = [&](bool hitsItself) {
                garment.hitsItself = hitsItself;
                const std::shared_ptr<const Cloth> cloth =
                    setUpCloth(std::make_shared<Rig>(rigOf({sheet})), {{garment}}).value();
                ClothTrack track({cloth});
                int most = 0;
                for (int frame = 20; frame <= 120; frame += 5) {
                    const std::vector<std::uint32_t>& triangles = cloth->attachments[0].triangles;
                    most = std::max(most, countCrossings(track.particlesAt(frame / 60.0), triangles, triangles));
                }
                return most;
            };
            const int without = crossingsWith(false);
            qInfo("%d edges go through triangles without self-collision", without);
            QCOMPARE_GT(without, 20);
            QCOMPARE(crossingsWith(true), 0);
        }
    }

    void aGarmentLiesOverThoseOfLowerLayersInAnyOrder() {
        // The wind blows a light curtain against a firm one.
        const Rig rig = rigOf({gridMesh("outer", {7, 7}, {-0.3f, 2, -0.1f}, {0.6f, 0, 0}, {0, -0.8f, 0}),
                               gridMesh("inner", {8, 8}, {-0.5f, 2.1f, 0}, {1, 0, 0}, {0, -1, 0})});
        ClothScene scene{
            {presetSettings(ClothPreset::Cape, "outer", 1), presetSettings(ClothPreset::Skirt, "inner", 1)}};
        scene.garments[0].wind = {0, 0, 6};
        scene.garments[0].pull = 0;
        for (const bool collides : {false, true}) {
            scene.garments[0].hitsGarments = collides;
            REQUIRE(cloth, setUpCloth(std::make_shared<Rig>(rig), scene));
            REQUIRE(clip, simulateClip(*cloth, {.duration = 0.1f,
                                                .nodesAt = [&](float) { return worldMatrices(rig, restPose, 0); }}));
            std::vector<std::uint32_t> outer = cloth->attachments[1].triangles;
            std::ranges::for_each(outer, [&](std::uint32_t& corner) { corner += cloth->garments[0].particles.size(); });
            QCOMPARE(countCrossings(clip.samples.back(), outer, cloth->attachments[0].triangles) == 0, collides);
        }
    }
};

RK_SUITE(ClothContactsTest);
#include "cloth_contacts_test.moc"
