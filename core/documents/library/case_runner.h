#pragma once

#include "core/documents/library/library_writer.h"

namespace rigkiln {

/// Compares the cases of a library on one open backend, and gives a report their pages and candidates.
class CaseRunner {
public:
    /// `writer` is null if there is no report. `blank` says what each case's page has in common; its one run has only
    /// the stages that are turned off.
    CaseRunner(CaptureSource& subject, LibraryWriter* writer, CompareReport blank, Progress progress)
        : subject_(subject), writer_(writer), blank_(std::move(blank)), progress_(std::move(progress)) {}

    /// Sets the outcome of `own`, which has its names already.
    [[nodiscard]] Result<> compare(LibraryCase& own, const LoadedScene& loaded, CaptureSource& reference,
                                   const std::string& referenceName, std::span<const FrameRequest> requests);

    /// Chooses the frames to compare. It is given the baseline's, or none if there is no usable baseline.
    using ChooseRequests = std::function<Result<std::vector<FrameRequest>>(std::span<const FrameRequest> saved)>;
    /// Compares a case with the baseline `name` in `folder`. If that differs or is missing, the report gets a candidate.
    [[nodiscard]] Result<> compareWithBaseline(LibraryCase& own, const LoadedScene& loaded, const Path& folder,
                                               const Path& name, const ChooseRequests& choose);

private:
    [[nodiscard]] Result<CompareRun> run(const LibraryCase& own, const LoadedScene& loaded, CaptureSource& reference,
                                         const std::string& referenceName, std::span<const FrameRequest> requests);
    [[nodiscard]] Result<> addPage(LibraryCase& own, const LoadedScene& loaded, CompareRun made);
    [[nodiscard]] Result<> addCandidate(LibraryCase& own, const LoadedScene& loaded, std::span<const FrameRequest> requests, Candidate candidate);

    CaptureSource& subject_;
    LibraryWriter* writer_;
    CompareReport blank_;
    Progress progress_;
};

} // namespace rigkiln
