#pragma once

#include "core/base/listed_output.h"
#include "core/documents/compare/comparer.h"

#include <QJsonObject>

namespace rigkiln {

/// Everything that one `compare` found.
struct CompareReport {
    Scene scene;
    std::vector<CompareRun> runs;
    std::string injected; ///< The fault that was put in, if any. It is only repeated; no verdict depends on it.
    Path baseline;        ///< The reference's file, if the reference was a baseline.
                          /// Flags that set the subject's device up as it was.
    std::vector<std::string> replayFlags;

    /// The outcome is Failed if any run failed, and otherwise NotRun if any was not run.
    [[nodiscard]] Outcome outcome() const;
    /// The run with the worst frame; null if none ran.
    [[nodiscard]] const CompareRun* worstRun() const;
    /// The command that shows the worst frame again, from within the report's folder.
    [[nodiscard]] std::string replayCommand() const;
};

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
/// One page that holds its own images, and fetches nothing.
[[nodiscard]] QByteArray reportHtml(const CompareReport& report, const ReportImages& images);

/// Fails if something is in the way of a report on these backends, so that it can be refused before any work.
[[nodiscard]] Result<> claimReport(const Scene& scene, std::span<const std::string> backends, const Path& folder,
                                   const WritePolicy& policy);

/// Writes index.html, report.json, junit.xml, each stage's images and the worst frame's project, all or none, in place
/// of an earlier report on the same source. Returns what report.json holds.
[[nodiscard]] Result<QJsonObject> writeReport(const CompareReport& report, const Path& folder,
                                              const WritePolicy& policy = {});

} // namespace rigkiln
