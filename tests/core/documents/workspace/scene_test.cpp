#include "core/base/maths.h"
#include "core/documents/project/project.h"
#include "core/playback/frame/posing.h"
#include "tests/support/gltf_builder.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

class SceneTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    /// Cancels at each point in turn where loading asks whether to go on.
    void loadingStopsWhereverItIsCancelled() {
        const Scratch scratch;
        GltfBuilder file;
        file.animate("translation", "LINEAR", {0, 1}, file.floats("VEC3", {0, 0, 0, 1, 0, 0}));
        std::ignore = scratch.write("clips/more.glb", file.glb());
        const Scene scene{.source = toText(scratch.write("rig.glb", file.glb())),
                          .animations = {scratch / "clips"},
                          .crowd = {.shown = true, .count = 2}};
        int points = 0;
        VERIFY_OK(LoadedScene::build(scene, nullptr, nullptr, [&](float) { return ++points > 0; }));
        QCOMPARE_GE(points, 8);
        for (int allowed = 0; allowed < points; ++allowed) {
            int asked = 0;
            const auto loaded = LoadedScene::build(scene, nullptr, nullptr, [&](float) { return asked++ < allowed; });
            QVERIFY2(!loaded && loaded.error().kind == Error::Kind::Cancelled, errorOf(loaded).c_str());
        }
    }
    void aProjectMovesWithItsFolder() {
        const Scratch scratch;
        const auto sceneIn = [&](const std::string& folder) {
            return Scene{.source = toText(scratch / folder / "rigs/hérö.glb"),
                         .animations = {scratch / folder / "run.fbx"},
                         .orientation = {Unit::Inches, UpAxis::Z},
                         .clip = "run",
                         .restPose = true,
                         .time = 0.1,
                         .crowd = {.shown = true,
                                   .count = 12,
                                   .spacing = 1.3f,
                                   .seed = 7,
                                   .placement = Placement::Ring,
                                   .behaviour = Behaviour::Walk,
                                   .clips = {"idle"},
                                   .extras = {{toText(scratch / "dog.glb"), {"trot"}, 0.5f, 0.4f}, {"sample:cape"}},
                                   .phaseSpread = 0.1f,
                                   .rateSpread = 0.2f,
                                   .scaleSpread = 0.3f,
                                   .tintSpread = 0.4f,
                                   .turnSpread = 0.5f,
                                   .hold = 2,
                                   .fade = 1,
                                   .speed = 1.1f,
                                   .roam = 3,
                                   .lodError = 0.5f,
                                   .skinned = 7,
                                   .crossover = 2.5f},
                         .bake = {29.97f,
                                  PixelFormat::Exr32,
                                  512,
                                  Switch::On,
                                  {"a", "b"},
                                  {"m"},
                                  {{"a", {0.5f, 1}}},
                                  "unity",
                                  "bone",
                                  Normals::Packed,
                                  true,
                                  Switch::Off,
                                  {{"a", true}, {"b", false}},
                                  true,
                                  RootMotion::Extract,
                                  "hips",
                                  {"hand"},
                                  2,
                                  {{"run", {{"step", 0.25f}}}},
                                  MeshFormat::Fbx,
                                  true,
                                  true,
                                  {0.001f, 123'456'789, 3, true, 60},
                                  false},
                         .bakeFolder = scratch / folder,
                         .camera = Camera{{0.1f, 2, 3}, 4.4f, 0.3f, -0.2f, 0.7f},
                         .skinning = {{"arm.L", {SkinMethod::Blended, 0.3f}}, {"head", {.points = true}}},
                         .skinMaterials = {{"face", {0.02f, {0.1f, 0.2f, 0.3f}, 0.4f}}},
                         .scattering = Scattering::PreIntegrated,
                         .display = ViewMode::Weights,
                         .joint = "hips"};
        };
        VERIFY_OK(writeProject(sceneIn("here"), scratch / "here/p.rigkiln"));
        std::filesystem::rename(scratch / "here", scratch / "there");
        REQUIRE(read, sceneFor(toText(scratch / "there/p.rigkiln")));
        QCOMPARE(read, sceneIn("there"));
    }

    void readsAVersionOneProjectAndNamesFaultsInIt() {
        const Scratch scratch;
        const auto read = [&](const QByteArray& rest) {
            return readProject(
                scratch.write("p.rigkiln", R"({"format": "rigkiln-project", "source": "sample:crowd", )" + rest));
        };
        REQUIRE(
            scene,
            read(
                R"("version": 1, "clip": "idle", "crowd": {"shown": true, "count": 9}, "bake": {"fps": 30, "format": "exr32"}})"));
        QCOMPARE(
            scene,
            (Scene{
                .source = "sample:crowd",
                .showsHidden = true,
                .swingsSpringBones = false,
                .cache = {.readsSequence = false},
                .clip = "idle",
                .crowd = {true, 9},
                .bake = {.fps = 30, .format = PixelFormat::Exr32, .meshFormat = MeshFormat::Glb, .keepMeshes = true}}));
        VERIFY_ERROR(read(R"("version": 1, "bake": {"fsp": 60}})"), R"(no bake setting named "fsp")");
        VERIFY_ERROR(read(R"("version": 3})"), "update Rigkiln");
        VERIFY_ERROR(read(R"("version": 1, "bake": {"fps": "fast"}})"), "bake.fps must be a finite number");
        VERIFY_ERROR(read(R"("version": 1, "bake": {"format": "gif"}})"), "choose from exr16, exr32");
        VERIFY_ERROR(read(R"("version": 1, "crowd": {"count": 0}})"), "a crowd of 0");
        VERIFY_ERROR(read("\n\"version\": 1,"), "line 2");
    }

    void framingFillsTheViewFromAnyDirection() {
        Random random(2);
        for (int round = 0; round < 100; ++round) {
            std::vector<vec3> points(30);
            const vec3 descriptor = 1.5f + random.vector();
            std::ranges::generate(points, [&] { return 100.0f + random.vector() * descriptor; });
            const glm::ivec2 size(200 + random.below(800), 200 + random.below(800));
            Camera camera{.yaw = random.between(-pi, pi), .pitch = random.between(-1.5f, 1.5f)};
            camera.frame(points, static_cast<float>(size.x) / static_cast<float>(size.y));
            const glm::mat4 toClip = makeView(camera, size, boundsOf(points)).toClip;
            float furthest = 0;
            for (const vec3& point : points) {
                const glm::vec4 clip = toClip * glm::vec4(point, 1);
                QVERIFY(clip.z > 0 && clip.z < clip.w);
                furthest = std::max({furthest, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
            }
            VERIFY_NEAR(furthest, 0.88, 1e-3);
        }
    }

    void aStageKeepsWhatAnEditLeavesValid() {
        const LoadedScene& first = loadedSample("crowd");
        Scene scene = first.scene();
        scene.crowd.count = 5;
        REQUIRE(fewer, LoadedScene::build(scene, &first));
        QVERIFY(fewer.asset().rig == first.asset().rig && fewer.vat() == first.vat());
        scene.bake.fps = 48;
        REQUIRE(finer, LoadedScene::build(scene, &fewer));
        QCOMPARE(finer.vat()->descriptor.frameCount(), 37);
    }

    void aSceneIsSalvagedWhenItsRigHasLostWhatItNames() {
        const Scene scene{.clip = "gone", .bake = {.clips = {"long", "gone"}}, .skinning = {{"lost", {}}}};
        VERIFY_ERROR(LoadedScene::build(scene, assetOf(randomRig(1))), "gone");
        REQUIRE(loaded, LoadedScene::salvage(scene, assetOf(randomRig(1))));
        QCOMPARE(loaded.scene(), (Scene{.bake = {.clips = {"long"}}}));
        QCOMPARE(loaded.renderAssets().findings.size(), 3U);
    }

    void aCrowdWhoseExtraHasMovedIsHiddenAndKeepsItsSettings() {
        const Scene scene{.crowd = {.shown = true, .extras = {{"/nowhere/dog.glb"}}}};
        VERIFY_ERROR(LoadedScene::build(scene, assetOf(randomRig(1))), "dog.glb");
        REQUIRE(loaded, LoadedScene::salvage(scene, assetOf(randomRig(1))));
        QVERIFY(!loaded.scene().crowd.shown && loaded.scene().crowd.extras == scene.crowd.extras);
        QVERIFY(loaded.renderAssets().findings.back().message.contains("dog.glb"));
    }

    void theCharacterStandsOnTheGroundAndItsClipsLoop() {
        const Rig& rig = *loadedSample("character").asset().rig;
        QCOMPARE(clipLabels(rig.clips), (std::vector<std::string>{"idle", "walk", "run"}));
        VERIFY_NEAR(loadedSample("character").renderAssets().restBounds.size().y, 1.75, 0.03);
        for (int clip = 0; clip < 3; ++clip) {
            const auto at = [&](float fraction) {
                return deformRig(rig, evaluatePose(rig, clip, fraction * rig.clips[clip].duration));
            };
            const std::vector<PosedMesh> first = at(0);
            const std::vector<PosedMesh> last = at(1);
            for (std::size_t i = 0; i < first.size(); ++i) {
                QCOMPARE_LT(worstDistance(first[i].positions, last[i].positions), 1e-6f);
            }
            for (const float planted : {0.05f, 0.15f, 0.3f, 0.55f, 0.75f}) {
                VERIFY_NEAR(boundsOf(at(planted)).min.y, 0.0, 0.02);
            }
        }
    }
};

RK_SUITE(SceneTest);
#include "scene_test.moc"
