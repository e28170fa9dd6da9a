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
        RK_TRY(particles, particlesInWorld(source, frame));
        capture.particles = std::move(particles);
    }
    return std::move(capture);
}

Result<> checkPreciseEnough(const Capture& reference, const Tolerances& tolerances) {
    for (std::size_t i = 0; i < reference.rounding.size(); ++i) {
        const auto stage = static_cast<FrameStage>(i);
        if (const float needed = 4 * reference.rounding[i]; toleranceOf(stage, tolerances) < needed) {
            return fail("the baseline stores {} too coarsely for a tolerance under {:.3g}; save it again with the "
                        "tolerance that you compare with",
                        frameStages[stage], needed);
        }
    }
    return {};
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

void CompareRun::turnOffAfter(FrameStage last) {
    std::ranges::copy_if(unchecked(), std::back_inserter(turnedOff), [last](FrameStage stage) { return stage > last; });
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
    if (const std::shared_ptr<ClothTrack> guide = reference.clothGuide()) {
        guided_ = guidedBy(guide);
    } else if (loaded_.clothTrack() && reference.isLive() && subject.isLive()) {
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
    RK_CHECK(checkPreciseEnough(expected, loaded_.scene().tolerances));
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

Result<Cause> Comparer::explain(const Comparison& failed) {
    // The causes that are known are departures from the CPU reference, so any other reference may itself be at fault.
    if (dynamic_cast<ReferenceRenderer*>(&reference_) == nullptr) {
        ReferenceRenderer cpu;
        Comparer withCpu(loaded_, cpu, subject_);
        RK_TRY(again, withCpu.compare(failed.request));
        const StageVerdict* against = again->verdict.firstFailure();
        // A fault in a later stage does not explain this failure.
        if (against != nullptr && against->stage <= failed.verdict.firstFailure()->stage) {
            return withCpu.explain(*again);
        }
        return causeInReference(reference_.isLive(), against != nullptr ? std::optional(against->stage) : std::nullopt);
    }
    const StageVerdict& failure = *failed.verdict.firstFailure();
    return failure.stage == FrameStage::Cloth ? explainCloth(failed.pair)
                                              : diagnose(failed.pair, failure.stage, failure.tolerance);
}

Result<Cause> Comparer::explainCloth(const CapturePair& failed) {
    // The cloth may be right at the compared time, and wrong at others.
    std::vector<double> times;
    for (const ClothParity::Sample& sample : parity_->samples) {
        if (sample.device.worst > parity_->limitOf(sample) && times.size() <= ClothParity::allowedOutliers) {
            times.push_back(sample.frame * failed.frame().cloth().track->run().frameSeconds());
        }
    }
    times.push_back(failed.frame().cloth().time);
    Result<Cause> cause;
    for (auto time = times.begin(); time != times.end() && cause && !cause->isKnown(); ++time) {
        Frame frame = failed.frame();
        frame.cloth().time = *time;
        RK_TRY(expected, particlesInWorld(reference_, frame));
        RK_TRY(actual, particlesInWorld(subject_, frame));
        cause = diagnose({std::move(frame), {.particles = expected}, {.particles = actual}, nullptr}, FrameStage::Cloth,
                         1000 * ClothParity::calm);
    }
    return cause;
}

Result<CompareRun> Comparer::run(std::span<const FrameRequest> requests, const Progress& progress) {
    const auto infoOf = [](const CaptureSource& source) {
        return RendererInfo{"", source.deviceName(), source.driverVersion()};
    };
    CompareRun run{.renderers = {infoOf(reference_), infoOf(subject_)}};
    for (const FrameRequest& request : requests) {
        RK_TRY(comparison, compare(request));
        run.add(comparison);
        if (progress && !progress(static_cast<float>(run.frames.size()) / static_cast<float>(requests.size()))) {
            return cancelled();
        }
    }
    if (std::ranges::none_of(run.frames, &FrameVerdict::covered)) {
        return fail("the camera sees nothing of the model, so there is nothing to compare");
    }
    run.cloth = parity_;
    if (run.outcome() == Outcome::Failed) {
        RK_TRY(cause, explain(*run.worst));
        run.cause = std::move(cause);
    }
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
        return fail("frames {} to {} were asked for, but the clip's frames run from 0 to {}", span.first, span.last,
                    last);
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
