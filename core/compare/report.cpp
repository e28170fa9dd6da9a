#include "core/compare/report.h"

#include "core/base/text.h"

namespace rigkiln {

Outcome CompareReport::outcome() const {
    for (const Outcome outcome : {Outcome::Failed, Outcome::NotRun}) {
        if (std::ranges::contains(runs, outcome, &CompareRun::outcome)) {
            return outcome;
        }
    }
    return Outcome::Passed;
}

const CompareRun* CompareReport::worstRun() const {
    const CompareRun* worst = nullptr;
    for (const CompareRun& run : runs) {
        if (run.worst && (worst == nullptr || run.worst->verdict.isWorseThan(worst->worst->verdict))) {
            worst = &run;
        }
    }
    return worst;
}

std::string CompareReport::replayCommand() const {
    std::string command =
        std::format("rigkiln compare {} --backend {}", worstProjectName, worstRun()->party(Side::Subject).backend);
    if (!baseline.empty()) {
        command +=
            std::format(R"( --baseline "{}" --time {})", toText(absolutePath(baseline)), worstRun()->worst->shot.time);
    } else if (const std::string& against = worstRun()->party(Side::Reference).backend; against != "cpu") {
        command += " --against " + against;
    }
    for (const std::string& flag : replayFlags) {
        command += ' ' + flag;
    }
    return command;
}

std::string headline(const CompareRun& run) {
    const auto& [reference, subject] = run.parties;
    if (!run.worst) {
        return std::format("{}: not run. {}", subject.backend, run.notRun);
    }
    const std::string who = std::format("{} on {}", subject.backend, subject.device);
    const StageVerdict* failure = run.worst->verdict.firstFailure();
    if (failure == nullptr) {
        const auto skipped = std::ranges::count(run.worst->verdict.stages, Outcome::NotRun, &StageVerdict::outcome);
        return std::format(
            "{}: passed. It agrees with {} in {}{}", who, reference.backend, counted(std::ssize(run.frames), "frame"),
            skipped > 0 ? std::format(", but {} not run", counted(skipped, "stage was", "stages were")) : "");
    }
    const auto failed =
        std::ranges::count_if(run.frames, [](const FrameVerdict& frame) { return frame.firstFailure() != nullptr; });
    return std::format("{}: failed. It first parts from {} at the {} stage{}", who, reference.backend,
                       frameStages[failure->stage],
                       run.frames.size() > 1 ? std::format("; {} of {} frames fail", failed, run.frames.size()) : "");
}

std::string describe(const WorstItem& worst, const CompareRun& run) {
    return std::format("{}; {} has {}, {} has {}", describe(worst.place), run.parties[0].backend, worst.values[0],
                       run.parties[1].backend, worst.values[1]);
}

std::string reportText(const CompareReport& report) {
    std::string text = report.injected.empty() ? "" : std::format("The fault {} is injected.\n", report.injected);
    for (const CompareRun& run : report.runs) {
        text += headline(run) + '\n';
        if (!run.worst) {
            continue;
        }
        const FrameVerdict& frame = run.worst->verdict;
        text += std::format("  {} at {:.3f} s covers {}\n", run.frames.size() > 1 ? "The worst frame" : "The frame",
                            frame.time, counted(frame.covered, "pixel"));
        for (const StageVerdict& stage : frame.stages) {
            if (stage.outcome != Outcome::Absent) {
                text +=
                    std::format("  {:<9} {:<8} {}\n", frameStages[stage.stage], outcomes[stage.outcome], stage.summary);
            }
            if (&stage == frame.firstFailure() && stage.worst) {
                text += std::format("  {:<18} worst at {}\n", "", describe(*stage.worst, run));
            }
        }
        text += run.cloth ? plotAsText(*run.cloth) : "";
    }
    return text;
}

} // namespace rigkiln
