#pragma once

#include "core/compare/capture_pair.h"
#include "core/compare/cloth_parity.h"

namespace rigkiln {

enum class Outcome {
    Passed,
    Failed,
    NotRun, ///< A side could not give it.
    Absent, ///< The scene has no such stage.
};
inline constexpr Names<Outcome, 4> outcomes{{"passed", "failed", "not run", "absent"}};

/// The item of a stage that differs most.
struct WorstItem {
    Place place;
    std::array<std::string, 2> values; ///< By Side.
};

/// What only the final colour is measured by. FLIP takes the reference's colour at ties that differ, except in the
/// last.
struct ColourMeasures {
    double psnr = 0;         ///< Decibels, over all pixels and channels; infinite for equal pictures.
    double meanFlip = 0;     ///< Over the covered pixels.
    double pictureFlip = 0;  ///< Over all.
    double flipWithTies = 0; ///< Over the covered pixels, of the pictures as they are.
};

/// How one stage of one frame went. Errors are in the stage's errorUnits, and leave ties out.
struct StageVerdict {
    FrameStage stage = FrameStage::Cloth;
    Outcome outcome = Outcome::Absent;
    float tolerance = 0; ///< For one item.
    std::int64_t compared = 0;
    std::int64_t differing = 0; ///< Over the tolerance.
    std::int64_t allowed = 0;   ///< How many may be.
    std::int64_t ties = 0;      ///< Over the tolerance, but a tie.
    float worstError = 0;
    double rmsError = 0;
    double load = 0;     ///< The measure that is nearest its limit, over that limit: above 1 fails.
    std::string summary; ///< The measures and their limits, in words.
    std::optional<WorstItem> worst;
    std::optional<ColourMeasures> colour;
    double time = 0; ///< The frame's time, in seconds.
};

struct FrameVerdict {
    double time = 0;
    std::int64_t covered = 0; ///< Pixels, by either side.
    std::array<StageVerdict, frameStages.words.size()> stages;

    [[nodiscard]] const StageVerdict& operator[](FrameStage stage) const { return stages[static_cast<int>(stage)]; }
    /// The first stage that is out of tolerance, or null.
    [[nodiscard]] const StageVerdict* firstFailure() const;
    /// That stage, or else the one nearest its limit.
    [[nodiscard]] const StageVerdict& decisive() const;
    /// A failure is worse than a pass, and an earlier one worse than a later.
    [[nodiscard]] bool isWorseThan(const FrameVerdict& other) const;
};

/// For a chart: from 0 at a hundredth of the limit, through a half at the limit, and on towards 1.
[[nodiscard]] double heightOfLoad(double load);
/// "0.250 s: depth at 0.4 of its limit".
[[nodiscard]] std::string describeLoad(const FrameVerdict& frame);

/// Measures every stage. `parity` must be given for a frame with cloth.
[[nodiscard]] FrameVerdict judge(const CapturePair& pair, const Tolerances& tolerances,
                                 const ClothParity* parity = nullptr);

} // namespace rigkiln
