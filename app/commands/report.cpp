#include "app/cli/command.h"
#include "app/commands/library_summary.h"
#include "core/base/text.h"
#include "core/documents/library/accept.h"
#include "core/documents/library/merge.h"

namespace rigkiln {
namespace {

enum class ReportAction { Merge, Accept };
constexpr Names<ReportAction, 2> reportActions{{"merge", "accept"}};

struct ReportOptions : CommonFlags {
    ReportAction action = ReportAction::Merge;
    std::vector<std::string> folders;
    std::string output;
    bool replace = false;
    std::string baselines;
    AcceptOptions accept;
};

void addFlags(Flags& flags, ReportOptions& options) {
    flags
        .choice("ACTION", reportActions, "join several reports, or make a report's new captures the baselines",
                options.action)
        .required();
    flags.arguments("DIR", "Folders that `compare --report` wrote", options.folders).required();
    flags.text("-o,--output", "DIR", "For merge: the folder to write the joined report into", options.output);
    flags.toggle("--replace", "For merge: replace files that are in the way, though never an input", options.replace)
        .needs("--output");
    flags.text("--baseline", "DIR", "For accept: the folder of baselines to update", options.baselines)
        .excludes("--output");
    flags
        .texts("--only", "TEXT", "For accept: only cases with this in their asset's or clip's name; may be repeated",
               options.accept.only)
        .needs("--baseline");
    flags
        .toggle("--force", "For accept: also take captures that differ from the CPU, or whose baseline has changed",
                options.accept.force)
        .needs("--baseline");
}

Result<Report> merge(const ReportOptions& options) {
    if (options.output.empty()) {
        return fail("name the folder for the merged report with -o DIR");
    }
    const std::vector folders(
        std::from_range, options.folders | std::views::transform([](const std::string& name) { return toPath(name); }));
    RK_TRY(merged, mergeReports(folders, toPath(options.output), options.replace));
    for (const std::string& warning : merged.warnings) {
        warn(warning);
    }
    for (const LibraryCase& own : merged.report.cases) {
        printNow(own.status == CaseStatus::Passed ? "" : describe(own), options.json);
    }
    return summaryOf(merged.report, merged.json, options.output);
}

Result<Report> accept(const ReportOptions& options) {
    if (options.baselines.empty()) {
        return fail("name the folder of baselines with --baseline DIR");
    }
    if (!isFolder(toPath(options.baselines))) {
        return fail("{}: there is no such folder of baselines", options.baselines);
    }
    if (options.folders.size() > 1) {
        return fail("accept takes one report; merge them first");
    }
    RK_TRY(stored, StoredReport::read(toPath(options.folders[0])));
    RK_TRY(results, acceptCandidates(stored, toPath(options.baselines), options.accept));
    Report report;
    std::int64_t refused = 0;
    report.json["baselines"] = toJsonArray(results, [&](const Acceptance& own) {
        const std::string file = toText(toPath(options.baselines) / toPath(own.baseline));
        refused += own.refusal.empty() ? 0 : 1;
        report.text +=
            own.refusal.empty() ? formatted("accepted {}\n", file) : formatted("refused  {}: {}\n", file, own.refusal);
        return QJsonObject{{"file", toJson(file)},
                           {"status", own.refusal.empty() ? "accepted" : "refused"},
                           {"reason", toJson(own.refusal)}};
    });
    report.text += results.empty() ? "The report holds no new captures. `compare --baseline DIR --report DIR` adds one "
                                     "for each clip that changed\n"
                                   : formatted("{} accepted, {} refused\n", std::ssize(results) - refused, refused);
    report.code = refused > 0 ? ExitCode::Different : ExitCode::Done;
    return report;
}

Result<Report> mergeOrAccept(const ReportOptions& options, Host& /*host*/) {
    return options.action == ReportAction::Merge ? merge(options) : accept(options);
}

} // namespace

Command reportCommand() {
    return makeCommand<ReportOptions>("report", "Merge the reports of compare, or accept one's captures as baselines",
                                      addFlags, mergeOrAccept);
}

} // namespace rigkiln
