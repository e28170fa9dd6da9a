#include "core/documents/library/case_runner.h"

#include "core/documents/compare/baseline.h"
#include "core/playback/reference/reference_renderer.h"

#include <QTemporaryDir>

namespace rigkiln {

Result<CompareRun> CaseRunner::run(const LibraryCase& result, const LoadedScene& loaded, CaptureSource& reference,
                                   const std::string& referenceName, std::span<const FrameRequest> requests) {
    RK_TRY(made, Comparer(loaded, reference, subject_).run(requests, progress_));
    made.renderers[0].backend = referenceName;
    made.renderers[1].backend = result.renderer.backend;
    made.turnedOff = settings_.turnedOff;
    made.turnOffAfter(reference.lastComparableStage());
    return std::move(made);
}

Result<> CaseRunner::addPage(LibraryCase& result, const LoadedScene& loaded, CompareRun made) {
    if (writer_ == nullptr) {
        return {};
    }
    CompareReport details = settings_.blank;
    details.scene = loaded.scene();
    details.scene.clip = result.clip;
    details.runs = {std::move(made)};
    details.info.command = result.command;
    return writer_->addPage(result, details);
}

Result<> CaseRunner::compare(LibraryCase& result, const LoadedScene& loaded, CaptureSource& reference,
                             const std::string& referenceName, std::span<const FrameRequest> requests) {
    RK_TRY(made, run(result, loaded, reference, referenceName, requests));
    result.setOutcome(made);
    return result.status == CaseStatus::Failed ? addPage(result, loaded, std::move(made)) : Result<>();
}

Result<> CaseRunner::addCandidate(LibraryCase& result, const LoadedScene& loaded,
                                  std::span<const FrameRequest> requests, Candidate candidate) {
    const QTemporaryDir scratch;
    if (!scratch.isValid()) {
        return fail("cannot make a temporary folder: {}", scratch.errorString().toStdString());
    }
    const Path file = (toPath(scratch.path()) / "candidate").replace_extension(baselineExtension);
    RK_CHECK(saveBaseline(file, loaded, requests, subject_, result.renderer.backend, progress_));
    RK_TRY(bytes, readFile(file));
    RK_TRY(name, writer_->addFile(result, baselineExtension, bytes));
    candidate.file = name;
    result.candidate = std::move(candidate);
    return {};
}

Result<> CaseRunner::compareWithBaseline(LibraryCase& result, const LoadedScene& loaded, const BaselineFolder& folder,
                                         const Path& name, const ChooseRequests& choose) {
    const Path file = folder.root() / name;
    const Result<std::unique_ptr<Baseline>> baseline = Baseline::open(file, loaded);
    RK_TRY(chosen, baseline ? choose((*baseline)->requests(), {}) : choose({}, folder.samplingFor(name)));
    const Result<> compared = baseline.and_then([&](const std::unique_ptr<Baseline>& saved) {
        return compare(result, loaded, *saved, saved->renderer().backend, chosen);
    });
    if (compared ? result.status != CaseStatus::Failed || !offersCandidates()
                 : compared.error().kind != Error::Kind::BadInput) {
        return compared;
    }
    // The candidate has all the baseline's frames, even if only some were compared.
    const std::span<const FrameRequest> requests = baseline ? (*baseline)->requests() : chosen;
    ReferenceRenderer cpu;
    RK_TRY(withCpu, run(result, loaded, cpu, "cpu", requests));
    const Candidate candidate{"", toText(name), digestIfPresent(file), withCpu.outcome() == Outcome::Passed};
    if (!compared) {
        result.setOutcome(withCpu);
        if (result.status != CaseStatus::Failed) {
            result.stage.clear();
            result.status = isPresent(file) ? CaseStatus::Failed : CaseStatus::NotRun;
            result.summary =
                isPresent(file) ? compared.error().message : formatted("there is no baseline yet at {}", toText(file));
        }
        RK_CHECK(addPage(result, loaded, std::move(withCpu)));
    }
    return offersCandidates() ? addCandidate(result, loaded, requests, candidate) : Result<>();
}

} // namespace rigkiln
