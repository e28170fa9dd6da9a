#include "core/assets/rig/serial.h"
#include "core/documents/project/links.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/asset.h"
#include "core/documents/workspace/collect.h"
#include "tests/support/cache_files.h"
#include "tests/support/external_gltf.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

class CollectTest : public QObject {
    Q_OBJECT

    /// Collects a scene whose files lie in "art", deletes that folder, moves the copy, and reads it from there.
    static Result<Scene> collectAndMove(const Scratch& scratch, const Scene& scene) {
        RK_CHECK(collectProject(scene, "shot", scratch / "out"));
        std::filesystem::remove_all(scratch / "art");
        std::filesystem::rename(scratch / "out", scratch / "moved");
        return readProject(scratch / "moved/shot.rigkiln");
    }

    /// A digest of the meshes, clips, textures and findings that a scene loads, or the reason why it does not load.
    static std::string contentOf(const Scene& scene) {
        const Result<Asset> asset = loadAsset(scene);
        return asset ? digestOf(*asset->rig) : asset.error().message;
    }

private Q_SLOTS:
    void theCopyLoadsAsTheOriginalDidOnceThatIsGone() {
        const Scratch scratch;
        const auto clip = [&](const std::string& name, float length) {
            return writeExternalGltf(scratch / name, length, "clip.bin", "");
        };
        Scene scene{.source = toText(writeExternalGltf(scratch / "art/rigs/hero.gltf", 1, "hero.bin", "../maps/a.png")),
                    .animations = {clip("art/a/run.gltf", 2), clip("art/b/run.gltf", 3), scratch / "art/library"},
                    .bakeFolder = scratch / "game"};
        clip("art/library/jumps/hop.gltf", 4);
        std::ignore = scratch.write("art/library/notes.txt", "not used");
        scene.look.skyFile = scratch.write("art/sky.hdr", "sky");
        scene.crowd.positions = toText(scratch.write("art/places.csv", "x,y,z"));
        scene.crowd.role.tintMask = toText(scratch.write("art/a/mask.png", "first"));
        scene.crowd.extras.push_back({.role = {.tintMask = toText(scratch.write("art/b/MASK.png", "second"))}});
        REQUIRE(original, loadAsset(scene));
        QVERIFY(original.rig->clips.size() == 4 && original.rig->textures.size() == 1);

        REQUIRE(copy, collectAndMove(scratch, scene));
        QCOMPARE(contentOf(copy), digestOf(*original.rig));
        QVERIFY(isFile(toPath(copy.source).parent_path() / "../maps/a.png")); // Other programs find it too.
        QVERIFY(!isPresent(copy.animations[2] / "notes.txt"));
        QCOMPARE(*readFile(copy.look.skyFile), "sky");
        QVERIFY(*readFile(toPath(copy.crowd.positions)) == "x,y,z" && copy.crowd.placement == scene.crowd.placement);
        QCOMPARE(*readFile(toPath(copy.crowd.role.tintMask)), "first");
        QCOMPARE(copy.crowd.extras[0].role.tintMask, toText(scratch / "moved/shot_files/crowd/MASK/MASK.png"));
        QCOMPARE(copy.bakeFolder, scratch / "moved/shot_baked");
    }

    void aTextureWithAnAbsolutePathGoesBesideItsRig() {
        const Scratch scratch;
        const Scene scene{.source = toText(writeExternalGltf(scratch / "art/rigs/hero.gltf", 1, "hero.bin",
                                                             toText(scratch / "art/far/away/a.png")))};
        const std::string original = contentOf(scene);
        REQUIRE(copy, collectAndMove(scratch, scene));
        QCOMPARE(contentOf(copy), original);
        QVERIFY(isFile(scratch / "moved/shot_files/rigs/hero/a.png"));
    }

    void sequencesCachesAndMaterialLibrariesComeAlong() {
        const Scratch scratch;
        for (int frame = 0; frame < 3; ++frame) {
            std::ignore = scratch.write(formatted("art/wave_{}.obj", frame + 1), triangleObj(risingTriangle()[frame]));
        }
        std::ignore = scratch.write("art/paint.mtl", "newmtl red\nKd 1 0 0\n");
        std::ignore = scratch.write("art/rise.mc", mayaCacheFile(risingTriangle()));
        const Scene cached{.source = toText(scratch.write("art/sheet.obj", "mtllib paint.mtl\nusemtl red\n" +
                                                                               triangleObj(risingTriangle()[0]))),
                           .animations = {scratch.write("art/rise.xml", mayaDescription())}};
        Scene scene{.source = toText(scratch / "art/wave_1.obj")};
        Scene inner = cached;
        inner.crowd.extras.push_back({toText(scratch / "art/sheet.rigkiln")}); // It is in its own crowd.
        VERIFY_OK(writeProject(inner, scratch / "art/sheet.rigkiln"));
        scene.crowd.extras = inner.crowd.extras;
        VERIFY_OK(loadAsset(cached));
        const std::array originals{contentOf(scene), contentOf(cached)};

        REQUIRE(copy, collectAndMove(scratch, scene));
        REQUIRE(innerCopy, readProject(toPath(copy.crowd.extras[0].source)));
        QCOMPARE(contentOf(copy), originals[0]);
        QCOMPARE(contentOf(innerCopy), originals[1]);
        QVERIFY(missingFiles(innerCopy).empty() && isFile(scratch / "moved/shot_files/rigs/sheet/paint.mtl"));
    }

    void nothingIsReplacedAndAFailureLeavesNothing() {
        const Scratch scratch;
        Scene scene{.source = toText(writeExternalGltf(scratch / "art/hero.gltf", 1, "hero.bin", "a.png"))};
        std::ignore = scratch.write("out/shot.rigkiln", "mine");
        std::ignore = scratch.write("out/shot_2_files/notes.txt", "mine too");
        const auto before = contentsOf(scratch / "out");

        Result<CollectedProject> made = cancelled();
        for (int allowed = 0; !made; ++allowed) { // This cancels at each point in turn, until there is none left.
            QVERIFY2(made.error().kind == Error::Kind::Cancelled, errorOf(made).c_str());
            QVERIFY(contentsOf(scratch / "out") == before);
            made = collectProject(scene, "shot", scratch / "out",
                                  [asked = std::make_shared<int>(0), allowed](float) { return (*asked)++ < allowed; });
        }
        QCOMPARE(made->project, scratch / "out/shot_3.rigkiln");
        QVERIFY(made->files.size() == 3 && *readFile(scratch / "out/shot.rigkiln") == "mine");

        std::filesystem::remove(scratch / "art/a.png");
        QCOMPARE(collectProject(scene, "shot", scratch / "out").value().findings.at(0).code, "missing-texture");
        scene.animations = {scratch / "art"};
        VERIFY_ERROR(collectProject(scene, "shot", scratch / "art/copy"), "would take the copies too");
        scene.animations = {scratch / "gone.glb"};
        VERIFY_ERROR(collectProject(scene, "shot", scratch / "never"), "gone.glb");
        QVERIFY(!isPresent(scratch / "never") && contentsOf(scratch / "art/copy").empty());
    }
};

RK_SUITE(CollectTest);
#include "collect_test.moc"
