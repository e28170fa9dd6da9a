#include "core/documents/compare/baseline.h"
#include "core/documents/library/accept.h"
#include "core/documents/library/case_runner.h"
#include "core/documents/library/merge.h"
#include "core/documents/library/sources.h"
#include "tests/support/altered_renderer.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

#include <QXmlStreamReader>

using namespace rigkiln;
using namespace rigkiln::test;

namespace {

LibraryCase caseOf(std::string asset, CaseStatus status, std::string device = "card") {
    return {.asset = std::move(asset), .clip = "walk", .renderer = {"vulkan", std::move(device)}, .status = status};
}

Path writeShard(const Path& folder, Shard shard, std::vector<LibraryCase> cases, const std::string& label = {}) {
    LibraryWriter writer = LibraryWriter::begin(folder, shard, {}).value();
    cases[0].page = writer.addFile(cases[0], ".html", "pictures of " + cases[0].asset).value();
    std::ignore =
        writer.finish({{newLibraryRun({.info = RunInfo::now(label)}, "job", shard)}, std::move(cases)}).value();
    return folder;
}

/// Compares the square with its baseline, as `subject` draws it, and stores a report.
StoredReport reviewSquare(const Scratch& scratch, const LoadedScene& loaded, CaptureSource& subject) {
    LibraryWriter writer = LibraryWriter::begin(scratch / "report", {}, {}).value();
    LibraryCase own = caseOf("square.glb", CaseStatus::NotRun);
    const auto choose = [&](std::span<const FrameRequest> saved, const std::optional<Sampling>&) {
        return Result<std::vector<FrameRequest>>({saved.empty() ? requestFor(loaded, {24, 24}) : saved[0]});
    };
    CaseRunner(subject, &writer, {}, {})
        .compareWithBaseline(own, loaded, BaselineFolder(scratch / "baselines"), "square.glb/walk.rkcapture", choose)
        .value();
    std::ignore = writer.finish({{newLibraryRun({})}, {own}}).value();
    return StoredReport::read(scratch / "report").value();
}

} // namespace

class LibraryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMergeNamesEveryShardThatIsMissing() {
        const Scratch scratch;
        std::vector<Path> all;
        for (int index = 1; index <= 4; ++index) {
            all.push_back(writeShard(scratch / std::to_string(index), {index, 4},
                                     {caseOf(formatted("{}.glb", index), CaseStatus::Passed)}));
        }
        for (unsigned subset = 1; subset < 16; ++subset) {
            std::vector<Path> given;
            std::vector<std::string> expected;
            for (int i = 0; i < 4; ++i) {
                if ((subset >> i & 1) != 0) {
                    given.insert(given.end(), 1 + i % 2, all[i]); // A report that is given twice counts once.
                } else {
                    expected.push_back(
                        formatted("Shard {}/4{} is missing", i + 1, i == 3 ? " (or 0/4, if you count from 0)" : ""));
                }
            }
            REQUIRE(merged, mergeReports(given, scratch / "all", false));
            QCOMPARE(merged.report.missing(), expected);
            QCOMPARE(merged.report.status(), expected.empty() ? CaseStatus::Passed : CaseStatus::NotRun);
            QCOMPARE(merged.report.cases.size(), 4 - expected.size());
            QCOMPARE(readFile(scratch / "all/junit.xml").value().count("<error"), std::ssize(expected));
            const LibraryCase& first = merged.report.cases[0];
            QCOMPARE(readFile(scratch / "all" / first.page).value().toStdString(), "pictures of " + first.asset);
        }
        REQUIRE(half, mergeReports(std::span(all).first(2), scratch / "half", false));
        QCOMPARE(
            mergeReports(std::array{scratch / "half", all[2], all[3]}, scratch / "all", false).value().report.status(),
            CaseStatus::Passed);
        QCOMPARE(half.report.status(), CaseStatus::NotRun);

        all.push_back(scratch / "crashed");
        QVERIFY(mergeReports(all, scratch / "all", false).value().report.missing().at(0).contains("crashed"));
        VERIFY_ERROR(mergeReports(all, all[0], true), "is an input");
        VERIFY_ERROR(LibraryWriter::begin(all[0], {2, 4}, {}), "shard 1 of 4");
    }

    void machinesGetAColumnEachAndTheWorseResultCounts() {
        const Scratch scratch;
        const std::array folders{
            writeShard(scratch / "a1", {1, 2}, {caseOf("a.glb", CaseStatus::Passed)}),
            writeShard(scratch / "a2", {2, 2}, {caseOf("z.glb", CaseStatus::Failed)}),
            writeShard(scratch / "b1", {1, 2},
                       {caseOf("a.glb", CaseStatus::Passed, "other"), caseOf("z.glb", CaseStatus::Passed)})};
        REQUIRE(merged, mergeReports(folders, scratch / "all", false));
        QCOMPARE(merged.report.tally(), "1 failed, 2 passed");
        QCOMPARE(merged.report.missing(), std::vector<std::string>{"Shard 2/2 is missing from 1 of its 2 runs"});
        const QByteArray page = readFile(scratch / "all/index.html").value();
        QCOMPARE(page.count("<button>vulkan"), 2);
        QVERIFY(page.indexOf("<td>z.glb") > 0 && page.indexOf("<td>z.glb") < page.indexOf("<td>a.glb"));
    }

    void usersTextStaysText() {
        const std::string odd = "</td><img src=x>\"&\x01";
        const LibraryReport report{
            {newLibraryRun({.injected = odd, .info = {odd, odd, odd, {{odd, odd}}}}, odd, {1, 2})},
            {{odd, odd, {odd, odd, odd}, CaseStatus::Failed, odd, 2, odd, {odd, odd, odd}, odd, odd}},
            true,
            {odd}};
        QVERIFY(!libraryHtml(report).contains("<img") && !libraryHtml(report).contains("\"&\x01"));
        QXmlStreamReader xml(libraryJunit(report));
        while (!xml.atEnd()) {
            xml.readNext();
        }
        QVERIFY(!xml.hasError());
        QCOMPARE(shellQuoted("a/b.glb"), "a/b.glb");
        QCOMPARE(shellQuoted("it's a;b"), "\"it's a;b\"");
        QCOMPARE(shellQuoted("$x 'y'"), "'$x '\\''y'\\'''");
    }

    void everyClipHasABaselineOfItsOwn() {
        const std::vector<std::string> labels{
            "run", "Walk", "walk", "a/b", "a_b", "a b", "rest-pose", "..", std::string(99, 'x'), std::string(100, 'x')};
        std::set<QString> names;
        for (int clip = restPose; clip < std::ssize(labels); ++clip) {
            const Path file = BaselineFolder::fileOf("rigs/hero.glb", labels, clip);
            QCOMPARE(file.parent_path(), Path("rigs/hero.glb"));
            QVERIFY(names.insert(toQString(file).toLower()).second);
        }
        QCOMPARE(BaselineFolder::fileOf("sample:cape", labels, 0), Path("sample_cape/run.rkcapture"));
#ifndef Q_OS_WIN
        const Scratch scratch;
        std::filesystem::create_directory_symlink(std::filesystem::current_path(), scratch / "link");
        QCOMPARE(assetNameOf(toText(scratch / "link/rigs/hero.glb")), "rigs/hero.glb");
#endif
        QCOMPARE(assetNameOf("./rigs/../rigs/hero.glb"), "rigs/hero.glb");
        QCOMPARE(assetNameOf(toText(absolutePath("rigs/hero.glb"))), "rigs/hero.glb");
    }

    void onlyAReviewedAndSoundCaptureBecomesTheBaseline() {
        const Scratch scratch;
        const auto accept = [&](const StoredReport& stored, bool force = false) {
            return acceptCandidates(stored, scratch / "baselines", {.force = force}).value().at(0).refusal;
        };
        const LoadedScene square = loadRig(squareRig());
        ReferenceRenderer cpu;
        const StoredReport added = reviewSquare(scratch, square, cpu);
        QCOMPARE(added.report.status(), CaseStatus::NotRun);
        VERIFY_ERROR(acceptCandidates(added, scratch / "baselines", {{"round"}}), "round");
        QCOMPARE(accept(added), "");
        QCOMPARE(accept(added), "");
        QCOMPARE(reviewSquare(scratch, square, cpu).report.status(), CaseStatus::Passed);

        const Path file = scratch / "baselines/square.glb/walk.rkcapture";
        const QByteArray first = readFile(file).value();
        AlteredRenderer faulty([](Capture& capture) { capture.colour.invertPixels(); });
        QVERIFY(accept(reviewSquare(scratch, square, faulty)).contains("differs from the CPU"));
        QCOMPARE(readFile(file).value(), first);

        Rig edited = squareRig();
        edited.meshes[0].positions[0].x -= 0.1f;
        const StoredReport changed = reviewSquare(scratch, loadRig(edited), cpu);
        QCOMPARE(changed.report.cases[0].cause.key, "scene-changed");
        VERIFY_OK(writeFile(file, "saved by someone else meanwhile"));
        QVERIFY(accept(changed).contains("not the one"));
        QCOMPARE(accept(changed, true), "");
        QCOMPARE(reviewSquare(scratch, loadRig(edited), cpu).report.status(), CaseStatus::Passed);
        QCOMPARE(reviewSquare(scratch, square, cpu).report.status(), CaseStatus::Failed);
    }

    void aDamagedReportIsRefusedOrRead() {
        const Scratch scratch;
        ReferenceRenderer cpu;
        std::ignore = reviewSquare(scratch, loadRig(squareRig()), cpu);
        const QByteArray whole = readFile(scratch / "report/report.json").value();
        const auto merge = [&](const QByteArray& text) {
            return mergeReports(std::array{scratch.write("report/report.json", text).parent_path()}, scratch / "all",
                                true);
        };
        VERIFY_ERROR(merge(QByteArray(whole).replace("square.glb/walk", "../walk")), "within its folder");
        VERIFY_ERROR(merge(QByteArray(whole).replace("\"version\": 1", "\"version\": 2")), "version 2");
        QCOMPARE(
            merge(QByteArray(whole).replace("\"shards\": 1", "\"shards\": 2000000000")).value().report.missing().size(),
            100U);
        Random random(9);
        for (int round = 0; round < 100; ++round) {
            QByteArray changed = whole;
            changed[random.below(static_cast<int>(whole.size()))] = "0-9e\"x{]/"[random.below(9)];
            const Result<MergedReport> merged = merge(changed);
            QVERIFY(merged ? merged->report.status() != CaseStatus::Passed
                           : merged.error().message.contains("report.json"));
        }
    }
};

RK_SUITE(LibraryTest);
#include "library_test.moc"
