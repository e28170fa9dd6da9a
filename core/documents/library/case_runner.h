#pragma once

#include "core/documents/library/baseline_folder.h"
#include "core/documents/library/library_writer.h"

namespace rigkiln {

/// What all the cases of a run have in common.
struct CaseSettings {
    CompareReport blank;               ///< Each case's page starts as this report, with no scene and no runs.
    std::vector<FrameStage> turnedOff; ///< The stages that the user chose to do without.
};

/// Chooses the frames to compare. It is given the baseline's, or else how a new baseline should be sampled, if known.
using ChooseRequests = std::function<Result<std::vector<FrameRequest>>(std::span<const FrameRequest> saved,
                                                                       const std::optional<Sampling>&)>;

/// Compares the cases of a library on one open backend, and gives a report their pages and candidates.
class CaseRunner {
public:
    /// `writer` is null if there is no report.
    CaseRunner(CaptureSource& subject, LibraryWriter* writer, CaseSettings settings, Progress progress)
        : subject_(subject), writer_(writer), settings_(std::move(settings)), progress_(std::move(progress)) {}

    /// Sets the outcome of `result`, which has its names already.
    [[nodiscard]] Result<> compare(LibraryCase& result, const LoadedScene& loaded, CaptureSource& reference,
                                   const std::string& referenceName, std::span<const FrameRequest> requests);

    /// Compares a case with its baseline, `name`. If that differs, is unusable or is missing, the report gets a
    /// candidate.
    [[nodiscard]] Result<> compareWithBaseline(LibraryCase& result, const LoadedScene& loaded,
                                               const BaselineFolder& folder, const Path& name,
                                               const ChooseRequests& choose);

private:
    [[nodiscard]] Result<CompareRun> run(const LibraryCase& result, const LoadedScene& loaded, CaptureSource& reference,
                                         const std::string& referenceName, std::span<const FrameRequest> requests);
    [[nodiscard]] Result<> addPage(LibraryCase& result, const LoadedScene& loaded, CompareRun made);
    /// A capture with an injected fault, or with stages turned off, must never become a baseline.
    [[nodiscard]] bool offersCandidates() const {
        return writer_ != nullptr && settings_.blank.injected.empty() && settings_.turnedOff.empty();
    }
    [[nodiscard]] Result<> addCandidate(LibraryCase& result, const LoadedScene& loaded,
                                        std::span<const FrameRequest> requests, Candidate candidate);

    CaptureSource& subject_;
    LibraryWriter* writer_;
    CaseSettings settings_;
    Progress progress_;
};

} // namespace rigkiln
