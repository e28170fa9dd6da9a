#include "core/documents/compare/verdict.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"
#include "render/device/device.h"
#include "render/renderer/device_renderer.h"
#include "tests/support/program/devices.h"
#include "tests/support/rigs.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// Two characters that differ in every way, from close enough that each tier has some. Each of the sun's cascades takes
/// a software driver seconds, so only a ring has more than the first.
Frame mixedFrame(Placement placement, Behaviour behaviour, const std::function<void(Scene&)>& change = {}) {
    static LoadedScene loaded = loadedSample("crowd");
    Scene scene = loadedSample("crowd").scene();
    scene.crowd = {.shown = true,
                   .count = 3000,
                   .spacing = 3,
                   .placement = placement,
                   .behaviour = behaviour,
                   .clips = {"idle", "walk"},
                   .extras = {{"sample:pointskin", {}, 0.1f, 0.6f}},
                   .rateSpread = 0.6f,
                   .scaleSpread = 0.5f,
                   .tintSpread = 0.5f,
                   .turnSpread = 0.7f,
                   .hold = 1,
                   .skinned = 2,
                   .crossover = 3};
    if (change) {
        change(scene);
    }
    loaded = LoadedScene::build(scene, &loaded).value();
    FrameRequest request{
        1234.5, {.distance = 3.5f, .yaw = 3.9f, .pitch = 0.3f, .fieldOfView = 0.9f}, {320, 200}, 1, true};
    request.camera.target = makeFrame(loaded, request).crowd().crowd.instance(1).place({0, 1.2f, 0});
    Frame frame = makeFrame(loaded, request);
    if (placement != Placement::Ring) {
        frame.lighting.cascades.resize(1);
    }
    return frame;
}

} // namespace

class DeviceCrowdTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addBackendRows(); }
    void init() { failOnWarnings(); }

    void everyPlacementAndBehaviourIsTheCpusInEveryTier() {
        OPEN_DEVICE(device);
        std::int64_t dots = 0;
        for (const auto& [placement, behaviour] : {std::pair{Placement::Ring, Behaviour::Loop},
                                                   {Placement::Scatter, Behaviour::CrossFade},
                                                   {Placement::Grid, Behaviour::Walk}}) {
            const Frame frame = mixedFrame(placement, behaviour);
            QCOMPARE(verdict(device, frame), "agrees");
            const CrowdStatistics counts = device.status().crowd.value();
            ReferenceRenderer cpu;
            VERIFY_OK(cpu.render(frame));
            QCOMPARE(counts.tiers, cpu.status().crowd->tiers);
            QVERIFY(counts.tiers[skinnedTier] > 0 && counts.inCompute > 0 && counts.inCompute < counts.visible());
            QCOMPARE_LE(counts.instanceBytes, 68 * 3000);
            dots += counts.tiers[impostorTier];
        }
        QCOMPARE_GT(dots, 0);
    }

    void everyLayoutIsTheCpusWithAndWithoutCompute() {
        OPEN_DEVICE(device);
        OPEN_DEVICE(plain, .compute = false);
        const Scratch scratch;
        const Path list = scratch.write("a.csv", "x,y,z,heading,scale,group,clip,colour,phase\n"
                                                 "0,9,0,30,1.5,a,walk,red,0.3\n1,9,1\n2,,0,,0.5,b\n-1,8,2,,,,idle");
        for (const auto& [placement, behaviour] : {std::pair{Placement::Surface, Behaviour::Walk},
                                                   {Placement::AlongPath, Behaviour::Walk},
                                                   {Placement::Formation, Behaviour::Loop},
                                                   {Placement::List, Behaviour::CrossFade},
                                                   {Placement::Scatter, Behaviour::Walk}}) {
            const Frame frame = mixedFrame(placement, behaviour, [&](Scene& scene) {
                CrowdSettings& crowd = scene.crowd;
                crowd.count = 200;
                crowd.spacing = crowd.placement == Placement::Scatter ? 6 : 1;
                crowd.ground = crowd.placement == Placement::Scatter ? "" : "sample:hills";
                crowd.positions = toText(list);
                crowd.path = {{-40, 0, 0}, {0, 0, 10}, {30, 0, -20}};
                crowd.role = {
                    "a", {{255, 80, 80}, {80, 255, 80}}, {{loadedSample("crowd").asset().rig->meshes[1].name, "none"}}};
                crowd.extras = {{.clips = {"walk", "idle"}, .role = {.group = "b", .facing = 20}}};
                scene.bake.mode = "vertex";
            });
            QCOMPARE(verdict(device, frame), "agrees");
            QCOMPARE(verdict(plain, frame), "agrees");
        }
    }
    void viewsSamplesAndSkinAgreeOnBothPaths() {
        OPEN_DEVICE(device);
        for (const auto& change :
             std::array<std::function<void(Scene&)>, 3>{[](Scene& scene) { scene.display = ViewMode::Tiers; },
                                                        [](Scene& scene) { scene.display = ViewMode::Motion; },
                                                        [](Scene& scene) { scene.skinMaterials["skin"] = {}; }}) {
            Frame frame = mixedFrame(Placement::Grid, Behaviour::Walk, change);
            frame.crowd().crossover = 64;
            frame.samples = frame.showsMotion ? 4 : 1;
            QCOMPARE(verdict(device, frame), "agrees");
        }
    }

    void cullingChangesNoPixel() {
        OPEN_DEVICE(device);
        for (const Placement placement : {Placement::Scatter, Placement::Grid}) {
            Frame frame = mixedFrame(placement, Behaviour::Walk, [](Scene& scene) {
                scene.crowd.spacing = 0.5f;
                scene.crowd.count = 600;
                scene.crowd.role.tinted = {"skin"};
            });
            frame.crowd().crossover = 64;
            frame.view = makeView({.target = {0, 0.8f, 0}, .distance = 6, .pitch = 0}, frame.size,
                                  {glm::vec3(-40), glm::vec3(40)});
            QCOMPARE(verdict(device, frame), "agrees"); // The eye is among them, where most are hidden.
            REQUIRE(culled, device.render(frame));
            frame.crowd().culls = false;
            QCOMPARE(device.render(frame).value(), culled);
        }
    }
    void batchesAndOverflowingFragmentsChangeNoPixel() {
        OPEN_DEVICE(whole);
        OPEN_DEVICE(batched, .meshletsPerBatch = 60);
        OPEN_DEVICE(cramped, .maxFragments = 2000);
        const Frame frame = mixedFrame(Placement::Grid, Behaviour::Walk);
        REQUIRE(expected, whole.render(frame));
        QCOMPARE(whole.render(frame).value(), expected);
        QCOMPARE(whole.status().resourcesCreated, 0);
        QCOMPARE(cramped.render(frame).value(), expected);
        QCOMPARE(batched.render(frame).value(), expected);
        QVERIFY(whole.status().crowd->batches == 1 && batched.status().crowd->batches > 3);
    }

    void theComputeRasteriserDrawsWhatTheHardwareDoes() {
        OPEN_DEVICE(device);
        Frame frame = mixedFrame(Placement::Scatter, Behaviour::Loop);
        frame.crowd().crossover = 0;
        REQUIRE(hardware, device.capture(frame));
        QCOMPARE(device.status().crowd->inCompute, 0);
        hardware.ties = ReferenceRenderer().capture(frame).value().ties;
        frame.crowd().crossover = 64;
        REQUIRE(compute, device.capture(frame));
        const FrameVerdict judged = judge({frame, hardware, compute, nullptr}, {});
        QVERIFY2(judged.firstFailure() == nullptr && judged.covered > 3000, judged.decisive().summary.c_str());
    }

    void cutOutMeshesStayOnTheHardwarePath() {
        OPEN_DEVICE(device);
        Rig rig = *loadedSample("crowd").asset().rig;
        rig.materials[3].baseColour.a = 0.2f;
        rig.materials[3].alphaCutoff = 0.5f;
        const LoadedScene loaded =
            loadRig(rig, {.crowd = {.shown = true, .count = 30, .lodError = 0, .crossover = 64}});
        QCOMPARE(verdict(device, makeFrame(loaded, requestFor(loaded, {320, 200}))), "agrees");
        QCOMPARE(device.status().crowd->inCompute, 30);
    }

    void withoutComputeTheCpuListsTheSameCrowd() {
        OPEN_DEVICE(device, .compute = false);
        QCOMPARE(verdict(device, mixedFrame(Placement::Grid, Behaviour::Walk)), "agrees");
        QVERIFY(device.status().notice.contains("places and culls"));
    }

    void aCountPastTheDevicesLimitIsRefusedInWords() {
        OPEN_DEVICE(device);
        if (!dynamic_cast<DeviceRenderer&>(device).device().isSoftware()) {
            QSKIP("a graphics card may hold the largest crowd");
        }
        const Frame huge = mixedFrame(Placement::Grid, Behaviour::Loop, [](Scene& scene) {
            scene.crowd.count = CrowdSettings::maxInstances;
            scene.crowd.extras.push_back(scene.crowd.extras[0]);
        });
        VERIFY_ERROR(device.render(huge), "a crowd of 16,000,000 is more than it holds");
        VERIFY_OK(device.render(mixedFrame(Placement::Grid, Behaviour::Loop)));
    }
};

RK_SUITE(DeviceCrowdTest);
#include "device_crowd_test.moc"
