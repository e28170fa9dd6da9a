#include "core/documents/library/case_runner.h"

#include "core/documents/compare/baseline.h"
#include "core/playback/reference/reference_renderer.h"

#include <QTemporaryDir>

namespace rigkiln {

Result<CompareRun> CaseRunner::run(const LibraryCase& own, const LoadedScene& loaded, CaptureSource& reference,
                                   const std::string& referenceName, std::span<const FrameRequest> requests) {
    RK_TRY(made, Comparer(loaded, reference, subject_).run(requests, progress_));
    made.renderers[0].backend = referenceName;
    made.renderers[1].backend = own.renderer.backend;
    made.turnedOff = blank_.runs[0].turnedOff;
    made.turnOffAfter(reference.lastComparableStage());
    return std::move(made);
}

Result<> CaseRunner::addPage(LibraryCase& own, const LoadedScene& loaded, CompareRun made) {
    if (writer_ == nullptr) {
        return {};
    }
    CompareReport details = blank_;
    details.scene = loaded.scene();
    details.scene.clip = own.clip;
    details.runs = {std::move(made)};
    details.info.command = own.command;
    return writer_->addPage(own, details);
}

Result<> CaseRunner::compare(LibraryCase& own, const LoadedScene& loaded, CaptureSource& reference,
                             const std::string& referenceName, std::span<const FrameRequest> requests) {
    RK_TRY(made, run(own, loaded, reference, referenceName, requests));
    own.setOutcome(made);
    return own.status == CaseStatus::Failed ? addPage(own, loaded, std::move(made)) : Result<>();
}

Result<> CaseRunner::addCandidate(LibraryCase& own, const LoadedScene& loaded, std::span<const FrameRequest> requests,
                                  Candidate candidate) {
    const QTemporaryDir scratch;
    if (!scratch.isValid()) {
        return fail("cannot make a temporary folder: {}", scratch.errorString().toStdString());
    }
    const Path file = (toPath(scratch.path()) / "candidate").replace_extension(baselineExtension);
    RK_CHECK(saveBaseline(file, loaded, requests, subject_, own.renderer.backend, progress_));
    RK_TRY(bytes, readFile(file));
    RK_TRY(name, writer_->addFile(own, baselineExtension, bytes));
    candidate.file = name;
    own.candidate = std::move(candidate);
    return {};
}

Result<> CaseRunner::compareWithBaseline(LibraryCase& own, const LoadedScene& loaded, const Path& folder,
                                         const Path& name, const ChooseRequests& choose) {
    const Path file = folder / name;
    const Result<std::unique_ptr<Baseline>> baseline = Baseline::open(file, loaded);
    RK_TRY(chosen, choose(baseline ? (*baseline)->requests() : std::span<const FrameRequest>()));
    if (baseline) {
        RK_CHECK(compare(own, loaded, **baseline, (*baseline)->renderer().backend, chosen));
    }
    // A capture with an injected fault, or with stages turned off, must never become a baseline.
    const bool offersCandidate = writer_ != nullptr && blank_.injected.empty() && blank_.runs[0].turnedOff.empty();
    if (baseline && (own.status != CaseStatus::Failed || !offersCandidate)) {
        return {};
    }
    // The candidate has all the baseline's frames, even if only some were compared.
    const std::span<const FrameRequest> requests = baseline ? (*baseline)->requests() : chosen;
    ReferenceRenderer cpu;
    RK_TRY(withCpu, run(own, loaded, cpu, "cpu", requests));
    const Outcome outcome = withCpu.outcome();
    if (!baseline) {
        own.setOutcome(withCpu);
        if (outcome != Outcome::Failed) {
            own.stage.clear();
            own.status = isPresent(file) ? CaseStatus::Failed : CaseStatus::NotRun;
            own.summary =
                isPresent(file) ? baseline.error().message : formatted("there is no baseline yet at {}", toText(file));
        }
        RK_CHECK(addPage(own, loaded, std::move(withCpu)));
    }
    const std::string replaces =
        isPresent(file) ? FileRecord::measure(file.parent_path(), toText(file.filename())).digest : "";
    return offersCandidate
               ? addCandidate(own, loaded, requests, {"", toText(name), replaces, outcome == Outcome::Passed})
               : Result<>();
}

} // namespace rigkiln
