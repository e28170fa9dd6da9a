
#include "core/documents/workspace/frames.h"
#include "tests/support/bakes.h"
#include "tests/support/known_poses.h"
#include "tests/support/program/devices.h"
#include "tests/support/rigs.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

Texture smoothNoise(unsigned seed, bool srgb, Wrap wrap) {
    Random random(seed);
    QImage image(8, 8, QImage::Format_ARGB32);
    for (int i = 0; i < 64; ++i) {
        image.setPixel(
            i % 8, i / 8,
            qRgba(random.below(256), 60 + random.below(196), 160 + random.below(96), 80 + random.below(176)));
    }
    return {.encoded = encodePng(image.scaled(256, 200, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)),
            .srgb = srgb,
            .wrapU = wrap,
            .wrapV = wrap};
}

/// A square that uses every feature of a material.
Rig decoratedSquare(Wrap wrap) {
    Rig rig = squareRig();
    for (glm::vec2& uv : rig.meshes[0].uvs) {
        uv = 1.6f * uv - 0.3f;
    }
    rig.meshes[0].colours = {{1, 1, 1}, {1, 0.5, 0.5}, {0.5, 1, 0.5}, {0.5, 0.5, 1}};
    rig.textures = {smoothNoise(1, true, wrap), smoothNoise(2, false, wrap), smoothNoise(3, false, wrap),
                    smoothNoise(4, true, wrap)};
    rig.materials[0] = {.emissive = glm::vec3(0.1f),
                        .metallic = 0.7f,
                        .roughness = 0.9f,
                        .normalScale = 0.6f,
                        .alphaCutoff = 0.5f,
                        .doubleSided = true,
                        .baseColourTexture = 0,
                        .metallicRoughnessTexture = 1,
                        .normalTexture = 2,
                        .emissiveTexture = 3};
    return rig;
}

} // namespace

class DeviceTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void initTestCase_data() { addBackendRows(); }

    // The validation layer's findings, and Qt's own, arrive as warnings.
    void init() { failOnWarnings(); }

    void drawsTheCharacterAsTheCpuDoesAtEachSizeAndSampling() {
        OPEN_DEVICE(device);
        const LoadedScene& loaded = loadedSample("character");
        for (const auto& [size, samples] : {std::pair{glm::ivec2(320, 240), 1}, {{201, 333}, 1}, {{320, 240}, 4}}) {
            FrameRequest request = requestFor(loaded, size);
            request.time = 0.3;
            request.samples = samples;
            QCOMPARE(verdict(device, makeFrame(loaded, request)), "agrees");
        }
    }

    void drawsFromInsideTheSubject() {
        OPEN_DEVICE(device);
        const Camera camera{.target = {0.1f, 1.2f, 0}, .distance = 0.16f, .fieldOfView = 2};
        QCOMPARE(verdict(device, makeFrame(loadedSample("character"), {0, camera, {320, 240}})), "agrees");
    }

    void drawsEveryMaterialFeatureFromBothSides() {
        OPEN_DEVICE(device);
        for (const auto& [wrap, yaw] : {std::pair{Wrap::Repeat, 0.5f}, {Wrap::Mirror, -0.9f}, {Wrap::Clamp, 2.8f}}) {
            QCOMPARE(verdict(device,
                             makeFrame(loadRig(decoratedSquare(wrap)), {0, {.distance = 4, .yaw = yaw}, {320, 240}})),
                     "agrees");
        }
    }

    void drawsEmissionOnTheSecondUvSetAloneAndInACrowd() {
        OPEN_DEVICE(device);
        Rig rig = decoratedSquare(Wrap::Repeat);
        rig.clips = turningSquare().clips;
        rig.materials[0].emissiveTexture = rig.materials[0].baseColourTexture;
        rig.materials[0].emissive = glm::vec3(0.8f);
        rig.materials[0].emissiveOnSecondUvs = true;
        rig.meshes[0].furtherUvs = {{{0, 0}, {0, 0.7f}, {0.4f, 0.7f}, {0.4f, 0}}};
        QCOMPARE(verdict(device, makeFrame(loadRig(rig), {0, {.distance = 4, .yaw = 0.5f}, {320, 240}})), "agrees");
        for (const float crossover : {0.0f, 64.0f}) {
            const LoadedScene crowd =
                loadRig(rig, {.crowd = {.shown = true, .count = 30, .skinned = 0, .crossover = crossover}});
            QCOMPARE(verdict(device, makeFrame(crowd, requestFor(crowd, {320, 240}))), "agrees");
        }
    }
    void drawsACrowdAsTheCpuDoesFromEitherFormat() {
        OPEN_DEVICE(device);
        Scene scene = loadedSample("crowd").scene();
        scene.crowd.count = 23;
        scene.time = 7.3;
        for (const PixelFormat format : {PixelFormat::Exr16, PixelFormat::Exr32}) {
            scene.bake = {.format = format, .maxSize = format == PixelFormat::Exr16 ? 4096 : 300};
            REQUIRE(loaded, LoadedScene::build(scene, &loadedSample("crowd")));
            QCOMPARE(verdict(device, makeFrame(loaded, requestFor(loaded, {480, 270}))), "agrees");
            QCOMPARE_LT(poseError(device, makeFrame(loaded, {.time = 0.4})), 1e-5f);
        }
    }

    void playsBonesAsTheCpuDoes() {
        for (const bool compute : {true, false}) {
            OPEN_DEVICE(device, .compute = compute);
            Scene scene = loadedSample("crowd").scene();
            scene.crowd.count = 23;
            scene.crowd.behaviour = Behaviour::CrossFade;
            scene.crowd.clips = {"walk"};
            scene.crowd.crossover = 3;
            scene.time = 7.3;
            scene.bake = {.fps = 6, .mode = compute ? "bone-weighted" : "bone"};
            REQUIRE(loaded, LoadedScene::build(scene, &loadedSample("crowd")));
            QCOMPARE(verdict(device, makeFrame(loaded, requestFor(loaded, {480, 270}))), "agrees");
        }
    }

    void playsAClipThatNeedsSeveralTextureLayers() {
        OPEN_DEVICE(device);
        const LoadedScene loaded = loadRig(randomRig(2, {.vertices = 2000}),
                                           {.clip = "long", .crowd = {true, 1}, .bake = {.fps = 500, .maxSize = 64}});
        for (const double time : {0.1, 0.5, 0.9, 1.3}) {
            QCOMPARE_LT(poseError(device, makeFrame(loaded, {.time = time})), 1e-5f);
        }
    }

    void posesAsTheCpuDoes() {
        OPEN_DEVICE(device);
        for (const RigSize size :
             {RigSize{}, RigSize{.method = 1}, RigSize{.morphs = 0, .method = 1}, RigSize{.method = 2},
              RigSize{.method = 3},
              RigSize{.meshes = 1, .vertices = 3000, .joints = 4096, .influences = 12, .morphs = 256}}) {
            QCOMPARE_LT(poseError(device, makeFrame(loadRig(randomRig(3, size)), {.time = 0.5})), 1e-5f);
        }
    }

    void scattersSkinAsTheCpuDoesInEveryMode() {
        OPEN_DEVICE(device);
        Frame frame = makeFrame(loadedSample("skin"), requestFor(loadedSample("skin"), {400, 240}));
        frame.materials[0].skin = Skin{.radius = 0.004f, .colour = {0.2f, 1, 0.5f}};
        std::vector<QImage> pictures;
        for (const Scattering scattering : {Scattering::Off, Scattering::PreIntegrated, Scattering::ScreenSpace}) {
            frame.scattering = scattering;
            QCOMPARE(verdict(device, frame), "agrees");
            pictures.push_back(device.render(frame).value());
        }
        QCOMPARE_GT(std::min(differingPixels(pictures[0], pictures[1]), differingPixels(pictures[0], pictures[2])),
                    300);
        OPEN_DEVICE(simple, .floatTargets = false);
        QCOMPARE(simple.render(frame).value(), pictures[1]);
        QVERIFY(simple.status().notice.contains("pre-integrated"));
        frame.samples = 4;
        frame.size = {401, 241};
        QCOMPARE(verdict(device, frame), "agrees");
    }

    void showsEveryViewAsTheCpuDoes() {
        OPEN_DEVICE(device);
        Scene scene = loadedSample("crowd").scene();
        scene.time = 0.31;
        scene.crowd.count = 2;
        scene.joint = "thigh.L";
        std::optional<LoadedScene> loaded = loadedSample("crowd");
        for (const bool crowd : {false, true}) {
            for (const ViewMode display :
                 {ViewMode::Weights, ViewMode::BakeError, ViewMode::Motion, ViewMode::Shaded}) {
                scene.crowd.shown = crowd;
                scene.display = display;
                loaded = LoadedScene::build(scene, &*loaded).value();
                QCOMPARE(verdict(device, makeFrame(*loaded, requestFor(*loaded, {320, 240}))), "agrees");
            }
        }
    }

    void posesPublicRigsAsKnown() {
        OPEN_DEVICE(device);
        if (knownRigFolders().empty()) {
            QSKIP("RIGKILN_RIGS does not lead to a folder of rigs");
        }
        for (const Path& folder : knownRigFolders()) {
            QVERIFY2(worstPoseError(folder, device) <= 1e-4, toText(folder).c_str());
        }
    }
};

RK_SUITE(DeviceTest);
#include "device_test.moc"
