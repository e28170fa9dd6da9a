#pragma once

#include "core/documents/compare/report.h"
#include "core/documents/workspace/bake_job.h"

namespace rigkiln {

/// How a case went, from the worst to the best.
enum class CaseStatus {
    Failed,
    Error, ///< Its input was bad, so nothing was compared.
    NotRun,
    Passed,
};
inline constexpr Names<CaseStatus, 4> caseStatuses{{"failed", "error", "not run", "passed"}};

/// A capture that a report holds, so that it can be accepted as the new baseline.
struct Candidate {
    std::string file;     ///< Its name in the report's folder.
    std::string baseline; ///< The path that it would have within the folder of baselines.
    std::string replaces; ///< The digest of the baseline that it was compared with; empty if there was none.
    bool agreesWithCpu = false;

    bool operator==(const Candidate&) const = default;
};

/// One clip of one asset on one backend.
struct LibraryCase {
    std::string asset;
    std::string clip; ///< It is empty for the rest pose, and for an asset that did not open.
    RendererInfo renderer;
    CaseStatus status = CaseStatus::NotRun;
    std::string stage; ///< The first stage that failed, or else the one nearest its limit.
    double load = 0;   ///< That stage's measure over its limit.
    std::string summary;
    Cause cause;
    std::string command; ///< A command that repeats only this case.
    std::string page;    ///< The name of the page with its pictures, if it has one.
    std::optional<Candidate> candidate;
    std::vector<std::string> turnedOff; ///< The stages that a flag, or an old baseline, left out.

    /// Takes the status, stage, load, summary and cause from a run.
    void setOutcome(const CompareRun& run);
    /// Takes the status and summary from what kept the case from being compared, unless it has failed already.
    void setOutcome(const Error& error);
    /// Returns text such as "knights/red.glb, run".
    [[nodiscard]] std::string title() const { return clip.empty() ? asset : asset + ", " + clip; }
    /// Returns text such as " (without shadow, colour)", or nothing if no stage was turned off.
    [[nodiscard]] std::string caveat() const;
    /// A name for its files, which is the same in any run on the same device.
    [[nodiscard]] std::string fileStem() const;
    [[nodiscard]] bool isWorseThan(const LibraryCase& other) const;
};

/// One run of `compare`, which may be a shard of a larger job.
struct LibraryRun {
    RunInfo info;
    std::string job; ///< A digest of the sources and flags, which all shards of a job share.
    Shard shard;
    std::string id;       ///< It tells this run from all others, even from a repeat in the same second.
    std::string injected; ///< The fault that was put in, if any.
    std::vector<std::string> warnings;
};

/// What one or more runs found in a library.
struct LibraryReport {
    std::vector<LibraryRun> runs;
    std::vector<LibraryCase> cases;
    bool isMerged = false;           ///< Only a merged report is expected to hold every shard.
    std::vector<std::string> unread; ///< Why each report that was to be merged could not be.

    /// A sentence for each shard that the runs lack, and for each report that could not be read.
    [[nodiscard]] std::vector<std::string> missing() const;
    /// The worst status of any case. It is no better than NotRun if anything is missing.
    [[nodiscard]] CaseStatus status() const;
    [[nodiscard]] std::int64_t count(CaseStatus wanted) const {
        return std::ranges::count(cases, wanted, &LibraryCase::status);
    }
    /// Returns text such as "2 failed, 74 passed".
    [[nodiscard]] std::string tally() const;
};

inline constexpr const char* libraryReportFormat = "rigkiln-library-report";

/// One line for a case, and for one that did not pass, the reason on further lines.
[[nodiscard]] std::string describe(const LibraryCase& own);
[[nodiscard]] QJsonObject libraryJson(const LibraryReport& report);
[[nodiscard]] QByteArray libraryJunit(const LibraryReport& report);
/// A page with a sortable grid of the cases, the worst first.
[[nodiscard]] QByteArray libraryHtml(const LibraryReport& report);

/// A report as its folder holds it.
struct StoredReport {
    LibraryReport report;
    Path folder;
    std::map<std::string, FileRecord> files;

    /// Reads the report in `folder`. That of a single source becomes a case for each backend.
    [[nodiscard]] static Result<StoredReport> read(const Path& folder);
    /// Reads one of the report's files, and fails unless it is as it was written.
    [[nodiscard]] Result<QByteArray> readListed(const std::string& name) const;
};

} // namespace rigkiln
