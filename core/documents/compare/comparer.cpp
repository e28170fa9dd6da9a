#include "core/documents/compare/comparer.h"

#include "core/documents/workspace/frames.h"
#include "core/playback/reference/reference_renderer.h"

namespace rigkiln {

namespace {

/// Captures the frame, with the particles that `source` simulates itself, whichever ones the frame is drawn
/// from.
Result<Capture> captureAll(CaptureSource& source, const Frame& frame) {
    RK_TRY(capture, source.capture(frame));
    if (frame.hasCloth() && !capture.vertices.empty()) { // A device that does not pose does not simulate either.
        RK_TRY(particles, source.particles(frame));
        for (const glm::vec3& particle : particles) {
            capture.particles.push_back(particle + frame.cloth().track->cloth().origin);
        }
    }
    return std::move(capture);
}

} // namespace

void CompareRun::add(const std::shared_ptr<const Comparison>& comparison) {
    const FrameVerdict& verdict = frames.emplace_back(comparison->verdict);
    if (!worst || verdict.isWorseThan(worst->verdict)) {
        worst = comparison;
    }
    const auto rank = [](const StageVerdict& stage) {
        return std::tuple(stage.outcome == Outcome::Failed, stage.outcome == Outcome::NotRun,
                          stage.outcome == Outcome::Passed, stage.load);
    };
    for (std::size_t i = 0; i < worstByStage.size(); ++i) {
        if (!worstByStage[i] || rank(verdict.stages[i]) > rank(worstByStage[i]->verdict.stages[i])) {
            worstByStage[i] = comparison;
        }
    }
}

const Comparison& CompareRun::decidingFrame(FrameStage stage) const {
    const Comparison& own = *worstByStage[static_cast<int>(stage)];
    return own.verdict[stage].outcome == worst->verdict[stage].outcome ? *worst : own;
}

std::vector<StageVerdict> CompareRun::verdicts() const {
    std::vector<StageVerdict> all;
    for (std::size_t i = 0; i < worstByStage.size() && worst; ++i) {
        all.push_back(decidingFrame(static_cast<FrameStage>(i)).verdict.stages[i]);
    }
    return all;
}

std::vector<FrameStage> CompareRun::unchecked() const {
    std::vector<FrameStage> stages;
    for (const StageVerdict& verdict : verdicts()) {
        if (verdict.outcome == Outcome::NotRun && !std::ranges::contains(turnedOff, verdict.stage)) {
            stages.push_back(verdict.stage);
        }
    }
    return stages;
}

Outcome CompareRun::outcome() const {
    if (worst && worst->verdict.firstFailure() != nullptr) {
        return Outcome::Failed;
    }
    return worst && unchecked().empty() ? Outcome::Passed : Outcome::NotRun;
}

Comparer::Comparer(LoadedScene loaded, CaptureSource& reference, CaptureSource& subject)
    : loaded_(std::move(loaded)), reference_(reference), subject_(subject) {
    if (loaded_.clothTrack() && reference.isLive() && subject.isLive()) {
        guided_ = guidedBy(loaded_.clothTrack());
    }
}

Result<std::shared_ptr<const Comparison>> Comparer::compare(FrameRequest request) {
    request.withPrevious = true;
    Frame shown = makeFrame(loaded_, request);
    if (shown.hasCloth() && guided_) {
        shown.cloth().track = shown.previous->cloth().track = guided_;
    }
    RK_TRY(frame, withParticlesOf(reference_, std::move(shown)));
    if (frame.scattersOnScreen() && !(reference_.scattersOnScreen() && subject_.scattersOnScreen())) {
        frame.scattering = Scattering::PreIntegrated;
    }
    if (frame.hasCloth() && !parity_) {
        RK_TRY(parity, measureClothParity(frame, reference_, subject_));
        parity_ = std::move(parity);
    }
    RK_TRY(expected, captureAll(reference_, frame));
    RK_TRY(actual, captureAll(subject_, frame));
    if (expected.ties.empty() && actual.ties.empty()) {
        RK_TRY(onCpu, ReferenceRenderer().capture(frame));
        expected.ties = std::move(onCpu.ties);
        if (expected.ids.empty() && actual.ids.empty()) {
            expected.ids = std::move(onCpu.ids); // These serve only to say which pixels are covered.
        }
    }
    CapturePair pair(std::move(frame), std::move(expected), std::move(actual),
                     loaded_.asset().vat ? nullptr : loaded_.rig());
    FrameVerdict verdict = judge(pair, loaded_.scene().tolerances, parity_ ? &*parity_ : nullptr);
    for (StageVerdict& stage : verdict.stages) {
        if (stage.stage > reference_.lastComparableStage() && stage.outcome != Outcome::Absent) {
            stage = {.stage = stage.stage,
                     .outcome = Outcome::NotRun,
                     .summary = "an earlier version of Rigkiln drew it otherwise; save the baseline again"};
            stage.time = verdict.time;
        }
    }
    return std::make_shared<Comparison>(request, std::move(pair), std::move(verdict));
}

Result<CompareRun> Comparer::run(std::span<const FrameRequest> requests, const Progress& progress) {
    CompareRun run{
        .renderers = {RendererInfo{.device = reference_.deviceName()}, RendererInfo{.device = subject_.deviceName()}}};
    for (const FrameRequest& request : requests) {
        RK_TRY(comparison, compare(request));
        run.add(comparison);
        if (progress && !progress(static_cast<float>(run.frames.size()) / static_cast<float>(requests.size()))) {
            return cancelled();
        }
    }
    if (std::ranges::none_of(run.frames, &FrameVerdict::covered)) {
        return fail("the camera sees nothing of the subject, so there is nothing to compare");
    }
    run.cloth = parity_;
    return run;
}

Result<std::vector<FrameRequest>> requestsFor(const LoadedScene& loaded, FrameSpan span, std::optional<Camera> camera) {
    const int steps = loaded.frameCount() - 1;
    const int last = loaded.duration() > 0 ? steps * loaded.laps() : 0;
    span.last = span.last < 0 ? last : span.last;
    if (span.step < 1) {
        return fail("the step between frames is {}; it must be 1 or more", span.step);
    }
    if (span.first < 0 || span.first > span.last || span.last > last) {
        return fail("frames {} to {} were asked for, and the clip's run from 0 to {}", span.first, span.last, last);
    }
    const PictureSettings& picture = loaded.scene().picture;
    if (!camera) {
        camera = framed(loaded, defaultCamera(loaded), std::nullopt, picture.aspect());
    }
    std::vector<FrameRequest> requests;
    for (std::int64_t frame = span.first; frame <= span.last; frame += span.step) {
        requests.push_back(
            {double{loaded.duration()} * static_cast<double>(frame) / steps, *camera, picture.size, picture.samples});
    }
    return requests;
}

} // namespace rigkiln
