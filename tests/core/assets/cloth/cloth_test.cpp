#include "core/assets/cloth/cloth_clip.h"
#include "core/assets/cloth/garment_builder.h"
#include "core/assets/cloth/proxy.h"
#include "core/assets/rig/subdivide.h"
#include "core/baking/bake/in_memory.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "tests/support/cloths.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

Result<LoadedScene> capeWith(const std::function<void(ClothSettings&)>& change) {
    Scene scene = loadedSample("cape").scene();
    change(scene.cloth.garments[0]);
    scene.cloth.isLive = true;
    return LoadedScene::build(scene, &loadedSample("cape"));
}

/// The first mesh's vertices once its cloth has run for some seconds.
std::vector<vec3> shownAfter(double seconds, const Rig& rig, const ClothSettings& garment) {
    return poseOnCpu(makeFrame(loadRig(rig, {.cloth = {.garments = {garment}, .isLive = true}}), {.time = seconds}))[0]
        .positions;
}

} // namespace

class ClothTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aFreeSheetSagsByGravityOverPullEvenFarFromTheOrigin() {
        for (const auto& [rate, height] : {std::pair{60.0f, 0.0f}, {120.0f, 1.6f}, {240.0f, 100.0f}}) {
            const Box hung = boundsOf(poseOnCpu(makeFrame(hangingSquare(400, 1 / rate, height), {.time = 10})));
            VERIFY_NEAR(height - hung.min.y, 24.525e-3, 2e-5);
            VERIFY_NEAR(height - hung.max.y, 24.525e-3, 2e-5);
        }
    }

    void seamsAreWeldedAndDenseMeshesReduced() {
        const std::vector<vec3> split{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}, {9, 9, 9}};
        const Proxy welded(split, std::vector<std::uint32_t>{0, 1, 2, 3, 4, 5, 2, 1, 0, 0, 3, 1}, 100);
        QCOMPARE(welded.rest().size(), 4U);
        QCOMPARE(welded.indices().size(), 6U);
        VERIFY_NEAR(loadedSample("cape").cloth()->garments[0].particles.size(), 300, 40);
    }

    void bindingsGiveTheRestShapeAndTurnWithTheParticles() {
        REQUIRE(loaded, capeWith([](ClothSettings& cape) {
                    cape.pins = PinRule::None;
                    cape.followers = {"scarf"};
                }));
        const Cloth& cloth = *loaded.cloth();
        const glm::mat4 motion = Transform{{1, 2, 3}, glm::quat(vec3(1, 2, 0.5))}.matrix();
        std::vector<vec3> particles = cloth.attachments[0].rest;
        std::ranges::for_each(particles,
                              [&](vec3& particle) { particle = transformPoint(motion, particle) - cloth.origin; });
        const std::vector<PosedMesh> rest = deformRig(*cloth.rig, evaluatePose(*cloth.rig));
        std::vector<PosedMesh> hasCloth = rest;
        cloth.applyCloth(particles, hasCloth);
        QCOMPARE(cloth.meshes.size(), 2U);
        for (const ClothMesh& bound : cloth.meshes) {
            for (std::size_t i = 0; i < bound.bindings.size(); ++i) {
                VERIFY_NEAR(hasCloth[bound.mesh].positions[i], transformPoint(motion, rest[bound.mesh].positions[i]),
                            1e-4);
                VERIFY_NEAR(hasCloth[bound.mesh].normals[i], glm::mat3(motion) * rest[bound.mesh].normals[i], 1e-3);
            }
        }
    }

    void aBindingToOneParticleOrACollapsedTriangleStaysFinite() {
        PosedMesh mesh{{vec3(0), vec3(0)}, {{0, 1, 0}, {0, 1, 0}}};
        const std::array bindings{VertexBinding{{1, 1, 1}, 1, {0.3f, 0.3f}, 0, 0, {1, 0, 0, 0}},
                                  VertexBinding{{0, 1, 2}, 0.5f, {0.3f, 0.3f}, 0, 0, {0, 1, 0, 0}}};
        followParticles(bindings, std::vector(3, vec3(2)), vec3(0), mesh);
        QCOMPARE(mesh.positions, (std::vector{vec3(2), vec3(1)}));
        QCOMPARE(mesh.normals, (std::vector<vec3>{{1, 0, 0}, {0, 1, 0}}));
        VERIFY_ERROR(validate(bindings, 3, 3), "2 bindings were given for a mesh of 3");
        VERIFY_ERROR(validate(bindings, 2, 2), "past the last");
    }

    void pinsComeFromARuleAndThenTheBrush() {
        Rig rig = squareRig();
        rig.meshes[0].colours = {vec3(1), vec3(0), vec3(0), vec3(0)};
        const auto particlesWith = [&](PinRule rule, std::vector<BrushStamp> stamps = {}) {
            ClothSettings garment = presetSettings(ClothPreset::Skirt, "square", 1);
            std::tie(garment.pins, garment.pinJoint, garment.stamps) = std::tuple(rule, "root", std::move(stamps));
            garment.subdivides = false;
            garment.maxDistance = 0.3f;
            return setUpCloth(std::make_shared<Rig>(rig), {{garment}}).value()->garments[0].particles;
        };
        const auto pins = [](const std::vector<Particle>& particles) {
            std::string pattern;
            std::ranges::for_each(particles,
                                  [&](const Particle& particle) { pattern += particle.inverseMass == 0 ? 'x' : '.'; });
            return pattern;
        };
        QCOMPARE(pins(particlesWith(PinRule::Top)), "..xx");
        QCOMPARE(pins(particlesWith(PinRule::Left)), "x..x");
        QCOMPARE(pins(particlesWith(PinRule::Joint)), "xxxx");
        QCOMPARE(pins(particlesWith(PinRule::Colour)), "x...");
        const auto painted = particlesWith(PinRule::Top, {{Paint::Pin, {1, 1, 0}, 0.1f, 0},
                                                          {Paint::Pull, {1, -1, 0}, 0.1f, 3},
                                                          {Paint::MaxDistance, {1, -1, 0}, 0.1f, 0.5f}});
        QCOMPARE(pins(painted), "...x");
        QCOMPARE(painted[1].pullScale, 3.0f);
        QCOMPARE(painted[1].maxDistance, painted[0].maxDistance / 2);
    }

    void aPaintedPinOutlivesReduction() {
        const Rig rig = rigOf({gridMesh("sheet", {41, 41}, {0, 3, 0}, {1, 0, 0}, {0, -1, 0})});
        ClothSettings garment{.mesh = "sheet", .particles = 50, .stamps = {{Paint::Pin, {0.325f, 3, 0}, 0.01f}}};
        VERIFY_NEAR(shownAfter(0.5, rig, garment)[13], vec3(0.325, 3, 0), 1e-5);
    }

    void aFlagIsPinnedAtItsPoleAndBlownAwayFromIt() {
        for (const auto& [along, side] : {std::pair{vec3(1, 0, 0), PinRule::Left},
                                          {{-1, 0, 0}, PinRule::Right},
                                          {{0, 0, 1}, PinRule::Back},
                                          {{0, 0, -1}, PinRule::Front}}) {
            const Rig rig = rigOf({gridMesh("flag", {3, 3}, {5, 3, 5}, along, {0, -1, 0}),
                                   gridMesh("pole", {2, 2}, {5, 3, 5}, -0.05f * along, {0, -3, 0})});
            const ClothSettings flag = presetFor(ClothPreset::Flag, rig, 0);
            QCOMPARE(flag.pins, side);
            QCOMPARE(glm::dot(flag.wind, along), 7.0f);
        }
    }
    void capsulesHoldTheBodyClosely() {
        const Cloth& cloth = *loadedSample("cape").cloth();
        const std::vector<Collider>& colliders = cloth.attachments[0].colliders;
        const auto thigh = std::ranges::find(colliders, "thigh.L", &Collider::joint);
        QVERIFY(thigh != colliders.end());
        QCOMPARE_GT(std::abs(glm::normalize(thigh->to - thigh->from).y), 0.95f);
        VERIFY_NEAR((thigh->fromRadius + thigh->toRadius) / 2, 0.075, 0.015);
        // Nothing of the back, from the calves to under the shoulders, is further out than the cloth's thickness.
        const std::vector<PosedMesh> rest = deformRig(*cloth.rig, evaluatePose(*cloth.rig));
        for (const int mesh : cloth.body) {
            for (const vec3& vertex : rest[mesh].positions) {
                const auto distanceOf = [&](const Collider& own) { return own.atRest().distanceTo(vertex); };
                if (vertex.y > 0.4f && vertex.y < 1.3f && vertex.z < 0) {
                    QCOMPARE_LT(std::ranges::min(std::views::transform(colliders, distanceOf)),
                                cloth.garments[0].parameters.thickness);
                }
            }
        }
    }

    void paintedPullWorksWhereTheGarmentHasNone() {
        const Rig rig = rigOf({gridMesh("sheet", {2, 2}, vec3(0), {1, 0, 0}, {0, 0, 1})});
        ClothSettings garment = presetSettings(ClothPreset::Free, "sheet", 1);
        garment.stamps = {{Paint::Pull, vec3(0), 10, 0.5f}};
        VERIFY_NEAR(shownAfter(10, rig, garment)[0].y, -9.81 / (0.5 * paintedPull), 1e-4);
    }

    void aLoosePieceHangsByItselfOrMovesWithWhatItLiesOn() {
        Mesh mesh = gridMesh("cloth", {5, 5}, {0, 2, 0}, {1, 0, 0}, {0, -1, 0});
        for (const Mesh& piece : {gridMesh("", {2, 2}, {0.4f, 1.3f, 0.005f}, {0.1f, 0, 0}, {0, -0.1f, 0}),
                                  gridMesh("", {2, 3}, {3, 1.5f, 0}, {0.2f, 0, 0}, {0, -0.5f, 0})}) {
            mesh.indices.append_range(std::views::transform(
                piece.indices, [first = mesh.vertexCount()](std::uint32_t i) { return i + first; }));
            mesh.positions.append_range(piece.positions);
            mesh.normals.append_range(piece.normals);
        }
        mesh.influences = {};
        bindRigidly(mesh);
        ClothSettings garment = presetSettings(ClothPreset::Cape, "cloth", 1);
        garment.wind = {0, 0, 4};
        garment.subdivides = false;
        const std::vector<vec3> blown = shownAfter(2, rigOf({mesh}), garment);
        VERIFY_NEAR(glm::distance(blown[25], blown[17]), glm::distance(mesh.positions[25], mesh.positions[17]), 0.01);
        QCOMPARE_GT(blown[25].z, 0.1f);
        VERIFY_NEAR(blown[29], mesh.positions[29], 1e-5);
        VERIFY_NEAR(blown[33].x, 3, 0.01);
        QCOMPARE_GT(blown[33].z, 0.1f);

        // Under a rule that cannot pin it, the piece is free, and falls straight down.
        mesh.colours.resize(mesh.positions.size());
        mesh.colours[0] = vec3(1);
        std::tie(garment.pins, garment.pull, garment.wind) = std::tuple(PinRule::Colour, 0.0f, vec3(0));
        VERIFY_NEAR(shownAfter(0.1, rigOf({mesh}), garment)[33].x, 3, 0.01);
    }

    void everyWayOfSkinningAndMorphsMoveThePins() {
        for (int method = 0; method < 4; ++method) {
            const auto rig = std::make_shared<Rig>(randomRig(7, {.meshes = 1, .influences = 12, .method = method}));
            const ClothSettings garment{
                .mesh = rig->meshes[0].name, .subdivides = false, .pins = PinRule::Top, .pinFraction = 1};
            REQUIRE(cloth, setUpCloth(rig, {{garment}}));
            const std::vector<vec3> rest = deformRig(*rig, evaluatePose(*rig))[0].positions;
            const std::vector<vec3> posed = deformRig(*rig, evaluatePose(*rig, 0, 0.25f))[0].positions;
            const std::vector<vec3> particles = ClothTrack({cloth, 0}).particlesAt(0.25);
            for (const auto& [particle, atRest] : std::views::zip(particles, cloth->attachments[0].rest)) {
                VERIFY_NEAR(particle + cloth->origin, posed[std::ranges::find(rest, atRest) - rest.begin()], 1e-4);
            }
        }
    }

    void aSubdividedMeshHasTheMeansOfItsSkinAndMorphs() {
        for (const int method : {0, 1}) {
            // With every vertex at one place, skinning is linear in the weights, so a middle is posed to the mean.
            Rig rig = randomRig(3, {.meshes = 1, .morphs = 0, .method = method});
            std::ranges::fill(rig.meshes[0].positions, vec3(1, 2, 3));
            const Mesh finer = subdivided(rig.meshes[0]);
            QCOMPARE(finer.triangleCount(), 4 * rig.meshes[0].triangleCount());
            const std::vector<vec3> x = deformMesh(finer, evaluatePose(rig, 0, 0.3f)[0]).positions;
            for (std::size_t i = 0; i < finer.indices.size(); i += 12) {
                VERIFY_NEAR(x[finer.indices[i + 1]], (x[finer.indices[i]] + x[finer.indices[i + 3]]) / 2.0f, 1e-4);
            }
        }
        Mesh square = squareRig().meshes[0];
        setMorph(square, square.positions);
        square.morphTargets = {{"double"}};
        const Mesh finer = subdividedUpTo(square, 30);
        QCOMPARE(finer.vertexCount(), 25);
        for (int i = 0; i < 25; ++i) {
            VERIFY_NEAR(deformVertex(finer, {{glm::mat4(1)}, {1}}, i).position, 2.0f * finer.positions[i], 1e-6);
        }
    }

    void aCoarseMeshIsSimulatedFinelyAndBakedSoByChoice() {
        ClothSettings garment = presetSettings(ClothPreset::Cape, "square", 1);
        garment.particles = 100;
        for (const bool subdividesMesh : {false, true}) {
            garment.subdividesMesh = subdividesMesh;
            const LoadedScene loaded = loadRig(squareRig(), {.cloth = {.garments = {garment}, .isLive = true}});
            QCOMPARE(loaded.cloth()->particleCount(), 81U);
            QCOMPARE(loaded.rig()->vertexCount(), subdividesMesh ? 81 : 4);
        }
    }

    void softerFabricsDroopFurther() {
        const Rig rig = rigOf({gridMesh("shelf", {13, 4}, {0, 2, 0}, {0.6f, 0, 0}, {0, 0, 0.15f})});
        ClothSettings garment = presetSettings(ClothPreset::Cape, "shelf", 0.6f);
        std::tie(garment.pins, garment.pinFraction, garment.pull, garment.subdivides) =
            std::tuple(PinRule::Left, 0.76f, 0.0f, false);
        float height = 2;
        for (const Fabric fabric : {Fabric::Leather, Fabric::Cotton, Fabric::Silk}) {
            applyFabric(fabric, garment);
            QCOMPARE(fabricOf(garment), fabric);
            const float tip = shownAfter(5, rig, garment).back().y;
            QCOMPARE_LT(tip, std::exchange(height, tip) - 0.005f);
        }
    }

    void scrubbingGivesWhatPlayingDoes() {
        const ClothRun run{loadedSample("cape").cloth(), 2, true};
        ClothTrack scrubbed(run);
        for (const double time : {1.7, 0.31, 1.2, 0.0, 1.19, 1.7}) {
            QVERIFY(scrubbed.particlesAt(time) == ClothTrack(run).particlesAt(time));
        }
    }

    void aBakeCarriesTheClothAndClosesItsLoop() {
        const LoadedScene& loaded = loadedSample("cape");
        std::array<Result<Vat>, 2> bakes;
        for (const int i : {0, 1}) {
            withThreads(1 + 3 * i, [&] {
                bakes[i] = bakeInMemory({*loaded.rig(), loaded.cloth()}, {.format = PixelFormat::Exr32}, std::array{2});
            });
        }
        REQUIRE(vat, bakes[0]);
        QVERIFY(vat.positions == bakes[1]->positions);
        const auto capeAt = [&](float phase) {
            return playBake({std::make_shared<Vat>(vat), {0}}, {.clips = {Playhead{0, phase}}}).back().positions;
        };
        QCOMPARE_LT(worstDistance(capeAt(0), capeAt(1)), 1e-4f);
        QCOMPARE_GT(worstDistance(capeAt(0.5f),
                                  deformRig(*loaded.rig(), evaluatePose(*loaded.rig(), 2, 0.375f)).back().positions),
                    0.05f);
    }

    void aBlendedLoopIsCollidedAgain() {
        const LoadedScene& loaded = loadedSample("cape");
        const ClothClip& run = loaded.clothPreview()->baked();
        QVERIFY(run.loops);
        QCOMPARE_LT(run.worst().depth(), ClothStrain::allowedDepth);
        QCOMPARE_LT(run.worst().stretch, ClothStrain::allowedStretch);
        int asked = 0;
        const ClothMotion still{.duration = 1,
                                .nodesAt = [&](float) { return worldMatrices(*loaded.rig(), restPose, 0); }};
        VERIFY_ERROR(simulateClip(*loaded.cloth(), still, nullptr, [&](float) { return ++asked < 3; }), "cancelled");
        const LoadedScene falling = hangingSquare(0, 1 / 60.0f);
        VERIFY_ERROR(planBake({*falling.rig(), falling.cloth()}, {}), "would fall for ever");
        Scene onPlane = falling.scene();
        onPlane.cloth.garments[0].colliders = {{{.from = {0, -1, 0}, .shape = ColliderShape::Plane}}};
        VERIFY_OK(planBake({*falling.rig(), setUpCloth(falling.rig(), onPlane.cloth).value()}, {}));
    }

    void pinnedVerticesStayPinnedWhenTheMeshIsReduced() {
        REQUIRE(loaded, capeWith([](ClothSettings& cape) { cape.particles = 60; }));
        const Frame frame = makeFrame(loaded, {.time = 1});
        const std::size_t topRows = std::size_t{37} * 4;
        const std::vector<vec3> skinned = deformRig(*frame.rig, frame.character().pose).back().positions;
        const std::vector<vec3> hasCloth = poseOnCpu(frame).back().positions;
        QCOMPARE_LT(worstDistance(std::span(hasCloth).first(topRows), std::span(skinned).first(topRows)), 1e-3f);
    }

    void nothingGivesNaN() {
        for (unsigned seed = 0; seed < 60; ++seed) {
            const std::vector<PosedMesh> posed = poseOnCpu(makeFrame(abusedCloth(seed), {.time = 1}));
            QVERIFY2(std::ranges::all_of(posed[0].positions, isFinite<3>) &&
                         std::ranges::all_of(posed[0].normals, isFinite<3>),
                     qPrintable(QString::number(seed)));
        }
    }

    void badSettingsAreRefusedByName() {
        VERIFY_ERROR(capeWith([](ClothSettings& cape) { cape.pull = -1; }), "pull is -1");
        VERIFY_ERROR(capeWith([](ClothSettings& cape) { cape.pull = NAN; }), "pull is nan");
        VERIFY_ERROR(capeWith([](ClothSettings& cape) { cape.damping = 1; }), "damping is 1");
        VERIFY_ERROR(capeWith([](ClothSettings& cape) { cape.substeps = 0; }), "substeps is 0");
        VERIFY_ERROR(capeWith([](ClothSettings& cape) { cape.colliders = {{{.joint = "hips", .fromRadius = 0}}}; }),
                     "radius");
        VERIFY_ERROR(capeWith([](ClothSettings& cape) { cape.colliders = {{{.joint = "tail"}}}; }),
                     "no joint named \"tail\"");
        VERIFY_ERROR(capeWith([](ClothSettings& cape) { cape.followers = {"cape"}; }), "twice");
        VERIFY_ERROR(validate(ClothScene{.step = 0}), "step is 0");
    }

    void aProjectKeepsEveryClothSetting() {
        Scene scene = abusedCloth(3).scene();
        scene.source = "sample:cape";
        scene.cloth.loop = true;
        ClothSettings& garment = scene.cloth.garments[0];
        garment.followers = {"a", "b"};
        garment.stamps = {{Paint::MaxDistance, {1, 2, 3}, 0.1f, 0.3f}};
        garment.colliders = {{{"hips", {1, 2, 3}, {4, 5, 6}, 0.1f, 0.2f},
                              {"", {1, 2, 3}, {4, 5, 6}, 0.1f, 0.1f, ColliderShape::Box, {10, 20, 30}}}};
        std::tie(garment.subdividesMesh, garment.hitsGround, scene.cloth.floor, scene.cloth.findsTravel) =
            std::tuple(true, false, -2.0f, false);
        scene.cloth.clips = {{"run", {vec3(1, 2, 3), vec3(0), 1.5f, "walk"}}, {"walk", {.settle = 1}}};
        scene.cloth.garments.push_back(presetSettings(ClothPreset::Hair, "hair", 1));
        const Scratch scratch;
        VERIFY_OK(writeProject(scene, scratch / "p.rigkiln"));
        QCOMPARE(readProject(scratch / "p.rigkiln").value(), scene);
    }
};

RK_SUITE(ClothTest);
#include "cloth_test.moc"
