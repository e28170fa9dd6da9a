#include "core/documents/library/library_report.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/documents/compare/junit.h"

namespace rigkiln {

void LibraryCase::setOutcome(const CompareRun& run) {
    constexpr std::array statuses{CaseStatus::Passed, CaseStatus::Failed, CaseStatus::NotRun};
    const StageVerdict& decisive = run.worst->verdict.decisive();
    status = statuses[static_cast<int>(run.outcome())];
    stage = frameStages[decisive.stage];
    load = decisive.load;
    summary = formatted("{} at {:.3f} s: {}", stage, decisive.time, decisive.summary);
    if (const std::vector<FrameStage> unchecked = run.unchecked(); status == CaseStatus::NotRun) {
        summary = formatted("{} was not compared: {}", frameStages[unchecked[0]],
                            run.decidingFrame(unchecked[0]).verdict[unchecked[0]].summary);
    }
    cause = run.cause.value_or(Cause());
}

void LibraryCase::setOutcome(const Error& error) {
    status = error.kind == Error::Kind::BackendUnavailable ? CaseStatus::NotRun : CaseStatus::Error;
    summary = error.message;
}

std::string LibraryCase::fileStem() const {
    const std::string identity = formatted("{}\n{}\n{}\n{}", asset, clip, renderer.backend, renderer.deviceAndDriver());
    const QString readable = QString::fromStdString(fileNamePart(toText(toPath(asset).stem()) + '-' + clip)).left(40);
    return formatted("case-{}-{}", readable.toStdString(), digestOf(identity).substr(0, 12));
}

bool LibraryCase::isWorseThan(const LibraryCase& other) const {
    return std::pair(status, -load) < std::pair(other.status, -other.load);
}

std::vector<std::string> LibraryReport::missing() const {
    if (!isMerged) {
        return {};
    }
    // Each machine that did a job should have done every shard of it, so all its shards should be here equally often.
    std::map<std::tuple<std::string, std::string, int>, std::map<int, int>> jobs;
    for (const LibraryRun& run : runs) {
        ++jobs[{run.info.label, run.job, run.shard.count}][run.shard.index == 0 ? run.shard.count : run.shard.index];
    }
    std::vector<std::string> sentences = unread;
    constexpr int maxNamed = 100;
    for (auto& [job, seen] : jobs) {
        const auto& [label, digest, count] = job;
        const int wanted = std::ranges::max(std::views::values(seen));
        const bool countsFromZero =
            std::ranges::any_of(runs, [&](const LibraryRun& run) { return run.job == digest && run.shard.index == 0; });
        const bool mayCountFromZero = !seen.contains(count) && count > 1;
        const std::string which = jobs.size() == 1 ? ""
                                                   : formatted(" of the job {}{}", digest.substr(0, 6),
                                                               label.empty() ? "" : ", labelled \"" + label + "\",");
        int named = 0;
        for (int index = 1; index <= count && named < maxNamed; ++index) {
            if (seen[index] < wanted) {
                const bool isLast = index == count;
                sentences.push_back(
                    formatted("Shard {}/{}{}{} is missing{}{}", isLast && countsFromZero ? 0 : index, count,
                              isLast && mayCountFromZero ? formatted(" (or 0/{})", count) : "", which,
                              wanted > 1 ? formatted(" from {} of its {} runs", wanted - seen[index], wanted) : "",
                              ++named == maxNamed ? ", and later ones may be too" : ""));
            }
        }
    }
    if (cases.empty()) {
        sentences.emplace_back("None of the reports holds a case");
    }
    return sentences;
}

CaseStatus LibraryReport::status() const {
    CaseStatus worst = missing().empty() ? CaseStatus::Passed : CaseStatus::NotRun;
    for (const LibraryCase& own : cases) {
        worst = std::min(worst, own.status);
    }
    return worst;
}

std::string LibraryReport::tally() const {
    std::string text;
    for (const CaseStatus each : {CaseStatus::Failed, CaseStatus::Error, CaseStatus::NotRun, CaseStatus::Passed}) {
        if (const std::int64_t number = count(each); number > 0 || each == CaseStatus::Passed) {
            text += text.empty() ? "" : ", ";
            text += each == CaseStatus::Error ? counted(number, "error")
                                              : formatted("{} {}", grouped(number), caseStatuses[each]);
        }
    }
    return text;
}

std::string describe(const LibraryCase& own) {
    std::string text = formatted("{:<8} {:<7} {}\n", caseStatuses[own.status], own.renderer.backend, own.title());
    if (own.status != CaseStatus::Passed) {
        text += formatted("{:<9}{}\n", "", own.summary);
        text += own.cause.words.empty() ? "" : formatted("{:<9}{}\n", "", own.cause.text());
    }
    return text;
}

QByteArray libraryJunit(const LibraryReport& report) {
    constexpr std::array statuses{junit::Status::Failed, junit::Status::Error, junit::Status::Skipped,
                                  junit::Status::Passed};
    std::map<std::string, std::set<RendererInfo>> devices;
    for (const LibraryCase& own : report.cases) {
        devices[own.renderer.backend].insert(own.renderer);
    }
    const RunInfo first = report.runs.empty() ? RunInfo() : report.runs[0].info;
    std::map<std::pair<std::string, RendererInfo>, junit::Suite> suites;
    for (const LibraryCase& own : report.cases) {
        const std::string device = own.renderer.deviceAndDriver();
        junit::Suite& suite = suites[{own.asset, own.renderer}];
        suite.name = formatted("{}.{}{}", own.asset, own.renderer.backend,
                               devices[own.renderer.backend].size() > 1 ? " on " + device : "");
        suite.date = first.date;
        suite.properties = {{"device", device}, {"label", first.label}};
        suite.cases.push_back({own.clip.empty() ? "compare" : own.clip, statuses[static_cast<int>(own.status)],
                               own.summary, (own.cause.words.empty() ? "" : own.cause.text() + '\n') + own.command});
    }
    std::vector all(std::from_range, std::views::values(suites));
    for (const std::string& sentence : report.missing()) {
        all.push_back({"merge", {{sentence, junit::Status::Error, sentence}}});
    }
    return junit::encode(all);
}

} // namespace rigkiln
