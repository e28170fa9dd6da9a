#include "core/base/srgb.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "render/device/read_back.h"
#include "render/model/model.h"
#include "render/renderer/device_renderer.h"
#include "tests/support/program/devices.h"
#include "tests/support/rigs.h"

using namespace rigkiln;
using namespace rigkiln::gpu;
using namespace rigkiln::test;
using glm::vec3;

namespace {

/// The frame with its meshes posed by the CPU, and nothing left for a device to do but draw them.
Frame posedByCpu(Frame frame) {
    auto rig = std::make_shared<Rig>(*frame.rig);
    const std::vector<PosedMesh> posed = poseOnCpu(frame);
    for (std::size_t i = 0; i < posed.size(); ++i) {
        const Mesh& source = frame.rig->meshes[i];
        rig->meshes[i] = {.material = source.material,
                          .indices = source.indices,
                          .positions = posed[i].positions,
                          .normals = posed[i].normals,
                          .uvs = source.uvs,
                          .colours = source.colours};
        bindRigidly(rig->meshes[i]);
        frame.character().pose[i] = {{glm::mat4(1)}};
    }
    frame.rig = rig;
    return frame;
}

/// The square, sliding along X at one unit a second by a morph target, seen from the front.
LoadedScene slidingSquare() {
    Rig rig = squareRig();
    rig.meshes[0].morphTargets = {{}};
    setMorph(rig.meshes[0], std::vector(4, vec3(1, 0, 0)));
    rig.clips = {{"slide", 1, {{.property = Property::MorphWeights, .width = 1, .times = {0, 1}, .values = {0, 1}}}}};
    return loadRig(rig, {.bake = {.fps = 8}, .display = ViewMode::Motion});
}

} // namespace

class StreamsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void initTestCase_data() { addBackendRows(); }
    void init() { failOnWarnings(); }

    void eachStreamIsRewrittenAloneAndAWrongCountIsRefused() {
        OPEN_DEVICE(renderer);
        Device& device = dynamic_cast<DeviceRenderer&>(renderer).device();
        const Rig rig = squareRig();
        UploadQueue uploads;
        const MeshStreams mesh(device, uploads, rig.meshes[0]);
        std::array<std::vector<vec3>, 3> held;
        for (const int stream : {0, 1, 2, 1, 0, 2}) {
            const bool filled = !held[2].empty();
            held[stream] = std::vector(4, vec3(stream, filled, 7));
            VERIFY_OK(mesh.rewrite(device, static_cast<Stream>(stream), held[stream]));
            const PosedMesh first =
                readVertices(device, mesh.stream(Stream::Positions), mesh.stream(Stream::Normals), 4);
            const PosedMesh second =
                readVertices(device, mesh.stream(Stream::Colours), mesh.stream(Stream::Colours), 4);
            QVERIFY(!filled || held == (std::array{first.positions, first.normals, second.positions}));
        }
        VERIFY_ERROR(mesh.rewrite(device, Stream::Normals, std::vector<vec3>(5)),
                     "5 normals were given for a mesh of 4 vertices");
    }

    void aDevicePosedFrameIsTheCpuPosedOne() {
        OPEN_DEVICE(device);
        Scene pointSkinned = loadedSample("character").scene();
        for (const Mesh& mesh : loadedSample("character").rig()->meshes) {
            pointSkinned.skinning[mesh.name].points = true;
        }
        for (const LoadedScene& loaded : {loadedSample("pointskin"), loadedSample("character"),
                                          LoadedScene::build(pointSkinned, &loadedSample("character")).value()}) {
            FrameRequest request = requestFor(loaded, {1280, 720});
            request.time = 0.8;
            const QImage posedThere = device.render(makeFrame(loaded, request)).value();
            const QImage posedHere = device.render(posedByCpu(makeFrame(loaded, request))).value();
            QCOMPARE_LE(differingPixels(posedThere, posedHere), 6);
        }
    }

    void aSteadyFrameCreatesNothingAndUploadsOnlyThePose() {
        OPEN_DEVICE(device);
        Scene few = loadedSample("crowd").scene();
        few.crowd.count = 3;
        few.crowd.skinned = 0;
        few.crowd.crossover = 0;
        for (const LoadedScene& loaded : {loadedSample("skin"), loadedSample("pointskin"),
                                          LoadedScene::build(few, &loadedSample("crowd")).value(), slidingSquare()}) {
            FrameRequest request = requestFor(loaded, {64, 64});
            VERIFY_OK(device.render(makeFrame(loaded, request)));
            QCOMPARE_GT(device.status().resourcesCreated, 0);
            for (int frame = 1; frame <= 3; ++frame) {
                request.time = frame / 8.0;
                request.camera.orbit({0.1f, 0});
                VERIFY_OK(device.render(makeFrame(loaded, request)));
                QCOMPARE(device.status().resourcesCreated, 0);
                QCOMPARE_LE(device.status().bytesUploaded,
                            loaded.rig()->meshes.size() * 112); // Each mesh uploads two joints at most.
            }
        }
    }

    void motionComesFromTheLastFramesPositionsOrIsPosedAfterASeek() {
        OPEN_DEVICE(device);
        OPEN_DEVICE(plain, .compute = false);
        const LoadedScene loaded = slidingSquare();
        const Camera camera{.distance = 4, .yaw = 0, .pitch = 0, .fieldOfView = 2 * std::atan(1.0f)};
        // The square moves an eighth of a unit, where four units are half the view. Motion is halved, and points
        // backwards.
        const int expected = toByte(0.5f - motionGain / 8 / 4 / 2);
        for (Renderer* renderer : {&device, &plain}) {
            std::vector<std::size_t> uploaded;
            for (const double time : {0.5, 0.625, 0.625, 0.25}) {
                const QRgb centre = renderer->render(makeFrame(loaded, {time, camera, {64, 64}})).value().pixel(32, 32);
                QVERIFY(std::abs(qRed(centre) - expected) <= 1 && std::abs(qGreen(centre) - 128) <= 1);
                uploaded.push_back(renderer->status().bytesUploaded);
            }
            QVERIFY(renderer == &plain || (uploaded[3] == 2 * uploaded[1] && uploaded[2] == 0));
        }
    }

    void aLargeMeshArrivesOverSeveralFrames() {
        OPEN_DEVICE(device);
        Rig rig = squareRig();
        Mesh& mesh = rig.meshes[0];
        mesh.positions.resize(300'000);
        mesh.normals.resize(300'000);
        mesh.uvs.clear();
        bindRigidly(mesh);
        const LoadedScene loaded = loadRig(rig);
        Frame frame = makeFrame(loaded, requestFor(loaded, {128, 128}));
        frame.progressive = true;
        int frames = 0;
        do {
            VERIFY_OK(device.render(frame));
            QCOMPARE_LE(device.status().bytesUploaded, Model::bytesPerFrame + 48);
        } while (++frames < 10 && device.status().loaded < 1);
        QCOMPARE(frames, 3); // 64 bytes a vertex.
        QCOMPARE(verdict(device, frame), "agrees");
    }

    void withoutComputeTheCpuPosesAndSaysSo() {
        OPEN_DEVICE(device, .compute = false);
        const LoadedScene& loaded = loadedSample("pointskin");
        QCOMPARE(verdict(device, makeFrame(loaded, requestFor(loaded, {320, 240}))), "agrees");
        QVERIFY(device.status().notice.contains("no compute"));
        QCOMPARE(poseError(device, makeFrame(loaded, {.time = 1})), 0.0f);
    }
};

RK_SUITE(StreamsTest);
#include "streams_test.moc"
