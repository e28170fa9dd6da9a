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
    if (verdict.worstError > 0) {
        verdict.worst = {pair.place(stage, worst),
                         {pair.valueText(Side::Reference, stage, worst), pair.valueText(Side::Subject, stage, worst)}};
    }
    return verdict;
}

StageVerdict judgePoints(const CapturePair& pair, FrameStage stage, float tolerance) {
    StageVerdict verdict = countErrors(pair, stage, tolerance);
    verdict.load = loadOf(verdict.worstError, tolerance);
    verdict.summary = formatted("{} of {} differ; worst {:.3g} {} (limit {:.3g})", grouped(verdict.differing),
                                grouped(verdict.compared), verdict.worstError, errorUnits[stage], tolerance);
    return verdict;
}

StageVerdict judgeCloth(const CapturePair& pair, const ClothParity& parity) {
    StageVerdict verdict = judgePoints(pair, FrameStage::Cloth, 1000 * parity.limitAt(pair.frame().cloth().time));
    const ClothParity::Sample& sample = parity.tightest();
    const float limit = parity.limitOf(sample);
    const double load = loadOf(sample.device.worst, limit);
    verdict.summary += formatted("; at frame {} of the first {}, {:.3g} (limit {:.3g})", sample.frame,
                                 ClothParity::frames, 1000 * sample.device.worst, 1000 * limit);
    if (load > 1 && verdict.load <= 1) {
        verdict.worst = {pair.place(FrameStage::Cloth, sample.device.particle),
                         {formatted("its place at frame {}", sample.frame),
                          formatted("one {:.3g} mm away", 1000 * sample.device.worst)}};
    }
    const float size = boundsOf(pair.capture(Side::Reference).particles).diagonal();
    if (std::max(verdict.load, load) <= 1 && parity.limitOf(parity.samples[0]) > std::max(size / 4, 0.01f)) {
        verdict.outcome = Outcome::NotRun;
        verdict.summary = "the cloth is chaotic from its first frames, even on the CPU alone, so nothing can be told";
    }
    verdict.load = std::max(verdict.load, load);
    return verdict;
}

StageVerdict judgePixels(const CapturePair& pair, FrameStage stage, float tolerance, double allowed) {
    StageVerdict verdict = countErrors(pair, stage, tolerance);
    verdict.allowed = static_cast<std::int64_t>(allowed);
    verdict.load = loadOf(static_cast<double>(verdict.differing), allowed);
    verdict.summary = formatted("{} (limit {}) and {}", counted(verdict.differing, "pixel differs", "pixels differ"),
                                grouped(verdict.allowed), counted(verdict.ties, "tie"));
    if (stage != FrameStage::Coverage) {
        verdict.summary +=
            formatted("; worst {:.3g}, RMS {:.3g} {}", verdict.worstError, verdict.rmsError, errorUnits[stage]);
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
    verdict.summary += formatted("; PSNR {:.1f} dB; mean FLIP {:.4f} covered, {:.4f} in all (limit {})", colour.psnr,
                                 colour.meanFlip, colour.pictureFlip, limit);
    verdict.summary += verdict.ties > 0 ? formatted("; {:.4f} covered with ties", colour.flipWithTies) : "";
}

StageVerdict judgeStage(const CapturePair& pair, FrameStage stage, const Tolerances& limits, const ClothParity* parity,
                        std::int64_t covered) {
    if (!pair.applies(stage)) {
        return {.stage = stage, .outcome = Outcome::Absent, .summary = "the scene has none"};
    }
    if (pair.itemCount(stage) == 0) {
        return {.stage = stage, .outcome = Outcome::NotRun, .summary = "one side's device cannot capture it"};
    }
    const std::array perItem{0.0f,          limits.vertices, 0.0f,        limits.depth, limits.normals,
                             limits.motion, limits.shadow,   limits.skin, limits.colour};
    const float tolerance = perItem[static_cast<int>(stage)];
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
    return formatted("{:.3f} s: {} at {:.3g} of its limit", frame.time, frameStages[frame.decisive().stage],
                     frame.decisive().load);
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
