#include "core/vat/budget.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/vat/accuracy.h"

#include <algorithm>
#include <ranges>

namespace rigkiln {

namespace {

/// Sampling can fall this far short of the true worst: a parabola's peak lies within an eighth of an interval of a
/// sample, and most often on one.
constexpr float samplingMargin = 1.02f;

/// Tries rates on one clip. Texels are left unrounded, so what it finds holds for every format.
class RateSearch {
public:
    RateSearch(const Baker& baker, const Gauge& gauge, const Take& take)
        : baker_(baker), gauge_(gauge), lap_{&take, {}, take.keyTimes()} {}

    /// The worst error at `rate`, or the first that is found over `limit`.
    float errorAt(float rate, float limit) {
        const auto count =
            static_cast<int>(std::min<std::int64_t>(frameCountFor(lap_.take->duration(), rate), maxFrames));
        if (std::exchange(lap_.frames.count, count) != count) {
            lap_.root = rootTrackOf(*lap_.take, count);
        }
        // Where other rates failed, this one most likely does too; that takes a few poses to see.
        for (const float time : std::views::reverse(suspects_)) {
            const int interval =
                std::min(static_cast<int>(time / lap_.take->duration() * static_cast<float>(count - 1)), count - 2);
            if (const float error = measure({interval, 1}).worst; error > limit) {
                return error;
            }
        }
        float worst = 0;
        constexpr int step = 60;
        for (int first = 0; first < count - 1 && worst <= limit; first += step) {
            const ClipError error = measure({first, std::min(step, count - 1 - first)});
            worst = std::max(worst, error.worst);
            if (worst > limit && lap_.take->duration() > 0) {
                suspects_.push_back(error.worstTime);
            }
        }
        return worst;
    }

    /// The least whole rate from `from` to `most` whose error is within `limit`. More frames are not always better:
    /// a rate that lands on the keys beats its neighbours.
    std::optional<float> leastRate(float from, float most, float limit) {
        for (int whole = static_cast<int>(from); whole < most + 1 && limit >= 0; ++whole) {
            const float rate = std::clamp(static_cast<float>(whole), std::min(1.0f, most), most);
            if (errorAt(rate, limit) <= limit) {
                return rate;
            }
        }
        return std::nullopt;
    }

private:
    ClipError measure(FrameRange intervals) {
        const FrameSource source = [this](FrameRange frames, FrameBlock& block) -> Result<> {
            std::vector<Deformer::Instant> instants;
            for (int frame = frames.first; frame < frames.end(); ++frame) {
                instants.push_back({lap_.take, frameTime(frame, lap_.frames.count, lap_.take->duration())});
            }
            baker_.pose(instants, block);
            return {};
        };
        return gauge_.measure(lap_, intervals, source, work_).value();
    }

    const Baker& baker_;
    const Gauge& gauge_;
    Gauge::Lap lap_;
    Gauge::Workspace work_;
    std::vector<float> suspects_; ///< Seconds.
};

/// The box around each take's texels, with room for frames between those that are looked at.
std::vector<Box> measureValues(const Baker& baker) {
    std::vector<Box> boxes(baker.takes().size());
    parallelEach(boxes.size(), [&](std::size_t i) {
        const Take& take = baker.takes()[i];
        const auto count = static_cast<int>(std::min<std::int64_t>(frameCountFor(take.duration(), 60), 10'000));
        FrameBlock block;
        std::vector<Deformer::Instant> instants;
        for (int frame = 0; frame < count; ++frame) {
            instants.push_back({&take, frameTime(frame, count, take.duration())});
            if (std::ssize(instants) == FrameBlock::framesFor(baker.shape()) || frame == count - 1) {
                baker.pose(std::exchange(instants, {}), block);
                for (int posed = 0; posed < block.frames(); ++posed) {
                    boxes[i].add(valueBounds(block, posed));
                }
            }
        }
        boxes[i] = {boxes[i].min - 0.01f * boxes[i].size(), boxes[i].max + 0.01f * boxes[i].size()};
    });
    return boxes;
}

/// A format, and what it leaves of the budget.
struct Candidate {
    VatShape shape;
    std::vector<float> roundings; ///< For each clip.
    std::vector<float> rates;     ///< For each clip; 0 where none will do.
};

/// Most exact first. Of two that take the same memory, the one that more programs read is first.
std::vector<Candidate> candidatesFor(const Baker& baker) {
    const std::vector<Box> values = measureValues(baker);
    Box all;
    for (const Box& box : values) {
        all.add(box);
    }
    std::vector<Candidate> candidates;
    for (const VatFormat format : possibleFormats(baker.settings())) {
        Candidate& candidate = candidates.emplace_back(baker.shape());
        candidate.shape.format = format;
        candidate.shape.range = candidate.shape.isRemapped() ? rangeFor(candidate.shape, all) : candidate.shape.range;
        candidate.rates.resize(values.size());
        for (const Box& box : values) {
            candidate.roundings.push_back(texelRounding(candidate.shape, box, baker.deformer().restBounds()));
        }
    }
    return candidates;
}

std::unexpected<Error> bestReachable(const Baker& baker, const Gauge& gauge, const Candidate& exactest) {
    const Budget& budget = baker.settings().budget;
    std::vector<float> errors(exactest.rates.size());
    parallelEach(errors.size(), [&](std::size_t i) {
        if (exactest.rates[i] == 0) {
            errors[i] = samplingMargin * RateSearch(baker, gauge, baker.takes()[i]).errorAt(budget.mostFps, INFINITY) +
                        exactest.roundings[i];
        }
    });
    const auto worst = std::ranges::max_element(errors);
    return different(formatted(
        "no rate and format reach {} for {}: the best reachable is about {}, for clip \"{}\" at {} fps as {}{}",
        millimetres(budget.maxError), counted(std::ranges::count(exactest.rates, 0.0f), "clip"),
        millimetres(*worst * 1.005f), exactest.shape.clips[worst - errors.begin()].name, budget.mostFps,
        vatFormats[exactest.shape.format],
        exactest.shape.hasBones() ? "; what bones cannot carry stays at any rate, so try a fuller mode" : ""));
}

} // namespace

std::vector<VatFormat> possibleFormats(const BakeSettings& settings) {
    if (settings.budget.maxError == 0 || settings.budget.keepFormat) {
        return {settings.format};
    }
    std::vector formats{VatFormat::Exr32, VatFormat::Exr16, VatFormat::Png16, VatFormat::Png8};
    std::erase_if(formats, [tried = settings](VatFormat format) mutable {
        tried.format = format;
        // OpenVAT's decoder for Godot reads no PNG.
        return !validate(tried) || (tried.preset == Preset::OpenVat && isPng(format));
    });
    return formats;
}

Result<VatShape> meetBudget(const Baker& baker, const Progress& progress) {
    const Budget& budget = baker.settings().budget;
    VatShape positions = baker.shape();
    positions.streamCount = positions.hasBones() ? 2 : 1;
    const Gauge gauge(baker.deformer(), positions, *baker.mesh(), baker.weights(), Gauge::Sampling::Quarters);
    std::vector<Candidate> candidates = candidatesFor(baker);

    Tally tally(progress, baker.takes().size());
    RK_CHECK(parallelTry(baker.takes().size(), [&](std::size_t clip) {
        RateSearch search(baker, gauge, baker.takes()[clip]);
        float from = 1; // No format does with fewer frames than the most exact.
        for (Candidate& candidate : candidates) {
            const float limit = (budget.maxError - candidate.roundings[clip]) / samplingMargin;
            candidate.rates[clip] = search.leastRate(from, budget.mostFps, limit).value_or(0);
            from = candidates[0].rates[clip] == 0 ? budget.mostFps + 1 : candidates[0].rates[clip];
        }
        return tally.add();
    }));

    std::optional<Result<VatShape>> best;
    for (Candidate& candidate : candidates) {
        if (!std::ranges::contains(candidate.rates, 0.0f)) {
            candidate.shape.range = baker.shape().range;
            const Result<VatShape> shape =
                layOut(candidate.shape, candidate.rates, baker.settings()).transform([&] { return candidate.shape; });
            if (!best || (shape && (!*best || shape->deviceBytes() < (*best)->deviceBytes()))) {
                best = shape;
            }
        }
    }
    return best ? *best : bestReachable(baker, gauge, candidates[0]);
}

} // namespace rigkiln
