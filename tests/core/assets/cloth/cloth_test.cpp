#include "core/assets/cloth/proxy.h"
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
    return LoadedScene::build(scene, &loadedSample("cape"));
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
            return loadRig(rig, {.cloth = {{garment}}}).cloth()->garments[0].particles;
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

    void capsulesFitTheLimbsAndKeepTheCapeOut() {
        const LoadedScene& loaded = loadedSample("cape");
        const std::vector<Collider>& colliders = loaded.cloth()->attachments[0].colliders;
        const auto thigh = std::ranges::find(colliders, "thigh.L", &Collider::joint);
        QVERIFY(thigh != colliders.end());
        QCOMPARE_GT(std::abs(glm::normalize(thigh->to - thigh->from).y), 0.95f);
        VERIFY_NEAR((thigh->fromRadius + thigh->toRadius) / 2, 0.069, 0.012);
        const Frame frame = makeFrame(loaded, {.time = 2});
        const Capsule last =
            loaded.cloth()->poses(loaded.clip(), frame.cloth().track->run().clipTime(2), 2)[0].colliders.back();
        for (const vec3& particle : particlesOnCpu(frame)) {
            QCOMPARE_GT(glm::distance(particle, last.from), 0.999f * last.fromRadius);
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

    void aBakedLoopKeepsItsEdgesLengths() {
        const std::shared_ptr<const Cloth>& cloth = loadedSample("cape").cloth();
        const Garment& cape = cloth->garments[0];
        // Contacts strain the live cloth too, so that is the measure.
        const auto strainIn = [&](const std::vector<vec3>& frame) {
            float worst = 0;
            for (const Batch& batch : cape.batches) {
                for (const Constraint& edge :
                     std::span(cape.constraints)
                         .subspan(batch.first, batch.kind == ConstraintKind::Distance ? batch.count : 0)) {
                    worst = std::max(
                        worst, std::abs(glm::distance(frame[edge.particles[0]], frame[edge.particles[1]]) - edge.rest));
                }
            }
            return worst;
        };
        ClothTrack live({cloth, 2, true, 0, 0.75});
        const std::vector<std::vector<vec3>> baked = bakeParticles(cloth, 2, 19, 0.75f).value();
        int asked = 0;
        VERIFY_ERROR(bakeParticles(cloth, 2, 19, 0.75f, [&](float) { return ++asked < 3; }), "cancelled");
        for (int frame = 0; frame < 19; ++frame) {
            QCOMPARE_LT(strainIn(baked[frame]), strainIn(live.particlesAt(3 + frame / 24.0)) + 0.002f);
        }
        const LoadedScene falling = hangingSquare(0, 1 / 60.0f);
        VERIFY_ERROR(planBake({*falling.rig(), falling.cloth()}, {}), "would fall for ever");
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
        garment.colliders = {{{"hips", {1, 2, 3}, {4, 5, 6}, 0.1f, 0.2f}}};
        scene.cloth.garments.push_back(presetSettings(ClothPreset::Hair, "hair", 1));
        const Scratch scratch;
        VERIFY_OK(writeProject(scene, scratch / "p.rigkiln"));
        QCOMPARE(readProject(scratch / "p.rigkiln").value(), scene);
    }
};

RK_SUITE(ClothTest);
#include "cloth_test.moc"
