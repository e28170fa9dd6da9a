#include "core/base/maths.h"
#include "core/documents/compare/cloth_parity.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "core/playback/reference/reference_renderer.h"
#include "render/model/cloth_solver.h"
#include "render/renderer/device_renderer.h"
#include "tests/support/cloths.h"
#include "tests/support/program/devices.h"
#include "tests/support/rigs.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// A sample whose cloth the device simulates.
LoadedScene live(std::string_view name) {
    Scene scene = loadedSample(name).scene();
    scene.cloth.isLive = true;
    scene.cloth.garments[0].settleSteps = 0;
    scene.cloth.garments[0].substeps = 2; // Software drivers are slow at contacts.
    return LoadedScene::build(scene, &loadedSample(name)).value();
}

} // namespace
class DeviceClothTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void initTestCase_data() { addBackendRows(); }
    void init() { failOnWarnings(); }

    void smallAndLargeGarmentsSolveAsOnTheCpu() {
        OPEN_DEVICE(renderer);
        std::array garments{busySheet(), busySheet(), busySheet()};
        garments[1].parameters = {.substeps = 2, .iterations = 5, .damping = -5, .pull = 100};
        garments[2].particles.resize(70);
        for (Batch& batch : garments[1].batches) {
            batch.kind = batch.kind == ConstraintKind::Bend ? ConstraintKind::Fold : batch.kind;
        }
        CpuClothSolver cpu(garments, CpuClothSolver::Kernel::Plain);
        const ClothState expected = simulate(cpu, garments, 12, busyPose, 1 / 120.0f);
        for (const std::size_t largeFrom : {1024, 65, 0}) {
            gpu::DeviceClothSolver device(dynamic_cast<DeviceRenderer&>(renderer).device(), garments, largeFrom);
            const float worst = worstDistance(positionsIn(simulate(device, garments, 12, busyPose, 1 / 120.0f), 0.7f),
                                              positionsIn(expected, 0.7f));
            QVERIFY2(worst < 5e-5f,
                     formatted("{} m apart, where garments are large from {} particles", worst, largeFrom).c_str());
        }
    }

    void everyKindOfContactIsAsOnTheCpu() {
        OPEN_DEVICE(renderer);
        for (const ContactCase& own : contactCases()) {
            CpuClothSolver cpu(own.garments);
            const std::vector<glm::vec3> expected = positionsIn(simulate(cpu, own.garments, 16, own.poseAt));
            for (const std::size_t largeFrom : {1024, 0}) {
                gpu::DeviceClothSolver device(dynamic_cast<DeviceRenderer&>(renderer).device(), own.garments,
                                              largeFrom);
                const float apart =
                    worstDistance(positionsIn(simulate(device, own.garments, 16, own.poseAt)), expected);
                // Where edges slide over edges, rounding alone grows to most of a millimetre in these frames.
                QVERIFY2(apart < (own.poseAt ? 2e-4f : 3e-3f),
                         qPrintable(QString("%1 from %2: %3").arg(own.name).arg(largeFrom).arg(apart)));
            }
        }
    }

    void morphsAndDualQuaternionsMoveThePins() {
        OPEN_DEVICE(device);
        const Rig rig = randomRig(7, {.meshes = 1, .method = 2});
        const ClothSettings garment{
            .mesh = rig.meshes[0].name, .subdivides = false, .pins = PinRule::Top, .pinFraction = 1};
        const Frame frame = makeFrame(loadRig(rig, {.cloth = {.garments = {garment}, .isLive = true}}), {.time = 0.25});
        QCOMPARE_LT(worstDistance(device.particles(frame).value(), particlesOnCpu(frame)), 1e-4f);
    }
    void aCalmCapeAgreesWithinATwentiethOfAMillimetre() {
        OPEN_DEVICE(renderer);
        std::array cape{makeSheet()};
        cape[0].parameters.pull = 400;
        const auto breeze = [](int) { return ClothPose{.wind = {0, 0, -2}}; };
        CpuClothSolver cpu(cape);
        gpu::DeviceClothSolver device(dynamic_cast<DeviceRenderer&>(renderer).device(), cape);
        QCOMPARE_LT(worstDistance(positionsIn(simulate(device, cape, 150, breeze)),
                                  positionsIn(simulate(cpu, cape, 150, breeze))),
                    5e-5f);
    }

    void aFreeSheetSagsByGravityOverPull() {
        OPEN_DEVICE(device);
        for (const float rate : {60.0f, 120.0f, 240.0f}) {
            VERIFY_NEAR(
                1.6 - boundsOf(device.pose(makeFrame(hangingSquare(400, 1 / rate, 1.6f), {.time = 10})).value()).min.y,
                24.525e-3, 2e-5);
        }
    }

    void theSamplesStayWithinTheirControlAndDrawAlike() {
        OPEN_DEVICE(device);
        for (const std::string_view name : {"cape", "hair"}) {
            FrameRequest request = requestFor(loadedSample(name), {320, 240});
            request.time = 0.41;
            Frame frame = makeFrame(live(name), request);
            frame.cloth().track = guidedBy(frame.cloth().track);
            ReferenceRenderer cpu;
            REQUIRE(parity, measureClothParity(frame, cpu, device));
            QVERIFY2(parity.agrees() && parity.samples.size() == 15, plotAsText(parity).c_str());
            // What the device simulates is what it draws, unless it is given other particles.
            const std::vector<PosedMesh> expected = poseOnCpu(withParticlesOf(device, frame).value());
            REQUIRE(drawn, device.pose(frame));
            for (std::size_t i = 0; i < drawn.size(); ++i) {
                QCOMPARE_LT(worstDistance(drawn[i].positions, expected[i].positions), 2e-5f);
            }
            QCOMPARE(verdict(device, frame), "agrees");
            frame.cloth().time = 0.5;
            VERIFY_OK(device.render(frame));
            QCOMPARE(device.status().resourcesCreated, 0);
        }
    }

    void scrubbingBackGivesWhatPlayingDid() {
        OPEN_DEVICE(device);
        const LoadedScene cape = live("cape");
        const auto at = [&](double time) { return device.particles(makeFrame(cape, {.time = time})).value(); };
        const std::vector<glm::vec3> played = at(0.55);
        QVERIFY(at(0.6) != played);
        QVERIFY(at(0.55) == played);
    }

    void motionFollowsTheClothWithOrWithoutCompute() {
        OPEN_DEVICE(device);
        OPEN_DEVICE(plain, .compute = false);
        Scene scene = live("hair").scene();
        scene.display = ViewMode::Motion;
        scene.time = 0.3;
        REQUIRE(loaded, LoadedScene::build(scene, &loadedSample("hair")));
        scene.cloth = {};
        REQUIRE(skinned, LoadedScene::build(scene, &loaded));
        for (Renderer* renderer : {&device, &plain}) {
            QCOMPARE(verdict(*renderer, makeFrame(loaded, requestFor(loaded, {320, 240}))), "agrees");
            QCOMPARE_LT(poseError(*renderer, makeFrame(skinned, {.time = 0.3})), 1e-5f);
        }
    }

    void nothingGivesNaN() {
        OPEN_DEVICE(device);
        for (unsigned seed = 0; seed < 12; ++seed) {
            const std::vector<PosedMesh> posed = device.pose(makeFrame(abusedCloth(seed), {.time = 0.5})).value();
            QVERIFY2(std::ranges::all_of(posed[0].positions, isFinite<3>) &&
                         std::ranges::all_of(posed[0].normals, isFinite<3>),
                     qPrintable(QString::number(seed)));
        }
    }
};

RK_SUITE(DeviceClothTest);
#include "device_cloth_test.moc"
