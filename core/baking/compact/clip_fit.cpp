#include "core/baking/compact/clip_fit.h"

#include "core/baking/compact/frame_search.h"
#include "core/base/parallel.h"

namespace rigkiln::compact {
namespace {

/// The part of the budget that all vertices must meet where they are measured. The rest is for the instants between.
/// An interval of the search was measured at its witnesses' peak; one that was split was not, and is given less.
constexpr float searchedMargin = 0.975f;
constexpr float splitMargin = 0.92f;

/// A part of a clip between two frames that it has in any case. Spans are fitted side by side.
struct Span {
    KeptFrame first;
    KeptFrame last;
    std::vector<KeptFrame> frames;
    Box bounds;
};

/// Cuts a clip at its steps, and wherever it has gone on for long.
std::vector<Span> cutIntoSpans(const ClipCoding& coding) {
    const std::ptrdiff_t maxTimes = coding.isSampled ? 128 : 1024; // Each time of a cache is a whole sample to read.
    const float duration = coding.section.duration();
    const StepTiming step(coding.section.range.to);
    const FrameSearch search(coding);
    std::vector<Span> spans(1);
    const auto end = [&](const KeptFrame& last) {
        auto time = std::ranges::lower_bound(coding.times, spans.back().first.time);
        for (const auto stop = std::ranges::lower_bound(coding.times, last.time); stop - time > maxTimes * 3 / 2;) {
            time += maxTimes;
            spans.back().last = {*time / duration, *time / duration * duration};
            spans.push_back({spans.back().last});
        }
        spans.back().last = last;
    };
    for (const float key : coding.model.source().stepTimes(coding.section)) {
        const float phase = step.storedTime(key) / duration;
        const float before = step.before(phase * duration);
        const float after = std::min(step.after(phase * duration), duration);
        if (before > spans.back().first.time && search.jumps(before, after)) {
            end({phase, before});
            spans.push_back({{phase, after}});
        }
    }
    end({1, duration});
    return spans;
}

/// Measures all vertices between a span's frames, and splits the intervals where one is too far off.
class SpanCheck {
public:
    SpanCheck(const ClipCoding& coding, const ErrorMeter& meter, const FrameSearch& search, Progress progress)
        : coding_(coding), meter_(meter), search_(search), progress_(std::move(progress)),
          clip_{.section = &coding.section, .hasSteps = true, .peaks = search.peaks(), .wantsBounds = true} {}

    Result<> run(Span& span) {
        const auto& keys = coding_.keys;
        const float slack = coding_.isSampled ? coding_.section.sampleNearness() : 0;
        clip_.keys.assign(std::ranges::lower_bound(keys, span.first.time - slack),
                          std::ranges::upper_bound(keys, span.last.time + slack));
        RK_TRY(checked, refined(span.frames, searchedMargin));
        span.frames = std::move(checked);
        span.bounds = bounds_;
        return {};
    }

private:
    Result<ClipError> measure(std::span<const KeptFrame> frames) {
        clip_.times.assign_range(std::views::transform(frames, &KeptFrame::time));
        clip_.root = rootTrackOf(coding_.model.source(), coding_.section, clip_.times);
        const FrameSource source = [&](FrameRange wanted, FrameBlock& block) {
            block.reshape(wanted.count, coding_.model.trackCount(), false);
            for (int frame = 0; frame < wanted.count; ++frame) {
                for (std::size_t track = 0; track < block.texels(); ++track) {
                    block.setTexel(0, frame, track,
                                   {coding_.writer.value(frames[wanted.first + frame].words, track), 1});
                }
            }
            return carryOn(progress_);
        };
        return meter_.measure(clip_, {0, static_cast<int>(frames.size()) - 1}, source, work_);
    }

    /// The key that is nearest the middle of an interval, if one is near, or else the middle itself. A cache is split
    /// only at a key, and may have none there.
    [[nodiscard]] std::optional<KeptFrame> splitOf(float from, float to) const {
        const auto key = std::ranges::lower_bound(clip_.keys, glm::mix(from, to, 0.3f));
        float time = key != clip_.keys.end() && *key < glm::mix(from, to, 0.7f) ? *key : (from + to) / 2;
        if (const float nearness = coding_.section.sampleNearness(); coding_.isSampled) {
            const auto first = std::ranges::upper_bound(clip_.keys, from + nearness);
            const auto end = std::ranges::lower_bound(clip_.keys, to - nearness);
            if (first >= end) {
                return std::nullopt;
            }
            time = first[(end - first) / 2];
        }
        const float duration = coding_.section.duration();
        return search_.encode({time / duration, time / duration * duration});
    }

    Result<std::vector<KeptFrame>> refined(std::span<const KeptFrame> frames, float margin) {
        RK_TRY(error, measure(frames));
        bounds_.add(error.bounds);
        const Allowances& allowances = coding_.allowances;
        if (!(error.onFrames <= splitMargin * allowances.distance)) {
            return different("a frame is over the budget");
        }
        std::vector kept{frames[0]};
        for (std::size_t i = 0; i + 1 < frames.size(); ++i) {
            const float length = frames[i + 1].time - frames[i].time;
            const bool turns = 2 * std::sin(glm::radians(error.degreesCurve[i]) / 2) > margin * allowances.chord;
            if (error.curve[i] <= margin * allowances.distance &&
                !(turns && length > ErrorBudget::minIntervalForNormals)) {
                shortTurns_ += turns ? 1 : 0;
                kept.push_back(frames[i + 1]);
                continue;
            }
            // A normal that stays wrong however near the frames are is wrong on the frames themselves.
            if (shortTurns_ > 64 + frames.size() && allowances.caution < Allowances::maxCaution) {
                return different("a frame's normals are over the budget");
            }
            const std::optional<KeptFrame> middle = splitOf(frames[i].time, frames[i + 1].time);
            if (!middle && allowances.caution < Allowances::maxCaution) {
                return different("a frame's normals are over the budget");
            }
            RK_TRY(parts, middle ? refined(std::array{frames[i], *middle, frames[i + 1]}, splitMargin)
                                 : std::vector({frames[i], frames[i + 1]}));
            kept.append_range(std::span(parts).subspan(1));
        }
        return kept;
    }

    const ClipCoding& coding_;
    const ErrorMeter& meter_;
    const FrameSearch& search_;
    Progress progress_;
    ErrorMeter::MeasuredClip clip_;
    ErrorMeter::Workspace work_;
    Box bounds_;
    std::size_t shortTurns_ = 0; ///< The number of intervals that were let through with their normals over the budget.
};

} // namespace

Result<FittedClip> fitClip(const ClipCoding& coding, const ErrorMeter& meter, std::size_t maxWords, Tally& tally,
                           std::size_t steps) {
    const std::size_t maxCount = std::min<std::size_t>(maxWords / coding.writer.frameWords(), maxFrames);
    std::vector<Span> spans = cutIntoSpans(coding);
    std::atomic<std::size_t> count = 0;
    const auto fitSpan = [&](std::size_t i) -> Result<> {
        FrameSearch search(coding);
        RK_TRY(frames, search.run(spans[i].first, spans[i].last, maxCount - std::min(count.load(), maxCount),
                                  tally.canceller()));
        spans[i].frames = std::move(frames);
        count += spans[i].frames.size();
        if (count <= maxCount) {
            RK_CHECK(SpanCheck(coding, meter, search, tally.canceller()).run(spans[i]));
        }
        return tally.add(steps * (i + 1) / spans.size() - steps * i / spans.size());
    };
    RK_CHECK(parallelTry(spans.size(), fitSpan));
    if (count > maxCount) {
        return {};
    }

    FittedClip clip;
    std::vector<std::vector<Word>> frames;
    float lastTime = -1;
    for (Span& span : spans) {
        for (KeptFrame& frame : std::span(span.frames).subspan(span.first.time == lastTime ? 1 : 0)) {
            clip.phases.push_back(frame.phase);
            frames.push_back(std::move(frame.words));
        }
        lastTime = span.last.time;
        clip.bounds.add(span.bounds);
    }
    clip.words = coding.writer.finish(frames);
    // A vertex may be a budget from the source, whose own arc bulges a little between the instants that were measured.
    const float margin = 2 * coding.allowances.distance + 0.01f * clip.bounds.diagonal();
    clip.bounds = {clip.bounds.min - margin, clip.bounds.max + margin};
    for (const Track& track : coding.writer.tracks()) {
        clip.trackBytes.push_back(8 + (track.takesHalfWord() ? 2 : 4 * track.depth()) *
                                          (track.isConstant() ? 1 : std::ssize(frames)));
    }
    return clip;
}

} // namespace rigkiln::compact
