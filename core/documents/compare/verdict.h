#pragma once

#include "core/documents/compare/capture_pair.h"
#include "core/documents/compare/cloth_parity.h"
#include "core/playback/frame/tolerances.h"

namespace rigkiln {

enum class Outcome {
    Passed,
    Failed,
    NotRun, ///< One side could not capture the stage.
    Absent, ///< The scene has no such stage.
};
inline constexpr Names<Outcome, 4> outcomes{{"passed", "failed", "not run", "absent"}};

/// The item of a stage that differs most.
struct WorstItem {
    CaptureLocation place;
    std::array<std::string, 2> values; ///< The item's two values, indexed by Side.
};

/// The measures that only the final colour has. FLIP runs from 0 to 1, and takes the reference's colour at
/// ties that differ, except in flipWithTies.
struct ColourMeasures {
    double psnr = 0;         ///< PSNR in dB over all pixels and channels; infinite if equal.
    double meanFlip = 0;     ///< The mean FLIP error over the covered pixels.
    double pictureFlip = 0;  ///< The mean FLIP error over all pixels.
    double flipWithTies = 0; ///< The mean FLIP error over the covered pixels, ties included.
};

/// How one stage of one frame went. Errors are in the stage's errorUnits, and leave ties out.
struct StageVerdict {
    FrameStage stage = FrameStage::Cloth;
    Outcome outcome = Outcome::Absent;
    float tolerance = 0; ///< The largest error allowed for one item.
    std::int64_t compared = 0;
    std::int64_t differing = 0; ///< The number of items over the tolerance.
    std::int64_t allowed = 0;   ///< The number of items that may be over the tolerance.
    std::int64_t ties = 0;      ///< The number of items over the tolerance that are ties.
    float worstError = 0;
    double rmsError = 0;
    std::optional<double> worstLength; ///< The worst error in metres, for a stage whose errors are lengths.
    std::size_t worstIndex = 0;        ///< The index of the item that has the worst error.
    double load = 0;                   ///< The measure that is nearest its limit, over that limit: above 1 fails.
    std::string summary;               ///< The measures and their limits, in words.
    std::optional<WorstItem> worst;
    std::optional<ColourMeasures> colour;
    double time = 0; ///< The frame's time, in seconds.
};

struct FrameVerdict {
    double time = 0;
    std::int64_t covered = 0; ///< The number of pixels that either side covers.
    std::array<StageVerdict, frameStages.words.size()> stages;

    [[nodiscard]] const StageVerdict& operator[](FrameStage stage) const { return stages[static_cast<int>(stage)]; }
    /// The first stage that is out of tolerance, or null.
    [[nodiscard]] const StageVerdict* firstFailure() const;
    /// The first stage that is out of tolerance, or else the one nearest its limit.
    [[nodiscard]] const StageVerdict& decisive() const;
    /// A failure is worse than a pass, and an earlier one worse than a later.
    [[nodiscard]] bool isWorseThan(const FrameVerdict& other) const;
};

/// Returns a load's height in a chart: 0 at a hundredth of the limit, a half at the limit, and on towards 1.
[[nodiscard]] double heightOfLoad(double load);
/// The loads that a chart's scale marks, with their labels.
inline constexpr std::array<std::pair<double, const char*>, 3> loadScale{{{0.1, "10%"}, {1, "limit"}, {1000, "1000×"}}};
/// Returns text such as "At 0.250 s, depth is at 40% of its limit".
[[nodiscard]] std::string describeLoad(const FrameVerdict& frame);

/// The largest error that one item of a stage may have. Cloth has a rule of its own, and coverage allows none.
[[nodiscard]] float toleranceOf(FrameStage stage, const Tolerances& tolerances);

/// Measures every stage. `parity` must be given for a frame with cloth.
[[nodiscard]] FrameVerdict judge(const CapturePair& pair, const Tolerances& tolerances,
                                 const ClothParity* parity = nullptr);

} // namespace rigkiln
