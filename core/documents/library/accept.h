#pragma once

#include "core/documents/library/library_report.h"

namespace rigkiln {

struct AcceptOptions {
    std::vector<std::string> only; ///< If there are any, a case's title must contain one of these.
    bool force = false;            ///< Also takes captures that would otherwise be refused.
};

/// What became of one baseline.
struct Acceptance {
    std::string baseline; ///< Its path within the folder of baselines.
    std::string refusal;  ///< Why it was not replaced; empty if it was, or already held the capture.
};

/// Copies a report's candidates into a folder of baselines. It refuses a capture that differs from the CPU reference,
/// and a baseline that is not the one that the capture was compared with.
[[nodiscard]] Result<std::vector<Acceptance>> acceptCandidates(const StoredReport& stored, const Path& baselines,
                                                               const AcceptOptions& options);

} // namespace rigkiln
