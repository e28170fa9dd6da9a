#pragma once

#include <glm/glm.hpp>

#include <array>
#include <optional>
#include <span>

namespace rigkiln {

/// Chooses up to four of some candidates, with weights that are positive and sum to 1, so that the weighted sum of
/// their gaps is least over many frames.
class ConvexWeights {
public:
    static constexpr std::size_t maxCandidates = 8;

    struct Choice {
        std::size_t candidate = 0;
        float weight = 0;
    };

    explicit ConvexWeights(std::size_t count) : count_(count) {}

    /// Adds a frame, in which each candidate alone would be so far off.
    void add(const std::array<glm::vec3, maxCandidates>& gaps, float importance);
    /// Returns weights, the heaviest first, unless they are no better than `current`, which are those of the first
    /// candidates.
    [[nodiscard]] std::optional<std::array<Choice, 4>> improveOn(std::span<const float> current) const;

private:
    using Weights = std::array<double, maxCandidates>;

    /// The best weights that sum to 1 for the chosen candidates, of which some may be negative.
    [[nodiscard]] Weights solve(std::span<const std::size_t> chosen) const;
    [[nodiscard]] double costOf(const Weights& weights) const;

    std::size_t count_;
    std::array<Weights, maxCandidates> products_{}; ///< The lower half of the sums of the gaps' dot products.
};

} // namespace rigkiln
