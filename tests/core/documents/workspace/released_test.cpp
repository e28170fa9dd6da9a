#include "core/baking/bake/options.h"
#include "core/baking/files/stored_bake.h"
#include "core/baking/verify/verify.h"
#include "core/base/json.h"
#include "core/documents/compare/baseline.h"
#include "core/documents/workspace/bake_job.h"
#include "core/documents/workspace/frames.h"
#include "core/playback/frame/posing.h"
#include "core/playback/reference/reference_renderer.h"
#include "tests/support/bakes.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

/// Files that earlier releases stored must open whole.
class ReleasedTest : public QObject {
    Q_OBJECT

    const Path release_ = toPath(qEnvironmentVariable("RIGKILN_SOURCE")) / "tests/data/0.1.0";

private Q_SLOTS:
    void aBakeIsSoundAndPlaysAsItDid_data() {
        QTest::addColumn<QString>("folder");
        QTest::newRow("vertex") << "vertex";
        QTest::newRow("bones") << "bones";
    }

    void aBakeIsSoundAndPlaysAsItDid() {
        QFETCH(const QString, folder);
        const Path file = release_ / toPath(folder) / "character_vat.json";
        REQUIRE(bake, StoredBake::open(file));
        REQUIRE(found, verifyBake(bake));
        QVERIFY(found.faults.empty() && found.warnings.empty());
        REQUIRE(againstRig, verifyBake(bake, {loadedSample("character").rig().get()}));
        QVERIFY(againstRig.faults.empty() && !againstRig.leftOut.empty());

        const std::vector<Json> samples =
            Json::parse(*readFile(file.parent_path() / "expected.json"))["samples"].items();
        QVERIFY(!samples.empty());
        for (const Json& sample : samples) {
            REQUIRE(loaded, LoadedScene::build({.source = toText(file), .clip = sample["clip"].text()}));
            std::vector<glm::vec3> played;
            for (const PosedMesh& mesh : poseOnCpu(subjectAt(loaded, sample["time"].real()))) {
                played.append_range(mesh.positions);
            }
            VERIFY_NEAR(boundsOf(played).min, sample["bounds"].items()[0].vec3(), 2e-6);
            VERIFY_NEAR(boundsOf(played).max, sample["bounds"].items()[1].vec3(), 2e-6);
            for (const Json& point : sample["points"].items()) {
                QVERIFY(std::ranges::any_of(
                    played, [expected = point.vec3()](glm::vec3 own) { return glm::distance(own, expected) < 2e-6f; }));
            }
        }
    }

    void aReleasedDecoderIsBroughtUpToDate() {
        const Scratch scratch;
        std::filesystem::copy(release_ / "bones", scratch.path());
        REQUIRE(written, bakeToFolder(turningSquare(), withPreset("godot", {.mode = "compact"}), scratch.path()));
        QVERIFY(!std::ranges::contains(written.findings, "changed-decoder", &Finding::code));
        QVERIFY(readFile(scratch / "rigkiln_vat.gdshaderinc")->contains("vatPlayCompact"));
    }

    void aProjectOpensAndBakesWithItsOwnSettings() {
        REQUIRE(scene, sceneFor(toText(release_ / "cape.rigkiln")));
        QVERIFY(scene.cloth.garments.at(0).pull == 12 && scene.crowd.count == 200 && scene.tolerances.flip == 0.02f);
        const ClothSettings& cape = scene.cloth.garments[0];
        QVERIFY(scene.cloth.isLive && !scene.cloth.findsTravel && cape.iterations == 4 && cape.bendCompliance == 0.02f);
        QVERIFY(!cape.subdivides && !cape.hitsItself && cape.friction == 0 && cape.softness == 0 && cape.hitsGround);
        REQUIRE(loaded, LoadedScene::build(scene));
        REQUIRE(job, BakeJob::of(scene, loaded.asset()));
        const Scratch scratch;
        REQUIRE(written, job.run(scratch.path()));
        const VatDescriptor& descriptor = written.manifest.descriptor;
        QVERIFY(!std::ranges::contains(written.findings, "cloth-stretches", &Finding::code));
        QVERIFY(descriptor.frameCount() == 7 && descriptor.fps == 12 && descriptor.boneCount == 0);
    }

    void aBaselineAgreesWithTheCpuUpToMotion() {
        REQUIRE(loaded, LoadedScene::build({.source = toText(release_ / "vertex/character_vat.json")}));
        REQUIRE(baseline, Baseline::open(release_ / "run.rkcapture", loaded));
        ReferenceRenderer cpu;
        REQUIRE(run, Comparer(loaded, *baseline, cpu).run(baseline->requests()));
        for (const StageVerdict& verdict : run.verdicts()) {
            if (verdict.stage >= FrameStage::Vertices && verdict.stage <= FrameStage::Motion) {
                QVERIFY2(verdict.outcome == Outcome::Passed, verdict.summary.c_str());
            }
            QVERIFY2(verdict.outcome != Outcome::Failed, verdict.summary.c_str());
        }
    }

    void aBakeOfItsSourceReplacesItWithItsDecoder() {
        const Scratch scratch;
        for (const auto& [name, bytes] : contentsOf(release_ / "bones")) {
            std::ignore = scratch.write(name, bytes);
        }
        Scene scene{.source = "sample:character", .bake = {.clips = {"run"}}};
        applyPreset("godot", scene.bake);
        REQUIRE(job, BakeJob::of(scene, loadedSample("character").asset()));
        REQUIRE(written, job.run(scratch.path()));
        QVERIFY(!std::ranges::contains(written.findings, "changed-decoder", &Finding::code));
        QVERIFY(!isFile(scratch / "character_weights.exr") && isFile(scratch / "expected.json"));
    }
};

RK_SUITE(ReleasedTest);
#include "released_test.moc"
