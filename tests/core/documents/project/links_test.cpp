#include "core/documents/project/links.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

class LinksTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aSearchTakesTheNamesakeWhoseFoldersFitBest() {
        const Scratch scratch;
        const Path deep = scratch.write("new/a/b/c/d/e/rig.glb", "x");
        const Path knights = scratch.write("new/knight/run.glb", "x");
        const Path mages = scratch.write("new/mage/run.glb", "x");
        Scene scene{.source = toText(scratch / "old/rig.glb"),
                    .animations = {scratch / "old/mage/run.glb", scratch / "old/knight/run.glb"},
                    .boneMaps = {{scratch / "old/mage/run.glb", {{"head", "Neck"}}}}};
        const std::array folders{scratch / "new", scratch.path()}; // A file that is seen twice is still one.

        QCOMPARE(relinkUnder(scene, folders, SearchDepth::Near).relinked.size(), 2U);
        QCOMPARE(scene.animations, (std::vector{mages, knights}));
        QCOMPARE(scene.boneMapOf(mages).at("head"), "Neck");
        QCOMPARE(missingFiles(scene), std::vector{scratch / "old/rig.glb"});
        QVERIFY(relinkUnder(scene, folders, SearchDepth::Everything).ambiguous.empty());
        QCOMPARE(scene.source, toText(deep));
    }

    void aSearchDoesNotGuess() {
        const Scratch scratch;
        const std::vector twins{scratch.write("new/a/rig.glb", "x"), scratch.write("new/b/rig.glb", "x")};
        std::ignore = scratch.write("new/run.glb", "x");
        const Scene before{.source = toText(scratch / "old/rig.glb"),
                           .animations = {scratch / "old/a/run.glb", scratch / "old/b/run.glb",
                                          scratch.write("new/idle.glb", "x"), scratch / "old/idle.glb"}};
        Scene scene = before;
        const RelinkOutcome outcome = relinkUnder(scene, std::array{scratch.path()}, SearchDepth::Everything);
        QVERIFY(scene == before && outcome.relinked.empty());
        QCOMPARE(outcome.ambiguous.size(), 3U);
        QCOMPARE(outcome.ambiguous.at(scratch / "old/rig.glb"), twins);
    }

    void aMapMovesWholeFoldersOrNothing() {
        const Scratch scratch;
        const Path rig = scratch.write("new/rigs/rig.glb", "x");
        const Scene before{.source = toText(scratch / "old/rigs/rig.glb"),
                           .animations = {scratch / "older/run.glb", scratch / "old/walk.glb"},
                           .bakeFolder = scratch / "old/baked"};
        Scene scene = before;
        VERIFY_ERROR(remapLinks(scene, scratch / "old", scratch / "new"), "walk.glb, which does not exist");
        QVERIFY(scene == before);

        const Path walk = scratch.write("new/walk.glb", "x");
        VERIFY_OK(remapLinks(scene, scratch / "old", scratch / "new"));
        QVERIFY(scene == Scene({.source = toText(rig),
                                .animations = {scratch / "older/run.glb", walk},
                                .bakeFolder = scratch / "new/baked"}));
    }
};

RK_SUITE(LinksTest);
#include "links_test.moc"
