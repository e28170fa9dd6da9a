#pragma once

#include "core/baking/compact/clip_coding.h"

namespace rigkiln::compact {

/// A frame that has been chosen.
struct KeptFrame {
    float phase = 0;
    float time = 0; ///< The time that it shows, in seconds. Beside a step that is not quite where `phase` puts it.
    std::vector<Word> words;
};

/// Places frames greedily: each lies as far after the last as the budget allows for the clip's witnesses. Use one from
/// one thread. The coding must outlive it.
class FrameSearch {
public:
    explicit FrameSearch(const ClipCoding& coding);

    /// Gives a frame, which has its phase and time, its words.
    [[nodiscard]] KeptFrame encode(KeptFrame frame) const { return trialAt(std::move(frame)).frame; }
    /// Whether the pose changes so much from one time to the other that the budget calls for a step.
    [[nodiscard]] bool jumps(float before, float after) const;

    /// Returns the frames from `first` to `last`, both included. It fails as a difference where a frame by itself is
    /// over the budget, and gives up once it has more than `maxCount`.
    [[nodiscard]] Result<std::vector<KeptFrame>> run(const KeptFrame& first, const KeptFrame& last,
                                                     std::size_t maxCount, const Progress& progress);

    /// The time of the worst error in each interval that `run` has chosen.
    [[nodiscard]] const std::vector<float>& peaks() const { return peaks_; }

private:
    /// Where the source has the witnesses.
    struct Exact {
        std::vector<std::array<glm::vec3, 3>> vertices;
        glm::vec3 travel{0};
    };
    /// A frame that is being tried.
    struct Trial {
        KeptFrame frame;
        std::vector<glm::vec3> values; ///< Its tracks, as rounded.
        Exact exact;
        float ownScore = 0;
    };
    /// An error as a multiple of what is allowed, and when it occurs.
    struct Score {
        float time = 0;
        float value = 0;
    };

    [[nodiscard]] Exact exactAt(float time) const;
    [[nodiscard]] Trial trialAt(KeptFrame frame) const;
    [[nodiscard]] float scoreAt(const Trial& from, const Trial& to, float time, const Exact& exact) const;
    [[nodiscard]] Score worstScore(const Trial& from, const Trial& to);
    [[nodiscard]] Result<Trial> nextFrame(const Trial& from, const KeptFrame& last, float guess);
    /// Does as nextFrame for a cache, whose frames lie on its samples.
    [[nodiscard]] Result<Trial> nextSample(const Trial& from, const KeptFrame& last, float guess);
    [[nodiscard]] float preferKey(float from, float wanted, float passed, float failed) const;

    const ClipCoding& coding_;
    StepTiming step_;
    std::map<float, Exact> known_; ///< The witnesses at those of the coding's times that lie ahead and were looked at.
    std::vector<float> peaks_;
    mutable MeshPose pose_;
};

} // namespace rigkiln::compact
