#include "core/documents/compare/baseline.h"
#include "tests/support/gltf_builder.h"
#include "tests/support/program/devices.h"
#include "tests/support/program/run.h"

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

/// A triangle with the clips "slide" and "rise up", in which it travels `distance` metres.
QByteArray triangleWithTwoClips(float distance, float seconds = 2) {
    GltfBuilder file;
    const int times = file.floats("SCALAR", {0, seconds});
    for (const int clip : {0, 1}) {
        glm::vec3 end(0);
        end[clip] = distance;
        file.set(QString("animations/%1").arg(clip),
                 QString(R"({"name": "%1", "samplers": [{"input": %2, "output": %3}],
                             "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})")
                     .arg(clip == 0 ? "slide" : "rise up")
                     .arg(times)
                     .arg(file.floats("VEC3", {0, 0, 0, end.x, end.y, 0})));
    }
    return file.glb();
}

/// Returns "ASSET, CLIP: STATUS" for each case, sorted.
QStringList casesOf(const ProgramRun& run) {
    QStringList cases;
    for (const QJsonValue own : run.json()["cases"].toArray()) {
        cases << QString("%1, %2: %3").arg(own["asset"].toString(), own["clip"].toString(), own["status"].toString());
    }
    cases.sort();
    return cases;
}

} // namespace

/// Runs `compare` over folders, and `report`, in the real program.
class CompareLibraryTest : public QObject {
    Q_OBJECT

    [[nodiscard]] ProgramRun run(const QString& arguments) const { return runProgram(scratch_->path(), arguments); }

    std::optional<Scratch> scratch_;

private Q_SLOTS:
    void init() {
        scratch_.emplace();
        std::ignore = scratch_->write("rigs/a.glb", triangleWithTwoClips(1));
        std::ignore = scratch_->write("rigs/more/b é.glb", triangleWithTwoClips(2));
    }

    void aBadFileIsOneCaseAndShardsAddUpToTheWhole() {
        std::ignore = scratch_->write("rigs/cut.glb", triangleWithTwoClips(1).chopped(9));
        const QString compare = "compare rigs rigs/a.glb --all-clips --size 32x32 --backend cpu --json --label abc123 ";
        const ProgramRun whole = run(compare + "--report whole");
        QCOMPARE(casesOf(whole),
                 (QStringList{"rigs/a.glb, rise up: passed", "rigs/a.glb, slide: passed", "rigs/cut.glb, : error",
                              "rigs/more/b é.glb, rise up: passed", "rigs/more/b é.glb, slide: passed"}));
        QCOMPARE(whole.code, 2);
        QCOMPARE(whole.json()["runs"][0]["label"].toString(), "abc123");
        QCOMPARE(readFile(*scratch_ / "whole/junit.xml").value().count("<testcase"), 5);
        for (const int count : {2, 4}) { // With four shards for three sources, the clips are shared out.
            QString folders;
            for (int index = 0; index < count; ++index) {
                folders += QString(" part%1-%2").arg(index).arg(count);
                QVERIFY(
                    casesOf(run(compare + QString("--shard %1/%2 --report part%1-%2").arg(index).arg(count))).size() <
                    5);
            }
            const ProgramRun merged = run("report merge --json -o all" + folders);
            QCOMPARE(casesOf(merged), casesOf(whole));
            QVERIFY(merged.json()["missing"].toArray().isEmpty());
        }
        const ProgramRun partial = run("report merge part0-2 -o all");
        QVERIFY2(partial.out.contains("Shard 1/2 is missing") && partial.code != 0, partial.out);
    }

    void aFailedCaseHasACauseAndACommandThatWorksInAnotherCheckout() {
        const ProgramRun failed =
            run(QString(R"(compare "%1" --all-clips --size 64x64 --inject stale-pose --report r --json)")
                    .arg(toQString(*scratch_ / "rigs/more")));
        NEED_BACKEND(failed.code != 3, failed.out.constData());
        QCOMPARE(failed.code, 1);
        const QJsonValue own = failed.json()["cases"][1];
        QCOMPARE(own["cause"]["name"].toString(), "stale-pose");
        QVERIFY(readFile(*scratch_ / "r" / toPath(own["page"].toString())).value().contains("data:image/png"));

        const Scratch other;
        std::ignore = other.write("rigs/more/b é.glb", triangleWithTwoClips(2));
        const ProgramRun again =
            runProgram(other.path(), own["command"].toString().section(' ', 1) + " --report single --json");
        QCOMPARE(again.json()["clip"].toString(), "rise up");
        QVERIFY2(own["summary"].toString().endsWith(again.json()["backends"][0]["stages"][1]["summary"].toString("?")),
                 again.error);
        QCOMPARE(casesOf(runProgram(other.path(), "report merge single -o all --json")),
                 QStringList{"rigs/more/b é.glb, rise up: failed"});
        QCOMPARE(run("compare rigs --size 64x64 --against opengl --inject flip-normals --json")
                     .json()["summary"]["failed"]
                     .toInt(),
                 2);
    }

    void aShardThatCouldNotReadItsSourceDoesNotPass() {
        const QString compare = "compare rigs/a.glb --all-clips --size 32x32 --backend cpu ";
        QCOMPARE(run(compare + "--shard 1/2 --report one").code, 0);
        std::ignore = scratch_->write("rigs/a.glb", "broken");
        QCOMPARE(run(compare + "--shard 2/2 --report two").code, 2);
        QCOMPARE(run("report merge one two -o all").code, 2);
    }

    void whatAnAssetHasLostOrGainedFails() {
        QCOMPARE(run("compare rigs --all-clips --backend cpu --size 32x32 --frames all:24 --save-baseline saved").code,
                 0);
        const QString compare = "compare rigs --all-clips --backend cpu --baseline saved --json --report review";
        std::ignore = scratch_->write("rigs/a.glb", GltfBuilder().glb());
        QCOMPARE(run(compare).out.count("the clip is gone"), 2);
        std::ignore = scratch_->write(
            "rigs/a.glb", GltfBuilder().animate("translation", "LINEAR", {0}, 0).set("nodes/0/mesh", "null").glb());
        QCOMPARE(casesOf(run(compare)).filter("a.glb").filter("passed").size(), 0);
        QVERIFY(run(compare).code != 0);

        // These clips are twice as long, and the same as before in their first halves.
        std::ignore = scratch_->write("rigs/a.glb", triangleWithTwoClips(2, 4));
        std::ignore = scratch_->write("rigs/new.glb", triangleWithTwoClips(1, 1));
        QCOMPARE(casesOf(run(compare)).filter("a.glb").filter("failed").size(), 2);
        QCOMPARE(run("report accept review --baseline saved").code, 0);
        for (const auto& [file, frames] :
             {std::pair{"saved/rigs/a.glb/slide.rkcapture", 5U}, {"saved/rigs/new.glb/slide.rkcapture", 2U}}) {
            REQUIRE(sampling, Baseline::samplingOf(*scratch_ / file)); // A frame each second, as the folder had.
            QVERIFY2(sampling.frameCount == frames && sampling.size == glm::ivec2(32), file);
        }
    }

    void aFolderOfBaselinesIsReviewedAndAccepted() {
        const QString compare = "compare rigs --all-clips --backend cpu --size 32x32 --json ";
        QCOMPARE(run(compare + "--save-baseline saved").code, 0);
        QCOMPARE(run(compare + "--baseline saved").code, 0);
        QCOMPARE(run("compare rigs/a.glb --clip slide --backend cpu --baseline saved").code, 0);

        std::ignore = scratch_->write("rigs/a.glb", triangleWithTwoClips(1.1f));
        std::filesystem::rename(*scratch_ / "rigs/more/b é.glb", *scratch_ / "rigs/c.glb");
        QCOMPARE(run("compare rigs/a.glb --backend cpu --save-baseline saved --json")
                     .json()["baselines"][0]["status"]
                     .toString(),
                 "kept");
        const QStringList changed = casesOf(run(compare + "--baseline saved --report review"));
        QCOMPARE(changed.filter("a.glb").filter("failed").size(), 2);
        QCOMPARE(changed.filter("c.glb").filter("not run").size(), 2);
        QCOMPARE(changed.filter("b é.glb").filter("failed").size(), 2);

        QVERIFY(run("report accept review --baseline saved --only slide").out.contains("2 accepted, 0 refused"));
        std::filesystem::remove_all(*scratch_ / "saved/rigs/more");
        QCOMPARE(casesOf(run(compare + "--baseline saved")),
                 (QStringList{"rigs/a.glb, rise up: failed", "rigs/a.glb, slide: passed",
                              "rigs/c.glb, rise up: not run", "rigs/c.glb, slide: passed"}));
        QCOMPARE(run("report accept review --baseline saved").code, 0);
        QCOMPARE(run(compare + "--baseline saved").code, 0);
    }
};

RK_SUITE(CompareLibraryTest);
#include "compare_library_test.moc"
