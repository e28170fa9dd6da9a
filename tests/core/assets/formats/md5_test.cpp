#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "tests/support/md5_texts.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;
using glm::vec3;

namespace {

Result<LoadedScene> load(const QByteArray& mesh, const QByteArray& clip) {
    const Scratch scratch;
    return LoadedScene::build(
        {.source = toText(scratch.write("body.md5mesh", mesh)), .animations = {scratch.write("twist.MD5ANIM", clip)}});
}

} // namespace

class Md5Test : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void keepsEveryOffsetWhateverTheLineEnds() {
        for (const auto& [start, lineEnd] : {std::pair{"", "\n"}, {"\xef\xbb\xbf", "\r\n"}, {"\n", "\n\n"}}) {
            REQUIRE(loaded, load(start + meshText().replace("\n", lineEnd), start + clipText().replace("\n", lineEnd)));
            QCOMPARE(loaded.asset().clipLabels, std::vector<std::string>{"twist"});
            QCOMPARE(loaded.duration(), 1 / 60.0f);
            // In the file's space these are (4, 0, 1) and (1, 3, 2).
            VERIFY_NEAR(poseOnCpu(makeFrame(loaded, {}))[0].positions[0], vec3(4, 1, 0), 1e-5);
            VERIFY_NEAR(poseOnCpu(makeFrame(loaded, {.time = 1}))[0].positions[0], vec3(1, 2, -3), 1e-5);
        }
    }

    void takesTheClipsBesideTheMeshThatFitIt() {
        const Scratch scratch;
        std::ignore = scratch.write("b.md5anim", clipText());
        std::ignore = scratch.write("a.md5anim", clipText());
        std::ignore = scratch.write("other.md5anim", clipText().replace("tip", "tail"));
        std::ignore = scratch.write("cut.md5anim", clipText().chopped(20));
        REQUIRE(asset, loadAsset({.source = toText(scratch.write("body.md5mesh", meshText()))}));
        QCOMPARE(asset.clipLabels, (std::vector<std::string>{"a", "b"}));
        QCOMPARE(std::ranges::count(asset.rig->findings, "clip-left-out", &Finding::code), 2);
    }

    void namesTheLineOfAFault() {
        VERIFY_ERROR(load(meshText().replace("tri 0 0 1 2", "tri 0 0 1 3"), clipText()),
                     "line 16: expected a whole number from 0 to 2");
        VERIFY_ERROR(load(meshText().replace("numverts 3", "numverts 2000000000"), clipText()),
                     "more than the rest of the file");
        VERIFY_ERROR(load(meshText().replace("4 1\n", "4 2\n"), clipText()), "takes 2 weights from number 4");
        VERIFY_ERROR(load(meshText().replace("0.5", "-0.5"), clipText()), "must not be negative");
        VERIFY_ERROR(load(meshText().replace("0.5", "0,5"), clipText()), "found 0,5");
        VERIFY_ERROR(load(meshText(), clipText().replace("frameRate 60", "frameRate 0")), "frameRate");
        VERIFY_ERROR(load(meshText(), clipText().replace("36 0", "36 1")), "line 9");
        VERIFY_ERROR(load(meshText(), clipText().replace("numFrames 2", "numFrames 1")), "follows all");
    }

    void aFileCutShortAnywhereIsAnError() {
        for (qsizetype size = 1; size + 2 < clipText().size(); size += 3) {
            VERIFY_ERROR(load(meshText().left(size), clipText()), "body.md5mesh: ");
            VERIFY_ERROR(load(meshText(), clipText().left(size)), "twist.MD5ANIM: ");
        }
    }
};

RK_SUITE(Md5Test);
#include "md5_test.moc"
