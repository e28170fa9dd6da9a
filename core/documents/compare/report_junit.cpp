#include "core/documents/compare/junit.h"
#include "core/documents/compare/report.h"

namespace rigkiln {

namespace {

using junit::Case;

junit::Status statusOf(Outcome outcome) {
    if (outcome == Outcome::Passed) {
        return junit::Status::Passed;
    }
    return outcome == Outcome::Failed ? junit::Status::Failed : junit::Status::Skipped;
}

/// Returns a test case for each stage, over all the frames.
std::vector<Case> casesOf(const CompareRun& run) {
    if (!run.worst) {
        return {{"compare", junit::Status::Skipped, run.notRun, ""}};
    }
    std::vector<Case> cases;
    for (const StageVerdict& stage : run.verdicts()) {
        if (stage.outcome != Outcome::Absent) {
            const bool isFirst = run.cause && run.worst->verdict.firstFailure()->stage == stage.stage;
            cases.push_back({std::string(frameStages[stage.stage]), statusOf(stage.outcome), describe(stage, run),
                             (isFirst ? run.cause->text() + '\n' : "") +
                                 (stage.worst ? "Worst at " + describe(*stage.worst, run) : "")});
        }
    }
    return cases;
}

} // namespace

QByteArray reportJunit(const CompareReport& report) {
    std::vector<junit::Suite> suites;
    for (const CompareRun& run : report.runs) {
        const RendererInfo& subject = run.renderer(Side::Subject);
        suites.push_back({formatted("{}.{}", toText(toPath(report.scene.source).stem()), subject.backend),
                          casesOf(run),
                          report.info.date,
                          {{"device", subject.deviceAndDriver()}, {"label", report.info.label}}});
    }
    return junit::encode(suites);
}

} // namespace rigkiln
