#include "core/baking/bake/dry_run.h"
#include "core/baking/verify/verify.h"
#include "core/documents/workspace/last_bake.h"
#include "tests/support/bakes.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

class LastBakeTest : public QObject {
    Q_OBJECT

    static BakeJob jobFor(const Path& source, const BakeSettings& settings, int quarters = 1) {
        return BakeJob::of({.source = toText(source), .bake = settings}, assetOf(turningSquare(quarters))).value();
    }

private Q_SLOTS:
    void aFolderTellsWhetherItsBakeStillHolds() {
        using enum LastBake::State;
        const Scratch scratch;
        const Path folder = scratch / "out";
        const BakeSettings settings = withPreset("unity");
        const BakeJob job = jobFor(scratch / "rig.glb", settings);
        const auto stateFor = [&](const BakeJob& own) { return findLastBake(own, folder).value().state; };
        QCOMPARE(stateFor(job), Missing);

        REQUIRE(written, job.run(folder));
        QCOMPARE(filesOfBake(written.manifestFile, written.manifest), listFolder(folder, false).files);
        QCOMPARE(stateFor(job), UpToDate);
        QCOMPARE(stateFor(jobFor(scratch / "rig.glb", withPreset("unity", {.fps = 5}))), OutOfDate);
        QCOMPARE(stateFor(jobFor(scratch / "rig.glb", settings, 2)), OutOfDate);
        QCOMPARE(stateFor(jobFor(scratch / "other/rig.glb", settings, 2)), OfAnotherRig);
        std::filesystem::remove(folder / toPath(written.manifest.mesh.name));
        QCOMPARE(stateFor(job), FilesChanged);
    }

    void aClipHasOneRmsWhereverItIsMeasured() {
        for (const BakeSettings& settings :
             {BakeSettings(), BakeSettings{.fps = 3}, withPreset("babylon"), withPreset("babylon", {.fps = 3})}) {
            const Scratch scratch;
            const BakeJob job = jobFor(scratch / "rig.glb", settings);
            REQUIRE(estimate, dryRunBake(*job.rig, settings));
            REQUIRE(written, job.run(scratch.path()));
            REQUIRE(stored, StoredBake::open(written.manifestFile));
            REQUIRE(verified, verifyBake(stored, {job.rig.get()}));
            const float rms = written.manifest.errors.at(0).rms();
            QCOMPARE_GT(rms, 0);
            VERIFY_NEAR(estimate.errors.at(0).rms(), rms, 1e-3 * rms);
            VERIFY_NEAR(verified.errors.at(0).rms(), rms, 1e-3 * rms);
        }
    }
};

RK_SUITE(LastBakeTest);
#include "last_bake_test.moc"
