#include "core/baking/bake/budget.h"

#include "core/baking/bake/error_meter.h"
#include "core/baking/bake/options.h"
#include "core/baking/targets/registry.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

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
    RateSearch(const Baker& baker, const ErrorMeter& meter, const ClipSection& section)
        : baker_(baker), meter_(meter), clip_{&section, {}, baker.source().keyTimes(section)} {}

    /// Returns the worst error, in world units, at `rate` frames a second, or the first that is found over
    /// `limit`.
    float errorAt(float rate, float limit) {
        const auto count =
            static_cast<int>(std::min<std::int64_t>(frameCountFor(clip_.section->duration(), rate), maxFrames));
        if (std::exchange(clip_.baked.frames.count, count) != count) {
            clip_.root = rootTrackOf(baker_.descriptor(), clip_.baked, baker_.source(), *clip_.section);
        }
        // Where other rates failed, this one most likely does too; that takes a few poses to see.
        for (const float time : std::views::reverse(suspects_)) {
            const int interval =
                std::min(static_cast<int>(time / clip_.section->duration() * static_cast<float>(count - 1)), count - 2);
            if (const float error = measure({interval, 1}).worst; error > limit) {
                return error;
            }
        }
        float worst = 0;
        constexpr int step = 60;
        for (int first = 0; first < count - 1 && worst <= limit; first += step) {
            const ClipError error = measure({first, std::min(step, count - 1 - first)});
            worst = std::max(worst, error.worst);
            if (worst > limit && clip_.section->duration() > 0) {
                suspects_.push_back(error.worstTime);
            }
        }
        return worst;
    }

    /// Returns the lowest whole rate from `from` to `maximum` whose error is within `limit`. More frames are not
    /// always better: a rate that lands on the keys beats its neighbours. It gives up if the job is cancelled.
    std::optional<float> lowestRate(float from, float maximum, float limit, Tally& tally) {
        for (int whole = static_cast<int>(from); whole < maximum + 1 && limit >= 0 && tally.add(0); ++whole) {
            const float rate = std::clamp(static_cast<float>(whole), std::min(1.0f, maximum), maximum);
            if (errorAt(rate, limit) <= limit) {
                return rate;
            }
        }
        return std::nullopt;
    }

private:
    ClipError measure(FrameRange intervals) {
        const FrameSource source = [this](FrameRange frames, FrameBlock& block) -> Result<> {
            std::vector<Instant> instants;
            for (int frame = frames.first; frame < frames.end(); ++frame) {
                instants.push_back(
                    {clip_.section, baker_.descriptor().timeOf(clip_.baked, frame, clip_.section->duration())});
            }
            baker_.pose(instants, block);
            return {};
        };
        return meter_.measure(clip_, intervals, source, work_).value();
    }

    const Baker& baker_;
    const ErrorMeter& meter_;
    ErrorMeter::MeasuredClip clip_;
    ErrorMeter::Workspace work_;
    std::vector<float> suspects_; ///< The times, in seconds, at which other rates failed.
};

/// Returns the box around each clip section's texels, with room for frames between those that are sampled.
std::vector<Box> measureValues(const Baker& baker) {
    std::vector<Box> boxes(baker.sections().size());
    parallelEach(boxes.size(), [&](std::size_t i) {
        const ClipSection& section = baker.sections()[i];
        const auto count = static_cast<int>(std::min<std::int64_t>(frameCountFor(section.duration(), 60), 10'000));
        FrameBlock block;
        std::vector<Instant> instants;
        for (int frame = 0; frame < count; ++frame) {
            instants.push_back({&section, frameTime(frame, count, section.duration())});
            if (std::ssize(instants) == FrameBlock::framesFor(baker.descriptor()) || frame == count - 1) {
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
    VatDescriptor descriptor;
    std::vector<float> roundings; ///< Each clip's rounding error, in world units.
    std::vector<float> rates;     ///< Each clip's frames a second; 0 where no rate will do.
};

/// Returns the formats to try, most exact first. Of two that take the same memory, the one that more
/// programs read is first.
std::vector<Candidate> candidatesFor(const Baker& baker) {
    const std::vector<Box> values = measureValues(baker);
    Box all;
    for (const Box& box : values) {
        all.add(box);
    }
    std::vector<Candidate> candidates;
    for (const PixelFormat format : possibleFormats(baker.settings())) {
        Candidate& candidate = candidates.emplace_back(baker.descriptor());
        candidate.descriptor.format = format;
        candidate.descriptor.range = candidate.descriptor.isRemapped() ? targetOf(candidate.descriptor).rangeFor(all)
                                                                       : candidate.descriptor.range;
        candidate.rates.resize(values.size());
        for (const Box& box : values) {
            candidate.roundings.push_back(texelRounding(candidate.descriptor, box, baker.source().restBounds()));
        }
    }
    return candidates;
}

std::unexpected<Error> bestReachable(const Baker& baker, const ErrorMeter& meter, const Candidate& exactest) {
    const Budget& budget = baker.settings().budget;
    std::vector<float> errors(exactest.rates.size());
    parallelEach(errors.size(), [&](std::size_t i) {
        if (exactest.rates[i] == 0) {
            errors[i] =
                samplingMargin * RateSearch(baker, meter, baker.sections()[i]).errorAt(budget.maxFps, INFINITY) +
                exactest.roundings[i];
        }
    });
    const auto worst = std::ranges::max_element(errors);
    return different(formatted(
        "no rate and format reach {} for {}: the best reachable is about {}, for clip \"{}\" at {} fps as {}{}",
        millimetres(budget.maxError), counted(std::ranges::count(exactest.rates, 0.0f), "clip"),
        millimetres(*worst * 1.005f), exactest.descriptor.clips[worst - errors.begin()].name, budget.maxFps,
        pixelFormats[exactest.descriptor.format],
        exactest.descriptor.traits().isLossless
            ? ""
            : formatted("; what {} cannot carry stays at any rate, so try a fuller mode",
                        exactest.descriptor.traits().texelNouns[1])));
}

} // namespace

std::vector<PixelFormat> possibleFormats(const BakeSettings& settings) {
    if (settings.budget.maxError == 0 || settings.budget.keepFormat) {
        return {settings.format};
    }
    std::vector formats{PixelFormat::Exr32, PixelFormat::Exr16, PixelFormat::Png16, PixelFormat::Png8};
    std::erase_if(formats, [tried = settings](PixelFormat format) mutable {
        tried.format = format;
        return !validate(tried) || !targets()[tried.preset].prefers(format);
    });
    return formats;
}

Result<VatDescriptor> meetBudget(const Baker& baker, const Progress& progress) {
    const Budget& budget = baker.settings().budget;
    VatDescriptor positions = baker.descriptor();
    const bool hasNormals = positions.traits().streams[1].kind == VatStream::Kind::Direction;

    positions.streamCount = hasNormals ? 1 : positions.streamCount; // Normals have no budget.
    const ErrorMeter meter(baker.source(), positions, *baker.mesh(), baker.weights(), ErrorMeter::Sampling::Quarters);
    std::vector<Candidate> candidates = candidatesFor(baker);

    Tally tally(progress, baker.sections().size());
    RK_CHECK(parallelTry(baker.sections().size(), [&](std::size_t clip) {
        RateSearch search(baker, meter, baker.sections()[clip]);
        float from = 1; // No format needs fewer frames than the most exact one.
        for (Candidate& candidate : candidates) {
            const float limit = (budget.maxError - candidate.roundings[clip]) / samplingMargin;
            candidate.rates[clip] = search.lowestRate(from, budget.maxFps, limit, tally).value_or(0);
            from = candidates[0].rates[clip] == 0 ? budget.maxFps + 1 : candidates[0].rates[clip];
        }
        return tally.add();
    }));

    std::optional<Result<VatDescriptor>> best;
    for (Candidate& candidate : candidates) {
        if (!std::ranges::contains(candidate.rates, 0.0f)) {
            candidate.descriptor.range = baker.descriptor().range;
            const Result<VatDescriptor> descriptor =
                layOut(candidate.descriptor, candidate.rates, baker.settings()).transform([&] {
                    return candidate.descriptor;
                });
            if (!best || (descriptor && (!*best || descriptor->deviceBytes() < (*best)->deviceBytes()))) {
                best = descriptor;
            }
        }
    }
    return best ? *best : bestReachable(baker, meter, candidates[0]);
}

} // namespace rigkiln
