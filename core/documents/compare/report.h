#pragma once

#include "core/base/listed_output.h"
#include "core/documents/compare/comparer.h"

#include <QJsonObject>

namespace rigkiln {

/// When and how a comparison was run.
struct RunInfo {
    std::string date;    ///< The time in UTC, in ISO 8601's form.
    std::string label;   ///< The user's name for the run, such as a commit.
    std::string command; ///< A command that repeats it from any checkout. It is empty for a run in the editor.
    std::map<std::string, std::string> versions; ///< Those of Rigkiln, its libraries and the system, by name.

    [[nodiscard]] static RunInfo now(std::string label = {}, std::string command = {});
    auto operator<=>(const RunInfo&) const = default;
};

/// Adds the keys "date", "label", "command" and "versions".
void addToJson(const RunInfo& info, QJsonObject& json);
/// Reads those keys, and rejects (see reject.h) any of the wrong type. Reports of 0.1.0 have none of them.
[[nodiscard]] RunInfo readRunInfo(const Json& json);

/// Returns an argument as it must be typed at a shell's prompt.
[[nodiscard]] std::string shellQuoted(const std::string& argument);

/// Everything that one `compare` found.
struct CompareReport {
    Scene scene;
    std::vector<CompareRun> runs;
    std::string injected; ///< The fault that was put in, if any. It is only repeated; no verdict depends on it.
    Path baseline;        ///< The reference's file, if the reference was a baseline.
    std::vector<std::string> replayFlags; ///< Flags that set the subject's device up as it was.
    RunInfo info;
    std::string asset; ///< The source's name in a library's report, which this one may be merged into.

    /// The outcome is Failed if any run failed, and otherwise NotRun if any was not run.
    [[nodiscard]] Outcome outcome() const;
    /// The run with the worst frame; null if none ran.
    [[nodiscard]] const CompareRun* worstRun() const;
    /// The command that shows the worst frame again, from within the report's `folder`.
    [[nodiscard]] std::string replayCommand(const Path& folder) const;
};

inline constexpr const char* reportKey = "report.json";
inline constexpr const char* reportFormat = "rigkiln-report";
inline constexpr std::string_view worstProjectName = "worst.rigkiln";

/// The run's outcome in one line, with the first stage that failed.
[[nodiscard]] std::string headline(const CompareRun& run);
/// A stage's measures in words, with the time of the frame that they are from if that is not the run's worst.
[[nodiscard]] std::string describe(const StageVerdict& stage, const CompareRun& run);

/// Where the worst item is, and both its values.
[[nodiscard]] std::string describe(const WorstItem& worst, const CompareRun& run);

[[nodiscard]] std::string reportText(const CompareReport& report);
[[nodiscard]] QJsonObject reportJson(const CompareReport& report);
[[nodiscard]] QByteArray reportJunit(const CompareReport& report);

/// PNG files by name.
using ReportImages = std::map<std::string, QByteArray>;
/// Returns the name of a report's image. `view` is "reference", "subject", "difference" or "flip".
[[nodiscard]] std::string imageName(std::string_view backend, FrameStage stage, std::string_view view);
/// Draws the pictures of these stages for each run.
[[nodiscard]] ReportImages reportImages(const CompareReport& report, std::span<const FrameStage> stages);
/// One page that holds its own images, and fetches nothing. `replay` is the command for the worst frame, if it has one.
[[nodiscard]] QByteArray reportHtml(const CompareReport& report, const ReportImages& images,
                                    const std::string& replay = {});

/// Fails if something is in the way of a report on these backends, so that it can be refused before any work.
[[nodiscard]] Result<> claimReport(const Scene& scene, std::span<const std::string> backends, const Path& folder,
                                   const WritePolicy& policy);

/// Writes index.html, report.json, junit.xml, each stage's images and the worst frame's project, all or none, in place
/// of an earlier report on the same source. Returns what report.json holds.
[[nodiscard]] Result<QJsonObject> writeReport(const CompareReport& report, const Path& folder,
                                              const WritePolicy& policy = {});

} // namespace rigkiln
