#pragma once

#include "core/compare/comparer.h"

#include <QJsonObject>

namespace rigkiln {

/// Everything that one `compare` found.
struct CompareReport {
    Scene scene;
    std::vector<CompareRun> runs;
    std::string injected; ///< The fault that was put in, if any. It is only repeated; no verdict depends on it.
    Path baseline;        ///< The file of the reference, if it was one.
                          /// Flags that set the subject's device up as it was.
    std::vector<std::string> replayFlags;

    /// Failed if any run did; otherwise not run if any was not.
    [[nodiscard]] Outcome outcome() const;
    /// The run with the worst frame; null if none ran.
    [[nodiscard]] const CompareRun* worstRun() const;
    /// The command that shows the worst frame again, from within the report's folder.
    [[nodiscard]] std::string replayCommand() const;
};

inline constexpr std::string_view worstProjectName = "worst.rigkiln";

/// The run's outcome in one line, with the first stage that failed.
[[nodiscard]] std::string headline(const CompareRun& run);
/// Where the worst item is, and both its values.
[[nodiscard]] std::string describe(const WorstItem& worst, const CompareRun& run);

[[nodiscard]] std::string reportText(const CompareReport& report);
[[nodiscard]] QJsonObject reportJson(const CompareReport& report);
[[nodiscard]] QByteArray reportJunit(const CompareReport& report);

/// PNG files by name.
using ReportImages = std::map<std::string, QByteArray>;
/// `view` is "reference", "subject", "difference" or "flip".
[[nodiscard]] std::string imageName(const CompareRun& run, FrameStage stage, std::string_view view);
/// One page that holds its own images, and fetches nothing.
[[nodiscard]] QByteArray reportHtml(const CompareReport& report, const ReportImages& images);

/// Writes index.html, report.json, junit.xml, the worst frame's images and its project, all or none. The files of an
/// earlier report there are removed.
[[nodiscard]] Result<> writeReport(const CompareReport& report, const Path& folder);

} // namespace rigkiln
