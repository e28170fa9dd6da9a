#include "core/baking/compact/frame_search.h"

namespace rigkiln::compact {
namespace {

/// The witnesses are held to this part of the budget, so that the other vertices rarely exceed the whole.
constexpr float witnessMargin = 0.95f;

/// The times among `all` that lie strictly between two others.
std::span<const float> between(std::span<const float> all, float from, float to) {
    return {std::ranges::upper_bound(all, from),
            std::max(std::ranges::upper_bound(all, from), std::ranges::lower_bound(all, to))};
}

} // namespace

FrameSearch::FrameSearch(const ClipCoding& coding) : coding_(coding), step_(coding.section.range.to) {}

FrameSearch::Exact FrameSearch::exactAt(float time) const {
    const AnimationSource& source = coding_.model.source();
    const Instant instant{&coding_.section, time};
    return {source.snapshot(instant, coding_.witnesses).vertices,
            coding_.section.inPlace ? source.travel(instant) : glm::vec3(0)};
}

FrameSearch::Trial FrameSearch::trialAt(KeptFrame frame) const {
    const Instant instant{&coding_.section, frame.time};
    Trial trial{std::move(frame)};
    trial.exact = {coding_.model.sample(instant, coding_.witnesses, coding_.pivots, trial.values).vertices,
                   coding_.section.inPlace ? coding_.model.source().travel(instant) : glm::vec3(0)};
    trial.frame.words = coding_.writer.encodeFrame(trial.frame.phase, trial.values);
    trial.ownScore = scoreAt(trial, trial, instant.time, trial.exact);
    return trial;
}

bool FrameSearch::jumps(float before, float after) const {
    const Trial held = trialAt({.time = before});
    return scoreAt(held, held, before, exactAt(after)) > held.ownScore + 0.1f;
}

float FrameSearch::scoreAt(const Trial& from, const Trial& to, float time, const Exact& exact) const {
    const float length = to.frame.time - from.frame.time;
    const TrackBlend tracks{from.values, to.values, length > 0 ? (time - from.frame.time) / length : 0};
    const CompactMesh& player = coding_.model.player();
    player.pose(tracks, pose_);
    const glm::vec3 shift = glm::mix(from.exact.travel, to.exact.travel, tracks.fraction) - exact.travel;
    glm::vec2 squares(0);
    for (const auto& [vertex, right] : std::views::zip(coding_.witnesses, exact.vertices)) {
        const PosedVertex played = player.corrected(pose_, tracks, vertex);
        const glm::vec3 gap = played.position + shift - right[0];
        squares = glm::max(squares, {glm::dot(gap, gap), squaredChord(right[1], played.normal)});
    }
    // A frame may lie where a scale passes through zero. No precision then settles which way its normals point.
    const bool hasNormals =
        length == 0 ? coding_.allowances.caution < Allowances::maxCaution : length > ErrorBudget::minIntervalForNormals;
    return std::max(std::sqrt(squares.x) / coding_.allowances.distance,
                    hasNormals ? std::sqrt(squares.y) / coding_.allowances.chord : 0) /
           witnessMargin;
}

FrameSearch::Score FrameSearch::worstScore(const Trial& from, const Trial& to) {
    const float start = from.frame.time;
    const float length = to.frame.time - start;
    std::vector<Score> scores{{start, from.ownScore}, {to.frame.time, to.ownScore}};
    Score worst{start + length / 2, 0};
    const auto measure = [&](float time, const Exact& exact) {
        const Score& score = scores.emplace_back(time, scoreAt(from, to, time, exact));
        worst = score.value > worst.value ? score : worst;
    };
    const auto measureUnlessNear = [&](float time, float nearness) {
        if (std::ranges::none_of(scores, [&](const Score& other) { return std::abs(other.time - time) < nearness; })) {
            measure(time, exactAt(time));
        }
    };
    if (step_.isStep(start, to.frame.time)) {
        return worst;
    }

    // A few of the times are enough to turn down most intervals that are too long.
    const std::span<const float> times = between(coding_.times, start, to.frame.time);
    const std::size_t stride = 1 + times.size() / 4;
    for (std::size_t offset = 0; offset < stride && worst.value <= 1; ++offset) {
        for (std::size_t i = (offset + stride / 2) % stride; i < times.size(); i += stride) {
            const auto [entry, isNew] = known_.try_emplace(times[i]);
            measure(times[i], isNew ? entry->second = exactAt(times[i]) : entry->second);
        }
    }
    if (coding_.isSampled) {
        return worst;
    }
    for (const float fraction : {0.5f, 0.25f, 0.75f}) {
        if (worst.value <= 1) {
            measureUnlessNear(start + fraction * length, 0.125f * length);
        }
    }

    // Each peak that is near the limit is looked for at the top of the parabola through its neighbours.
    std::ranges::sort(scores, {}, &Score::time);
    for (std::size_t i = 1, count = scores.size(); i + 1 < count && worst.value <= 1; ++i) {
        const auto [before, top, after] = std::array{scores[i - 1], scores[i], scores[i + 1]};
        const float rise = (top.value - before.value) / (top.time - before.time);
        const float fall = (top.value - after.value) / (after.time - top.time);
        if (top.value > 0.8f && rise >= 0 && fall >= 0 && rise + fall > 0) {
            const float peak = glm::mix(before.time + top.time, top.time + after.time, rise / (rise + fall)) / 2;
            measureUnlessNear(peak, 0.05f * (after.time - before.time));
        }
    }
    return worst;
}

/// A frame on a key saves the next interval that key's bend. So a key near the `wanted` time is tried in its place, if
/// it lies between the last time that passed and the first that failed.
float FrameSearch::preferKey(float from, float wanted, float passed, float failed) const {
    const float reach = 0.2f * (wanted - from);
    const float hair = 4 * step_.margin;
    const std::span<const float> keys =
        between(coding_.keys, std::max(passed + hair, wanted - reach), std::min(failed - hair, wanted + reach));
    return keys.empty() ? wanted : std::ranges::min(keys, {}, [&](float key) { return std::abs(key - wanted); });
}

Result<FrameSearch::Trial> FrameSearch::nextFrame(const Trial& from, const KeptFrame& last, float guess) {
    const float start = from.frame.time;
    const float duration = coding_.section.duration();
    std::optional<Trial> best;
    float peak = 0;
    float passed = start;
    float failed = std::numeric_limits<float>::infinity();
    for (float wanted = start + guess;;) {
        const float time = std::max(preferKey(start, wanted, passed, failed), start + 6 * step_.margin);
        const bool isLast = time >= last.time || (step_.isStep(time, last.time) && failed > last.time);
        Trial trial = trialAt(isLast ? last : KeptFrame{time / duration, time / duration * duration});
        if (!(trial.ownScore <= 1)) {
            return different("a frame is over the budget");
        }
        const Score score = worstScore(from, trial);
        const float length = trial.frame.time - start;
        if (score.value <= 1) {
            std::tie(passed, peak) = std::pair(trial.frame.time, score.time);
            best = std::move(trial);
            if (isLast || score.value > 0.92f) {
                break;
            }
        } else {
            failed = trial.frame.time;
        }
        if (best && failed - passed <= std::max(0.05f * (passed - start), 8 * step_.margin)) {
            break;
        }
        // The error of a smooth motion grows with the square of the interval.
        wanted = start + length * std::clamp(std::sqrt(0.96f / (score.value + 1e-6f)), 0.25f, 4.0f);
        if (const float margin = 0.2f * (failed - passed); best && std::isfinite(failed)) {
            wanted = std::clamp(wanted, passed + margin, failed - margin);
        } else {
            wanted = best ? std::max(wanted, start + 1.05f * length) : std::min(wanted, start + 0.95f * length);
        }
    }
    peaks_.push_back(peak);
    return std::move(*best);
}

Result<FrameSearch::Trial> FrameSearch::nextSample(const Trial& from, const KeptFrame& last, float guess) {
    const float nearness = coding_.section.sampleNearness();
    const float duration = coding_.section.duration();
    // The candidates are these samples, and then the last frame. The first has nothing before it to be wrong at.
    const std::span<const float> times = between(coding_.times, from.frame.time + nearness, last.time - nearness);
    std::optional<Trial> best;
    std::ptrdiff_t passed = -1;
    std::ptrdiff_t failed = coding_.keepsEverySample ? 1 : std::ssize(times) + 1;
    std::ptrdiff_t index = std::ranges::lower_bound(times, from.frame.time + guess - nearness) - times.begin();
    for (std::ptrdiff_t step = 1; failed - passed > 1; step *= 2) {
        index = std::clamp(index, passed + 1, failed - 1);
        Trial trial = trialAt(
            index == std::ssize(times) ? last : KeptFrame{times[index] / duration, times[index] / duration * duration});
        if (!(trial.ownScore <= 1)) {
            return different("a frame is over the budget");
        }
        if (index == 0 || worstScore(from, trial).value <= 1) {
            best = std::move(trial);
            passed = index;
            index = std::min(index + step, failed > std::ssize(times) ? failed : (passed + failed) / 2);
        } else {
            failed = index;
            index = std::max(index - step, (passed + failed) / 2);
        }
    }
    return std::move(*best);
}
Result<std::vector<KeptFrame>> FrameSearch::run(const KeptFrame& first, const KeptFrame& last, std::size_t maxCount,
                                                const Progress& progress) {
    Trial from = trialAt(first);
    std::vector frames{from.frame};
    float guess = 1.0f / 30;
    do {
        RK_CHECK(carryOn(progress));
        RK_TRY(next, coding_.isSampled ? nextSample(from, last, guess) : nextFrame(from, last, guess));
        guess = std::max(next.frame.time - from.frame.time, 64 * step_.margin);
        from = std::move(next);
        frames.push_back(from.frame);
        known_.erase(known_.begin(), known_.upper_bound(from.frame.time));
    } while (from.frame.time < last.time && frames.size() <= maxCount);
    return frames;
}

} // namespace rigkiln::compact
