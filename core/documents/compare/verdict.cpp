#include "core/documents/compare/verdict.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/documents/compare/flip.h"

namespace rigkiln {

namespace {

/// Returns the measure over its limit. The ratio stays finite, so that it can be plotted and saved, even if
/// the limit is 0 or the measure infinite.
double loadOf(double measure, double limit) {
    return measure == 0 ? 0 : std::min(measure / limit, 1e9);
}

StageVerdict countErrors(const CapturePair& pair, FrameStage stage, float tolerance) {
    StageVerdict verdict{.stage = stage, .tolerance = tolerance};
    std::size_t worst = 0;
    double squares = 0;
    for (std::size_t item = 0, count = pair.itemCount(stage); item < count; ++item) {
        const std::optional<float> error = pair.error(stage, item);
        if (error && *error > tolerance && !hasPoints(stage) && pair.isTie(stage, item)) {
            ++verdict.ties;
        } else if (error) {
            ++verdict.compared;
            verdict.differing += *error > tolerance ? 1 : 0;
            squares += double{*error} * *error;
            worst = *error > verdict.worstError ? item : worst;
            verdict.worstError = std::max(verdict.worstError, *error);
        }
    }
    verdict.rmsError = std::sqrt(squares / static_cast<double>(std::max<std::int64_t>(verdict.compared, 1)));
    verdict.worstIndex = worst;
    if (const std::optional<float> length = pair.lengthOfError(stage, worst)) {
        verdict.worstLength = double{*length} * verdict.worstError;
    }
    if (verdict.worstError > 0) {
        verdict.worst = {pair.place(stage, worst),
                         {pair.valueText(Side::Reference, stage, worst), pair.valueText(Side::Subject, stage, worst)}};
    }
    return verdict;
}

StageVerdict judgePoints(const CapturePair& pair, FrameStage stage, float tolerance) {
    StageVerdict verdict = countErrors(pair, stage, tolerance);
    verdict.load = loadOf(verdict.worstError, tolerance);
    verdict.summary = formatted("{} of {} are off by more than {}; the worst is {}", grouped(verdict.differing),
                                grouped(verdict.compared), pair.errorText(stage, verdict.worstIndex, tolerance),
                                pair.errorText(stage, verdict.worstIndex, verdict.worstError));
    return verdict;
}

StageVerdict judgeCloth(const CapturePair& pair, const ClothParity& parity) {
    StageVerdict verdict = judgePoints(pair, FrameStage::Cloth, 1000 * parity.limitAt(pair.frame().cloth().time));
    const ClothParity::Sample& sample = parity.tightest();
    const float limit = parity.limitOf(sample);
    const double load = loadOf(sample.device.worst, limit);
    verdict.summary += formatted("; at simulated frame {} of {} the worst is {} ({} allowed)", sample.frame,
                                 ClothParity::frames, millimetres(sample.device.worst), millimetres(limit));
    if (load > 1 && verdict.load <= 1) {
        verdict.worst = {pair.place(FrameStage::Cloth, sample.device.particle),
                         {formatted("its place at frame {}", sample.frame),
                          formatted("a place {} away", millimetres(sample.device.worst))}};
    }
    const float size = boundsOf(pair.capture(Side::Reference).particles).diagonal();
    if (std::max(verdict.load, load) <= 1 && parity.limitOf(parity.samples[0]) > std::max(size / 4, 0.01f)) {
        verdict.outcome = Outcome::NotRun;
        verdict.summary = "the cloth is so unstable that even two runs on the CPU differ, so it cannot be compared";
    }
    verdict.load = std::max(verdict.load, load);
    return verdict;
}

StageVerdict judgePixels(const CapturePair& pair, FrameStage stage, float tolerance, double allowed) {
    StageVerdict verdict = countErrors(pair, stage, tolerance);
    verdict.allowed = static_cast<std::int64_t>(allowed);
    verdict.load = loadOf(static_cast<double>(verdict.differing), allowed);
    verdict.summary = formatted("{} ({} allowed)", counted(verdict.differing, "pixel differs", "pixels differ"),
                                grouped(verdict.allowed));
    verdict.summary += verdict.ties > 0 ? formatted(", not counting {}", counted(verdict.ties, "edge case")) : "";
    if (stage != FrameStage::Coverage && verdict.worstError > 0) {
        verdict.summary += "; the worst is " + pair.errorText(stage, verdict.worstIndex, verdict.worstError);
    }
    return verdict;
}

/// Returns the mean FLIP error over the covered pixels, and the mean over all pixels.
std::pair<double, double> meanFlip(const CapturePair& pair, const QImage& subject, std::int64_t covered) {
    const std::vector<float> flip = flipErrors(pair.capture(Side::Reference).colour, subject);
    std::pair<double, double> means;
    for (std::size_t i = 0; i < flip.size(); ++i) {
        means.first += pair.isCovered(i) ? flip[i] / static_cast<double>(covered) : 0;
        means.second += flip[i] / static_cast<double>(flip.size());
    }
    return means;
}

void addColourMeasures(const CapturePair& pair, std::int64_t covered, float limit, StageVerdict& verdict) {
    const QImage& subject = pair.capture(Side::Subject).colour;
    const uchar* const expected = pair.capture(Side::Reference).colour.constBits();
    QImage untied = subject;
    const std::size_t pixels = pair.itemCount(FrameStage::Colour);
    double squares = 0;
    for (std::size_t i = 0; i < pixels; ++i) {
        for (std::size_t channel = 4 * i; channel < 4 * i + 3; ++channel) {
            squares += std::pow(expected[channel] - subject.constBits()[channel], 2);
        }
        if (pair.isTie(FrameStage::Colour, i) && pair.error(FrameStage::Colour, i) > verdict.tolerance) {
            std::copy_n(expected + 4 * i, 3, untied.bits() + 4 * i);
        }
    }
    ColourMeasures& colour = verdict.colour.emplace();
    std::tie(colour.meanFlip, colour.pictureFlip) = meanFlip(pair, untied, covered);
    colour.flipWithTies = verdict.ties > 0 ? meanFlip(pair, subject, covered).first : colour.meanFlip;
    colour.psnr = 10 * std::log10(255 * 255 * 3 * static_cast<double>(pixels) / squares);
    verdict.load = std::max(verdict.load, loadOf(std::max(colour.meanFlip, colour.pictureFlip), limit));
    verdict.summary += formatted("; mean FLIP is {:.4f} on the model and {:.4f} overall ({} allowed)", colour.meanFlip,
                                 colour.pictureFlip, limit);
}

StageVerdict judgeStage(const CapturePair& pair, FrameStage stage, const Tolerances& limits, const ClothParity* parity,
                        std::int64_t covered) {
    if (!pair.applies(stage)) {
        return {.stage = stage, .outcome = Outcome::Absent, .summary = "the scene has none"};
    }
    if (pair.itemCount(stage) == 0) {
        return {.stage = stage, .outcome = Outcome::NotRun, .summary = "one of the two devices cannot capture it"};
    }
    // A baseline's rounding comes off the tolerance, so that it lets nothing pass that exact values would catch.
    const float tolerance =
        toleranceOf(stage, limits) - pair.capture(Side::Reference).rounding[static_cast<int>(stage)];
    constexpr double minStrays = 4; // A tiny picture must not fail on one sliver.
    const auto pixels = static_cast<double>(covered);
    const double allowed = stage == FrameStage::Coverage
                               ? limits.coverage * pixels
                               : std::max(limits.strays * pixels, limits.strays > 0 ? minStrays : 0);
    StageVerdict verdict;
    if (stage == FrameStage::Cloth) {
        verdict = judgeCloth(pair, *parity);
    } else {
        verdict = hasPoints(stage) ? judgePoints(pair, stage, tolerance) : judgePixels(pair, stage, tolerance, allowed);
    }
    if (stage == FrameStage::Colour) {
        addColourMeasures(pair, covered, limits.flip, verdict);
    }
    if (verdict.outcome != Outcome::NotRun) {
        verdict.outcome = verdict.load > 1 ? Outcome::Failed : Outcome::Passed;
    }
    return verdict;
}

} // namespace

const StageVerdict* FrameVerdict::firstFailure() const {
    const std::span all(stages);
    const auto failed = std::ranges::find(all, Outcome::Failed, &StageVerdict::outcome);
    return failed == all.end() ? nullptr : &*failed;
}

const StageVerdict& FrameVerdict::decisive() const {
    return firstFailure() != nullptr ? *firstFailure() : *std::ranges::max_element(stages, {}, &StageVerdict::load);
}

bool FrameVerdict::isWorseThan(const FrameVerdict& other) const {
    const auto rank = [](const FrameVerdict& frame) {
        const StageVerdict* failure = frame.firstFailure();
        return std::tuple{failure != nullptr, failure != nullptr ? -static_cast<int>(failure->stage) : 0,
                          frame.decisive().load};
    };
    return rank(*this) > rank(other);
}

double heightOfLoad(double load) {
    return load > 1 ? 1 - 1 / (2 + std::log10(load)) : 0.5 + std::log10(std::max(load, 0.01)) / 4;
}

std::string describeLoad(const FrameVerdict& frame) {
    const StageVerdict& stage = frame.decisive();
    return formatted("At {:.3f} s, {} is {} its limit", frame.time, frameStages[stage.stage],
                     stage.load < 2 ? formatted("at {:.0f}% of", 100 * stage.load)
                                    : grouped(std::llround(stage.load)) + " times");
}

float toleranceOf(FrameStage stage, const Tolerances& tolerances) {
    const std::array all{0.0f,
                         tolerances.vertices,
                         0.0f,
                         tolerances.depth,
                         tolerances.normals,
                         tolerances.motion,
                         tolerances.shadow,
                         tolerances.skin,
                         tolerances.colour};
    return all[static_cast<int>(stage)];
}

FrameVerdict judge(const CapturePair& pair, const Tolerances& tolerances, const ClothParity* parity) {
    FrameVerdict verdict{.time = pair.frame().time};
    for (std::size_t pixel = 0; pixel < pair.itemCount(FrameStage::Colour); ++pixel) {
        verdict.covered += pair.isCovered(pixel) ? 1 : 0;
    }
    parallelEach(verdict.stages.size(), [&](std::size_t i) {
        verdict.stages[i] = judgeStage(pair, static_cast<FrameStage>(i), tolerances, parity, verdict.covered);
        verdict.stages[i].time = verdict.time;
    });
    return verdict;
}

} // namespace rigkiln
