#pragma once

#include "core/base/progress.h"
#include "core/documents/compare/diagnosis.h"
#include "core/documents/workspace/frames.h"

namespace rigkiln {

/// One frame, captured on both sides and judged.
struct Comparison {
    FrameRequest request;
    CapturePair pair;
    FrameVerdict verdict;
};

/// The renderer that drew one side of a comparison.
struct RendererInfo {
    std::string backend;
    std::string device;
    std::string driver; ///< The driver's version, where the device's name does not hold it.

    /// Returns text such as "NVIDIA H100, driver 550.54".
    [[nodiscard]] std::string deviceAndDriver() const { return device + (driver.empty() ? "" : ", driver " + driver); }
    auto operator<=>(const RendererInfo&) const = default;
};

/// A subject held against a reference over some frames.
struct CompareRun {
    std::array<RendererInfo, 2> renderers; ///< The two renderers, indexed by Side.
    std::string notRun;                    ///< Why the subject was unavailable, if so; then there are no frames.
    std::vector<FrameVerdict> frames;
    std::optional<ClothParity> cloth;
    std::shared_ptr<const Comparison> worst;
    std::optional<Cause> cause; ///< The likely cause of the worst frame's failure, if it failed.
    /// For each stage, the frame in which it went worst.
    std::array<std::shared_ptr<const Comparison>, frameStages.words.size()> worstByStage;
    std::vector<FrameStage> turnedOff; ///< The stages that the user chose to do without.

    void add(const std::shared_ptr<const Comparison>& comparison);
    /// Counts the stages after `last` as turned off, where an old baseline could not be compared in them.
    void turnOffAfter(FrameStage last);

    [[nodiscard]] const RendererInfo& renderer(Side side) const { return renderers[static_cast<int>(side)]; }
    /// The frame whose verdict on a stage is the verdict of the whole run, in every form of report. It is the
    /// run's worst frame, unless the stage had a worse outcome in another.
    [[nodiscard]] const Comparison& decidingFrame(FrameStage stage) const;
    /// The verdict of each stage's deciding frame.
    [[nodiscard]] std::vector<StageVerdict> verdicts() const;
    /// The stages that were not run, and were not turned off either.
    [[nodiscard]] std::vector<FrameStage> unchecked() const;
    /// A run passes only if every stage passed in every frame, or was absent or turned off.
    [[nodiscard]] Outcome outcome() const;
};

/// Compares two sources on the frames of one loaded scene. Cloth is first held to its own rule, and then
/// both sides are drawn from the reference's particles, so that its drift cannot pass for a fault of a later
/// stage.
class Comparer {
public:
    /// Holds on to both sources.
    Comparer(LoadedScene loaded, CaptureSource& reference, CaptureSource& subject);

    [[nodiscard]] Result<std::shared_ptr<const Comparison>> compare(FrameRequest request);
    /// Looks for the cause of a failure that `compare` found.
    [[nodiscard]] Result<Cause> explain(const Comparison& failed);
    /// Fails if no frame shows anything of the subject, since two blank pictures also agree. The renderers'
    /// backends are left for the caller to name.
    [[nodiscard]] Result<CompareRun> run(std::span<const FrameRequest> requests, const Progress& progress = {});

private:
    [[nodiscard]] Result<Cause> explainCloth(const CapturePair& failed);

    LoadedScene loaded_;
    CaptureSource& reference_;
    CaptureSource& subject_;
    std::optional<ClothParity> parity_;
    /// The scene's cloth, with each frame started from the CPU's last. It is null if the reference ran freely.
    std::shared_ptr<ClothTrack> guided_;
};

/// Returns a request for each frame of `span`, all with one camera: `camera`, or else one that shows the
/// whole clip.
[[nodiscard]] Result<std::vector<FrameRequest>> requestsFor(const LoadedScene& loaded, FrameSpan span,
                                                            std::optional<Camera> camera);

} // namespace rigkiln
