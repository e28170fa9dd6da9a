#pragma once

#include "core/documents/library/library_report.h"

namespace rigkiln {

struct MergedReport {
    LibraryReport report;
    QJsonObject json; ///< What its report.json holds.
    std::vector<std::string> warnings;
};

/// Joins the reports in `folders` into one in `output`. A folder with no readable report is noted as missing, unless
/// all are so. Where a case was run twice on the same device and driver, the worse result counts.
[[nodiscard]] Result<MergedReport> mergeReports(std::span<const Path> folders, const Path& output, bool replace);

} // namespace rigkiln
