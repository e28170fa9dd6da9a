#include "core/documents/library/library_report.h"

#include "core/base/digest.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

/// Names the shards that one job lacks. `seen` has the number of its runs for each index as it was given, and `which`
/// names the job. Each machine that did the job should have done every shard, so all should be there equally often.
std::vector<std::string> missingShards(std::map<int, int> seen, int count, const std::string& which) {
    const bool countsFromZero = seen.contains(0);
    const bool mixesCounting = countsFromZero && seen.contains(count);
    const bool lacksBothEnds = !countsFromZero && !seen.contains(count);
    seen[count] += std::exchange(seen[0], 0);
    int wanted = 0;
    for (const auto& [index, runs] : seen) {
        wanted = std::max(wanted, runs);
    }
    std::vector<std::string> sentences;
    constexpr std::size_t maxNamed = 100;
    for (int index = 1; index <= count && sentences.size() < maxNamed; ++index) {
        if (seen[index] == wanted) {
            continue;
        }
        std::string text = formatted("Shard {}/{}", index == count && countsFromZero ? 0 : index, count);
        text += index == count && lacksBothEnds ? formatted(" (or 0/{}, if you count from 0)", count) : "";
        text += which + " is missing";
        text += wanted > 1 ? formatted(" from {} of its {} runs", wanted - seen[index], wanted) : "";
        sentences.push_back(text + (sentences.size() + 1 == maxNamed ? ", and later ones may be too" : ""));
    }
    if (mixesCounting && !sentences.empty()) {
        sentences.push_back(
            formatted("Shards 0/{0} and {0}/{0} are one and the same; count from 0 or from 1, but not both", count));
    }
    return sentences;
}

} // namespace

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
    turnedOff.clear();
    for (const StageVerdict& verdict : run.verdicts()) {
        if (verdict.outcome == Outcome::NotRun && std::ranges::contains(run.turnedOff, verdict.stage)) {
            turnedOff.emplace_back(frameStages[verdict.stage]);
        }
    }
}

void LibraryCase::setOutcome(const Error& error) {
    if (status == CaseStatus::Failed) {
        summary += "; and then " + error.message;
        return;
    }
    status = error.kind == Error::Kind::BackendUnavailable ? CaseStatus::NotRun : CaseStatus::Error;
    summary = error.message;
}

std::string LibraryCase::caveat() const {
    std::string names;
    for (const std::string& name : turnedOff) {
        names += (names.empty() ? "" : ", ") + name;
    }
    return names.empty() ? "" : formatted(" (without {})", names);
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
    std::map<std::tuple<std::string, std::string, int>, std::map<int, int>> jobs;
    for (const LibraryRun& run : runs) {
        ++jobs[{run.info.label, run.job, run.shard.count}][run.shard.index];
    }
    std::vector<std::string> sentences = unread;
    for (const auto& [job, seen] : jobs) {
        const auto& [label, digest, shards] = job;
        const std::string labelled = label.empty() ? "" : formatted(", labelled \"{}\",", label);
        sentences.append_range(
            missingShards(seen, shards, jobs.size() == 1 ? "" : " of the job " + digest.substr(0, 6) + labelled));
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
    std::string text =
        formatted("{:<8} {:<7} {}\n", caseStatuses[own.status], own.renderer.backend, own.title() + own.caveat());
    if (own.status != CaseStatus::Passed) {
        text += formatted("{:<9}{}\n", "", own.summary);
        text += own.cause.words.empty() ? "" : formatted("{:<9}{}\n", "", own.cause.text());
    }
    return text;
}

} // namespace rigkiln
