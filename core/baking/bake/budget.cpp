#include "core/baking/bake/budget.h"

#include "core/baking/bake/options.h"
#include "core/baking/measure/error_meter.h"
#include "core/baking/targets/registry.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <algorithm>
#include <ranges>

namespace rigkiln {

namespace {

/// Sampling can fall this far short of the true worst: a parabola's peak lies within a sixteenth of an interval of a
/// sample, and most often on one.
constexpr float samplingMargin = 1.02f;

/// Tries rates on one clip. Texels are left unrounded, so what it finds holds for every format.
class RateSearch {
public:
    RateSearch(const Baker& baker, const ErrorMeter& meter, const ClipSection& section)
        : baker_(baker), meter_(meter), clip_{.section = &section, .keys = baker.source().keyTimes(section)} {}

    /// Returns the worst error, in world units, at `rate` frames a second, or the first that is found over
    /// `limit`.
    float errorAt(float rate, float limit) {
        const auto count =
            static_cast<int>(std::min<std::int64_t>(frameCountFor(clip_.section->duration(), rate), maxFrames));
        if (std::ssize(clip_.times) != count) {
            clip_.times = VatClip{.frames = {0, count}}.frameTimes(clip_.section->duration());
            clip_.root = rootTrackOf(baker_.source(), *clip_.section, clip_.times);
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

    /// The error on the first of the clip's frames.
    float lossAtStart() {
        clip_.times = {0, 0};
        clip_.root.clear();
        const float loss = measure({0, 1}).onFrames;
        clip_.times.clear();
        return loss;
    }

    /// Returns the lowest whole rate from `from` to `maximum` whose error is within `limit`. More frames are not
    /// always better: a rate that lands on the keys beats its neighbours. It gives up if the job is cancelled.
    std::optional<float> lowestRate(float from, float maximum, float limit, Tally& tally) {
        for (int whole = static_cast<int>(from); whole < maximum + 1 && limit >= loss_ && tally.add(0); ++whole) {
            const float rate = std::clamp(static_cast<float>(whole), std::min(1.0f, maximum), maximum);
            // A cache's own rate lands on all its samples, and may not be whole.
            if (const float own = sampleRate(); own > rate - 1 && own < rate - 1e-3f && errorAt(own, limit) <= limit) {
                return own;
            }
            if (errorAt(rate, limit) <= limit) {
                return rate;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] float loss() const { return loss_; }

private:
    /// The mean rate of the clip's samples, or 0 if it is not a cache.
    [[nodiscard]] float sampleRate() const {
        const bool hasRate = baker_.source().isSampled(clip_.section->clip) && clip_.section->duration() > 0;
        return hasRate ? static_cast<float>(clip_.keys.size() + 1) / clip_.section->duration() : 0;
    }
    ClipError measure(FrameRange intervals) {
        const FrameSource source = [this](FrameRange frames, FrameBlock& block) -> Result<> {
            std::vector<Instant> instants;
            for (int frame = frames.first; frame < frames.end(); ++frame) {
                instants.push_back({clip_.section, clip_.times[frame]});
            }
            baker_.pose(instants, block);
            return {};
        };
        ClipError error = meter_.measure(clip_, intervals, source, work_).value();
        loss_ = std::max(loss_, error.onFrames);
        return error;
    }

    const Baker& baker_;
    const ErrorMeter& meter_;
    ErrorMeter::MeasuredClip clip_;
    ErrorMeter::Workspace work_;
    std::vector<float> suspects_; ///< The times, in seconds, at which other rates failed.
    float loss_ = 0;              ///< The worst error seen on a frame, which the encoding has at any rate.
};

/// Returns the box around each clip section's texels, with room for frames between those that are sampled.
std::vector<Box> measureValues(const Baker& baker) {
    std::vector<Box> boxes(baker.sections().size());
    parallelEach(boxes.size(), [&](std::size_t i) {
        const ClipSection& section = baker.sections()[i];
        const auto count =
            static_cast<int>(baker.source().isSampled(section.clip)
                                 ? std::ssize(baker.source().keyTimes(section)) + 2
                                 : std::min<std::int64_t>(frameCountFor(section.duration(), 60), 10'000));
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
    for (const PixelFormat format : possibleFormats(baker.settings(), encodingOf(baker.descriptor()))) {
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

std::string whyNoRateHelps(const VatDescriptor& descriptor) {
    if (descriptor.convention->holdsMatrices) {
        return "; this engine does not blend frames, and plays only bones";
    }
    if (!descriptor.traits().isLossless) {
        return formatted("; what {} cannot carry stays at any rate, so choose the mode auto",
                         descriptor.traits().texelNouns[1]);
    }
    return targetOf(descriptor).hasFixedLayout()
               ? "; this preset has only even frames, which cannot follow a step or a sudden turn"
               : "; even frames cannot follow a step or a sudden turn, and the mode compact can";
}

std::unexpected<Error> bestReachable(const Baker& baker, const ErrorMeter& meter, const Candidate& exactest) {
    const Budget& budget = baker.settings().budget;
    // Each clip has its least error and the rate of that. A rate that lands on the keys may beat the highest.
    std::vector<std::pair<float, float>> bests(exactest.rates.size());
    parallelEach(bests.size(), [&](std::size_t i) {
        if (exactest.rates[i] == 0) {
            RateSearch search(baker, meter, baker.sections()[i]);
            bests[i] = {search.errorAt(budget.maxFps, INFINITY), budget.maxFps};
            for (int whole = 1; static_cast<float>(whole) < budget.maxFps; ++whole) {
                const auto rate = static_cast<float>(whole);
                bests[i] = std::min(bests[i], {search.errorAt(rate, bests[i].first), rate});
            }
            bests[i].first = samplingMargin * bests[i].first + exactest.roundings[i];
        }
    });
    const auto worst = std::ranges::max_element(bests);
    return different(formatted(
        "no rate and format reach {} for {}: the best reachable is about {}, for clip \"{}\" at {} fps as {}{}",
        millimetres(baker.descriptor().budget.maxError), counted(std::ranges::count(exactest.rates, 0.0f), "clip"),
        millimetres(worst->first * 1.005f), exactest.descriptor.clips[worst - bests.begin()].name, worst->second,
        pixelFormats[exactest.descriptor.format], whyNoRateHelps(exactest.descriptor)));
}

/// Lays out the settings' own format, or a more exact one if that meets the budget in more clips. Where only a step or
/// a sudden turn stands in the way, a clip gets a rate at which that passes within a frame of the screen.
Result<VatDescriptor> nearestBake(std::vector<Candidate>& candidates, const BakeSettings& settings) {
    constexpr float screenRate = 60;
    Candidate& chosen = *std::ranges::min_element(candidates, {}, [&](const Candidate& own) {
        return std::pair(std::ranges::count(own.rates, 0.0f), own.descriptor.format != settings.format);
    });

    for (const auto& [rate, rounding] : std::views::zip(chosen.rates, chosen.roundings)) {
        const bool isSudden = chosen.descriptor.traits().isLossless && rounding < chosen.descriptor.budget.maxError;
        const float fallback = isSudden ? screenRate : BakeSettings::usualFps;
        // Frames that are not blended come nearer with every further one.
        if (rate <= 0) {
            rate = chosen.descriptor.convention->holdsMatrices ? settings.budget.maxFps : fallback;
        }
    }
    chosen.descriptor.budget.isMet = false;
    // Where the target's textures cannot hold so many frames, the highest rates give way.
    for (float limit = std::ranges::max(chosen.rates);;
         limit = std::max(std::floor(0.9f * limit), BakeSettings::usualFps)) {
        std::ranges::transform(chosen.rates, chosen.rates.begin(), [&](float rate) { return std::min(rate, limit); });
        const Result<> laidOut = layOut(chosen.descriptor, chosen.rates, settings);
        if (laidOut || limit <= BakeSettings::usualFps) {
            return laidOut.transform([&] { return chosen.descriptor; });
        }
    }
}

/// Finds each clip's rate in each format.
class BudgetSearch {
    static VatDescriptor withoutNormals(VatDescriptor descriptor) {
        descriptor.streamCount = descriptor.traits().storesNormals ? 1 : descriptor.streamCount;
        return descriptor;
    }

    const Baker& baker_;
    VatDescriptor positions_; ///< Rates go by positions alone.

public:
    explicit BudgetSearch(const Baker& baker)
        : baker_(baker), positions_(withoutNormals(baker.descriptor())),
          meter(baker.source(), positions_, *baker.mesh(), baker.tables(), ErrorMeter::Sampling::Eighths) {}

    /// Whether some clip is over the budget even on its first frame, which no rate would mend.
    [[nodiscard]] bool losesTooMuch() const {
        return std::ranges::any_of(baker_.sections(), [&](const ClipSection& section) {
            return RateSearch(baker_, meter, section).lossAtStart() > positions_.budget.maxError;
        });
    }

    /// With a `frameLimit`, it stops at the first clip that no rate brings within the budget and that limit.
    Result<> findRates(std::optional<std::int64_t> frameLimit, const Progress& progress) {
        candidates = candidatesFor(baker_);
        losses.resize(baker_.sections().size());
        Tally tally(progress, baker_.sections().size());
        std::atomic<bool> isHopeless = false;
        return parallelTry(baker_.sections().size(), [&](std::size_t clip) {
            const ClipSection& section = baker_.sections()[clip];
            const float maximum =
                std::min(baker_.settings().budget.maxFps,
                         frameLimit ? static_cast<float>(*frameLimit) / (section.duration() + 1e-6f) : INFINITY);
            RateSearch search(baker_, meter, section);
            float from = 1; // No format needs fewer frames than the most exact one.
            for (Candidate& candidate : candidates) {
                const float limit = (positions_.budget.maxError - candidate.roundings[clip]) / samplingMargin;
                candidate.rates[clip] = isHopeless ? 0 : search.lowestRate(from, maximum, limit, tally).value_or(0);
                from = candidates[0].rates[clip] == 0 ? maximum + 1 : candidates[0].rates[clip];
            }
            losses[clip] = search.loss();
            if (frameLimit && candidates[0].rates[clip] == 0) {
                isHopeless = true;
            }
            return tally.add();
        });
    }

    /// Lays out the format that takes the least memory. There is none unless one has a rate for every clip.
    [[nodiscard]] std::optional<Result<VatDescriptor>> smallest() {
        std::optional<Result<VatDescriptor>> best;
        for (Candidate& candidate : candidates) {
            if (!std::ranges::contains(candidate.rates, 0.0f)) {
                candidate.descriptor.range = baker_.descriptor().range;
                const Result<VatDescriptor> descriptor =
                    layOut(candidate.descriptor, candidate.rates, baker_.settings()).transform([&] {
                        return candidate.descriptor;
                    });
                if (!best || (descriptor && (!*best || descriptor->deviceBytes() < (*best)->deviceBytes()))) {
                    best = descriptor;
                }
            }
        }
        return best;
    }

    ErrorMeter meter;
    std::vector<Candidate> candidates;
    std::vector<float> losses; ///< The worst error that was seen on each clip's frames, in world units.
};

} // namespace

std::vector<PixelFormat> possibleFormats(const BakeSettings& settings, const BakeEncoding& encoding) {
    if (encoding.traits().isPacked) {
        return {PixelFormat::Png8};
    }
    if (settings.hasFixedRate() || settings.budget.keepFormat) {
        return {settings.format};
    }
    // The programs that read a fixed layout expect its own format, so only a budget that was asked for may coarsen it.
    const Target& target = targets()[settings.preset];
    const int minBytes = target.hasFixedLayout() && !settings.budget.isGiven() ? channelBytes(settings.format) : 0;
    std::vector formats{PixelFormat::Exr32, PixelFormat::Exr16, PixelFormat::Png16, PixelFormat::Png8};
    std::erase_if(formats, [&, tried = settings](PixelFormat format) mutable {
        tried.format = format;
        return !encoding.check(tried) || !target.check(tried) || !target.prefers(format) ||
               channelBytes(format) < minBytes;
    });
    return formats;
}

Result<VatDescriptor> meetBudget(const Baker& baker, Shortfall shortfall, const Progress& progress) {
    BudgetSearch search(baker);
    RK_CHECK(search.findRates(std::nullopt, progress));
    if (std::optional<Result<VatDescriptor>> best = search.smallest();
        best && (*best || shortfall == Shortfall::Fails)) {
        return *best;
    }
    // With such a target, the user chose only the engine, and not a mode that loses a part of the motion.
    const VatDescriptor& descriptor = baker.descriptor();
    if (const auto loss = std::ranges::max_element(search.losses);
        descriptor.convention->holdsMatrices && *loss > descriptor.budget.maxError) {
        return different(formatted(
            "{} plays four evenly scaled bones a vertex and no morphs, which leaves clip \"{}\" "
            "at least {} off; leave that clip out, or accept this by choosing a frame rate, as with --fps 60, "
            "and no maximum error",
            descriptor.convention->title, descriptor.clips[loss - search.losses.begin()].name, millimetres(*loss)));
    }
    return shortfall == Shortfall::Fails ? bestReachable(baker, search.meter, search.candidates[0])
                                         : nearestBake(search.candidates, baker.settings());
}

Result<std::optional<VatDescriptor>> tryBudget(const Baker& baker, std::int64_t frameLimit, const Progress& progress) {
    BudgetSearch search(baker);
    if (search.losesTooMuch()) {
        return std::nullopt;
    }
    RK_CHECK(search.findRates(frameLimit, progress));
    const std::optional<Result<VatDescriptor>> best = search.smallest();
    return best && *best ? std::optional(**best) : std::nullopt;
}

} // namespace rigkiln
