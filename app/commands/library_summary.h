#pragma once

#include "app/cli/console.h"
#include "core/documents/library/library_report.h"

namespace rigkiln {

/// A command's last lines on a library, and its exit code. `folder` is where the report was written, if it was.
[[nodiscard]] inline Report summaryOf(const LibraryReport& report, QJsonObject json, const std::string& folder) {
    constexpr std::array codes{ExitCode::Different, ExitCode::BadInput, ExitCode::BackendUnavailable, ExitCode::Done};
    std::string text;
    for (const std::string& sentence : report.missing()) {
        text += sentence + '\n';
    }
    text += (report.missing().empty() ? "" : "The report is incomplete, and does not pass: ") + report.tally() +
            (folder.empty() ? "" : "; see " + toText(toPath(folder) / "index.html")) + '\n';
    return {std::move(json), text, codes[static_cast<int>(report.status())]};
}

} // namespace rigkiln
