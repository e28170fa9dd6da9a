#include "core/assets/image/exr.h"
#include "core/baking/bake/in_memory.h"
#include "core/baking/bake/plan.h"
#include "core/baking/pipeline/write_bake.h"
#include "core/base/json.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/staging.h"
#include "tests/support/bakes.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

class BakeTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void countsFramesWithoutFloatNoise() {
        QCOMPARE(frameCountFor(1.375f, 24), 34);
        QCOMPARE(frameCountFor(2.54166675f, 24), 62);
        QCOMPARE(frameCountFor(0.8f, 24), 21);
        QCOMPARE(frameCountFor(0, 24), 2);
        for (int frames = 1; frames < 100'000; frames += 997) {
            QCOMPARE(frameCountFor(static_cast<float>(frames) / 30, 30), frames + 1);
        }
    }

    void wrapsRowsWithUnderOneTexelOfPaddingEach() {
        QCOMPARE(chooseLayout(8362, 4096).value(), (VatLayout{2788, 3}));
        Random random(1);
        for (int round = 0; round < 500; ++round) {
            const int vertices = 1 + random.below(maxVertices >> random.below(20));
            const VatLayout layout = chooseLayout(vertices, 4096).value();
            const int vertex = random.below(vertices);
            QVERIFY(layout.width <= 4096 &&
                    layout.texelsPerFrame() - vertices < static_cast<std::size_t>(layout.rowsPerFrame));
            QCOMPARE(layout.texelAt(layout.lookupUv(vertex)), layout.texel(vertex));
        }
        VERIFY_ERROR(chooseLayout(257, 16), "does not fit");
    }

    void splitsOnlyClipsThatNoPageHolds() {
        QCOMPARE(paginate(std::vector<FrameRange>{{0, 4}, {4, 5}, {9, 3}, {12, 23}, {35, 2}}, 10),
                 (std::vector<FrameRange>{{0, 9}, {9, 3}, {12, 10}, {22, 10}, {32, 5}}));
    }

    void storesTheDeltasOfTheFormulaAtEvenTimes() {
        const Scratch scratch;
        REQUIRE(vat, bakeAndOpen(turningSquare(), {.fps = 2.5f, .format = PixelFormat::Exr32, .tangents = Switch::On},
                                 scratch.path()));
        QCOMPARE(vat.descriptor.frameCount(), 4);
        REQUIRE(tangents, readImage(scratch / "square_tangent_0.exr"));
        for (int frame = 0; frame < 4; ++frame) {
            const float angle = pi / 6 * static_cast<float>(frame);
            const vec3 alongX(std::cos(angle) - 1, 0, -std::sin(angle));
            VERIFY_NEAR(vec3(vat.texel(vat.positions, frame, 1)), alongX, 1e-6);
            VERIFY_NEAR(vec3(vat.texel(vat.normals, frame, 1)), vec3(std::sin(angle), 0, std::cos(angle) - 1), 1e-6);
            VERIFY_NEAR(vec3(tangents.at(1, frame)), alongX, 1e-6);
        }
        QCOMPARE(vat.mesh->meshes[0].tangents[1], glm::vec4(1, 0, 0, 1));
        VERIFY_NEAR(vat.descriptor.clips[0].bounds.max, vec3(1, 1, 1), 1e-6);
    }

    void filesPlayBackAsTheRigPoses_data() {
        QTest::addColumn<int>("format");
        QTest::addColumn<int>("maxSize");
        QTest::addColumn<int>("vertices");
        QTest::newRow("point skin") << 1 << 4096 << 73;
        QTest::newRow("blended") << 1 << 4096 << 75;
        QTest::newRow("half") << 0 << 4096 << 72;
        QTest::newRow("float, many pages") << 1 << 32 << 72;
        QTest::newRow("half, wrapped, quick encoder") << 0 << 2048 << 1501;
        QTest::newRow("float, wrapped, quick encoder") << 1 << 2048 << 1501;
    }

    void filesPlayBackAsTheRigPoses() {
        QFETCH(const int, format);
        QFETCH(const int, maxSize);
        QFETCH(const int, vertices);
        const BakeSettings settings{.fps = 24, .format = static_cast<PixelFormat>(format), .maxSize = maxSize};
        const Rig rig = randomRig(5, {.vertices = vertices, .method = vertices});
        const Scratch scratch;
        REQUIRE(vat, bakeAndOpen(rig, settings, scratch.path()));
        REQUIRE(inMemory, bakeInMemory(rig, settings, std::array{0, 1}));
        QCOMPARE(vat.descriptor, inMemory.descriptor);
        QVERIFY(vat.positions == inMemory.positions && vat.normals == inMemory.normals);
        for (const int index : {0, 1}) {
            const VatClip& clip = vat.descriptor.clips[index];
            Box bounds;
            for (int frame = 0; frame < clip.frames.count; ++frame) {
                const float time =
                    clip.duration * static_cast<float>(frame) / static_cast<float>(clip.frames.count - 1);
                const std::vector<PosedMesh> posed = deformRig(rig, evaluatePose(rig, index, time));
                for (std::size_t m = 0; m < posed.size(); ++m) {
                    const Mesh& rest = vat.mesh->meshes[m];
                    for (int i = 0; i < rest.vertexCount(); ++i) {
                        const vec3 delta = vat.texel(vat.positions, clip.frames.first + frame,
                                                     vat.descriptor.layout.indexAt(rest.lookups[i]));
                        const float rounding = settings.format == PixelFormat::Exr16 ? glm::length(delta) / 2048 : 0;
                        VERIFY_NEAR(rest.positions[i] + delta, posed[m].positions[i], rounding + 2e-5);
                        bounds.add(rest.positions[i] + delta);
                    }
                }
            }
            QCOMPARE(clip.bounds, bounds);
        }
    }

    void theMeshHasPlainNodesAndKeepsItsTexture() {
        const Scratch scratch;
        const Rig& rig = *loadedSample("crowd").asset().rig;
        REQUIRE(vat, bakeAndOpen(rig, {.fps = 24, .clips = {"run"}}, scratch.path()));
        QCOMPARE(vat.mesh->textures.at(0).encoded, rig.textures[0].encoded);
        QCOMPARE(vat.mesh->materials, rig.materials);
        QVERIFY(std::ranges::all_of(worldMatrices(*vat.mesh, restPose, 0),
                                    [](const glm::mat4& m) { return m == glm::mat4(1); }));
        QVERIFY(vat.mesh->findings.empty());
    }

    void givesTheSameBytesOnAnyNumberOfThreads() {
        const Rig rig = randomRig(6, {.meshes = 1, .vertices = 17'000, .influences = 3});
        std::array<Scratch, 3> folders;
        for (const int i : {0, 1, 2}) {
            withThreads(1 + 2 * i, [&] { VERIFY_OK(bakeToFolder(rig, {.fps = 24}, folders[i].path())); });
            QVERIFY(contentsOf(folders[i].path()) == contentsOf(folders[0].path()));
        }
    }

    void aCancelledOrFailedBakeLeavesTheEarlierOneWhole() {
        const Scratch scratch;
        Rig rig = randomRig(7);
        VERIFY_OK(bakeToFolder(rig, {.fps = 5}, scratch.path()));
        std::filesystem::create_directories(scratch / "random_normal_1.exr/in the way");
        const auto before = contentsOf(scratch.path());
        VERIFY_ERROR(bakeToFolder(rig, {.fps = 24}, scratch.path(), [](float done) { return done < 0.5f; }),
                     "cancelled");
        QVERIFY(contentsOf(scratch.path()) == before);
        VERIFY_ERROR(bakeToFolder(rig, {.fps = 24, .maxSize = 140, .clips = {"long"}}, scratch / "random_vat.glb"),
                     "cannot make this folder");
        rig.clips[1].channels[1].values[7] = 1e6;

        VERIFY_ERROR(bakeToFolder(rig, {.fps = 24}, scratch.path()), "bake as exr32");
        QVERIFY(contentsOf(scratch.path()) == before);
        VERIFY_ERROR(bakeToFolder(rig, {.fps = 24, .format = PixelFormat::Exr32, .maxSize = 64}, scratch.path()),
                     "cannot replace");
        for (const auto& [name, bytes] : before) {
            QVERIFY(contentsOf(scratch.path())[name] == bytes);
        }
        QCOMPARE(contentsOf(scratch.path()).size(), before.size());
    }

    void aBakeKilledWhileMovingItsFilesIsRolledBack() {
        const Scratch scratch;
        REQUIRE(written, bakeToFolder(randomRig(8), {.fps = 24}, scratch.path()));
        const auto before = contentsOf(scratch.path());
        std::ignore = scratch.write(".random_vat.json.partial/new/random_vat.json", "the new manifest, not yet moved");
        std::filesystem::create_directories(scratch / ".random_vat.json.partial/old");
        for (const std::string name : {"random_vat.json", "random_vat.glb"}) {
            std::filesystem::rename(scratch / name, scratch / (".random_vat.json.partial/old/" + name));
        }
        std::ignore = scratch.write("random_vat.glb", "the new mesh");
        VERIFY_OK(openVat(written.manifestFile));
        QVERIFY(contentsOf(scratch.path()) == before);
    }

    void aSmallerBakeRemovesOnlyItsOwnOldPages() {
        const Scratch scratch;
        std::ignore = scratch.write("notes.txt", "mine");
        VERIFY_OK(bakeToFolder(randomRig(9), {.fps = 24, .maxSize = 32}, scratch.path()));
        VERIFY_OK(bakeToFolder(randomRig(9), {.fps = 24}, scratch.path()));
        QCOMPARE(contentsOf(scratch.path()).size(), 5U);
        REQUIRE(other, Staging::begin(manifestPath(scratch.path(), "random")));
        QVERIFY(other);
        VERIFY_ERROR(bakeToFolder(randomRig(9), {.fps = 24}, scratch.path()), "another run");
    }

    void refusesSettingsByName() {
        const Rig rig = randomRig(1);
        VERIFY_ERROR(planBake(rig, {.fps = -1}), "fps");
        VERIFY_ERROR(planBake(rig, {.fps = NAN}), "fps");
        VERIFY_ERROR(planBake(rig, {.fps = 24, .maxSize = 1 << 20}), "maximum size");
        VERIFY_ERROR(planBake(rig, {.fps = 24, .clips = {"lung"}}), R"(choose from "short", "long")");
        VERIFY_ERROR(planBake(squareRig(), {}), "no clips");
    }

    void readsAVersionOneManifestAndNamesFaultsInIt() {
        const Scratch scratch;
        VERIFY_OK(bakeToFolder(turningSquare(), {.fps = 2}, scratch.path()));
        const QByteArray text = R"({"format": "rigkiln-vat", "version": 1, "name": "square", "vertexCount": 4,
            "textureFormat": "exr16", "fps": 2, "width": 4, "rowsPerFrame": 1, "mesh": {"file": "square_vat.glb", "bytes": 1},
            "pages": [{"firstFrame": 0, "frameCount": 3, "height": 3, "position": {"file": "square_position_0.exr", "bytes": 1},
                       "normal": {"file": "square_normal_0.exr", "bytes": 1}}],
            "clips": [{"name": "turn", "duration": 1, "firstFrame": 0, "frameCount": 3, "bounds": {"min": [-1, -1, -1], "max": [1, 1, 1]}}]})";
        REQUIRE(vat, openVat(scratch.write("one.json", text)));
        QCOMPARE(vec3(vat.texel(vat.positions, 2, 1)), vec3(-1, 0, -1));
        QCOMPARE(vat.mesh->findings.at(0).code, "changed-file");
        const auto changed = [&](const char* from, const char* to) {
            return openVat(scratch.write("one.json", QByteArray(text).replace(from, to)));
        };
        VERIFY_ERROR(changed(R"("version": 1)", R"("version": 4)"), "update Rigkiln");
        VERIFY_ERROR(changed(R"("width": 4)", R"("width": 8)"), "it was resized");
        VERIFY_ERROR(changed(R"("vertexCount": 4)", R"("vertexCount": 5)"), "vertexCount");
        VERIFY_ERROR(changed("square_normal_0", "../elsewhere"), "beside the manifest");
        VERIFY_ERROR(changed("square_normal_0.exr", "square_vat.glb"), "not an EXR");
    }
};

RK_SUITE(BakeTest);
#include "bake_test.moc"
