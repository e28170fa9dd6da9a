#include "core/documents/compare/report.h"

#include "core/base/text.h"
#include "core/base/versions.h"

#include <QDateTime>
#include <QRegularExpression>

namespace rigkiln {

RunInfo RunInfo::now(std::string label, std::string command) {
    RunInfo info{QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString(), std::move(label),
                 std::move(command)};
    for (const auto& [name, version] : componentVersions()) {
        info.versions[name] = version;
    }
    return info;
}

std::string shellQuoted(const std::string& argument) {
    static const QRegularExpression plain(R"(\A[\w@+=:./-]+\z)");
    // Double quotes work in every shell, unless the text has a character that is special even there.
    static const QRegularExpression special(R"(["$`!\\%\x00-\x1f])");
    QString text = QString::fromStdString(argument);
    if (plain.match(text).hasMatch()) {
        return argument;
    }
    return special.match(text).hasMatch() ? "'" + text.replace("'", R"('\'')").toStdString() + "'"
                                          : '"' + argument + '"';
}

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

std::string CompareReport::replayCommand(const Path& folder) const {
    std::string command =
        formatted("rigkiln compare {} --backend {}", worstProjectName, worstRun()->renderer(Side::Subject).backend);
    if (!baseline.empty()) {
        command += formatted(" --baseline {} --time {}",
                             shellQuoted(toText(absolutePath(baseline).lexically_proximate(absolutePath(folder)))),
                             worstRun()->worst->request.time);
    } else if (const std::string& against = worstRun()->renderer(Side::Reference).backend; against != "cpu") {
        command += " --against " + against;
    }
    for (const std::string& flag : replayFlags) {
        command += ' ' + flag;
    }
    return command;
}

std::string headline(const CompareRun& run) {
    const auto& [reference, subject] = run.renderers;
    if (!run.worst) {
        return formatted("{}: not run. {}", subject.backend, run.notRun);
    }
    const std::string who = formatted("{} on {}", subject.backend, subject.deviceAndDriver());
    const StageVerdict* failure = run.worst->verdict.firstFailure();
    if (failure == nullptr) {
        std::string skipped;
        for (const StageVerdict& stage : run.verdicts()) {
            if (stage.outcome == Outcome::NotRun) {
                skipped += formatted("{}{}", skipped.empty() ? "" : ", ", frameStages[stage.stage]);
            }
        }
        const std::string frames = counted(std::ssize(run.frames), "frame");
        if (!run.unchecked().empty()) {
            return formatted(
                "{}: not run in full. These stages could not be compared: {}. The others agree with {} in {}", who,
                skipped, reference.backend, frames);
        }
        return formatted("{}: passed. It agrees with {} in {}{}", who, reference.backend, frames,
                         skipped.empty() ? "" : ", with these stages turned off: " + skipped);
    }
    const auto failed =
        std::ranges::count_if(run.frames, [](const FrameVerdict& frame) { return frame.firstFailure() != nullptr; });
    return formatted("{}: failed. The first stage that differs from {} is {}{}", who, reference.backend,
                     frameStages[failure->stage],
                     run.frames.size() > 1 ? formatted("; {} of {} frames fail", failed, run.frames.size()) : "");
}

std::string describe(const StageVerdict& stage, const CompareRun& run) {
    if (stage.outcome == Outcome::NotRun && std::ranges::contains(run.turnedOff, stage.stage)) {
        return "it is turned off, since " + stage.summary;
    }
    return stage.time == run.worst->verdict.time ? stage.summary
                                                 : formatted("at {:.3f} s: {}", stage.time, stage.summary);
}

std::string describe(const WorstItem& worst, const CompareRun& run) {
    return formatted("{}; {} has {}, {} has {}", describe(worst.place), run.renderers[0].backend, worst.values[0],
                     run.renderers[1].backend, worst.values[1]);
}

std::string reportText(const CompareReport& report) {
    std::string text = report.injected.empty() ? "" : formatted("The fault {} is injected.\n", report.injected);
    for (const CompareRun& run : report.runs) {
        text += headline(run) + '\n';
        if (!run.worst) {
            continue;
        }
        const FrameVerdict& frame = run.worst->verdict;
        text += run.cause ? formatted("  {}\n", run.cause->text()) : "";
        text += formatted("  In {} at {:.3f} s, the model covers {}\n",
                          run.frames.size() > 1 ? "the worst frame," : "the frame", frame.time,
                          counted(frame.covered, "pixel"));
        for (const StageVerdict& stage : run.verdicts()) {
            if (stage.outcome != Outcome::Absent) {
                text += formatted("  {:<9} {:<8} {}\n", frameStages[stage.stage], outcomes[stage.outcome],
                                  describe(stage, run));
            }
            if (&frame[stage.stage] == frame.firstFailure() && stage.worst) {
                text += formatted("  {:<18} worst at {}\n", "", describe(*stage.worst, run));
            }
        }
        text += run.cloth ? plotAsText(*run.cloth) : "";
    }
    return text;
}

} // namespace rigkiln
