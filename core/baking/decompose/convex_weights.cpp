#include "core/baking/decompose/convex_weights.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace rigkiln {

void ConvexWeights::add(const std::array<glm::vec3, maxCandidates>& gaps, float importance) {
    for (std::size_t a = 0; a < count_; ++a) {
        const glm::dvec3 weighted = glm::dvec3(gaps[a]) * double{importance};
        for (std::size_t b = 0; b <= a; ++b) {
            products_[a][b] += glm::dot(weighted, glm::dvec3(gaps[b]));
        }
    }
}

double ConvexWeights::costOf(const Weights& weights) const {
    double cost = 0;
    for (std::size_t a = 0; a < count_; ++a) {
        for (std::size_t b = 0; b <= a; ++b) {
            cost += (a == b ? 1 : 2) * weights[a] * weights[b] * products_[a][b];
        }
    }
    return cost;
}

ConvexWeights::Weights ConvexWeights::solve(std::span<const std::size_t> chosen) const {
    // The weights are the matrix's inverse times a column of ones, scaled to their sum. Cholesky's method finds that.
    std::array<Weights, maxCandidates> lower{};
    Weights solved{};
    for (std::size_t a = 0; a < chosen.size(); ++a) {
        for (std::size_t b = 0; b <= a; ++b) {
            const double product = products_[chosen[a]][chosen[b]];
            const double left =
                product - std::inner_product(lower[a].data(), lower[a].data() + b, lower[b].data(), 0.0);
            lower[a][b] = a == b ? std::sqrt(std::max(left, 0.0) + 1e-9 * product + 1e-30) : left / lower[b][b];
        }
        solved[a] = (1 - std::inner_product(lower[a].data(), lower[a].data() + a, solved.data(), 0.0)) / lower[a][a];
    }
    for (std::size_t a = chosen.size(); a-- > 0;) {
        for (std::size_t b = a + 1; b < chosen.size(); ++b) {
            solved[a] -= lower[b][a] * solved[b];
        }
        solved[a] /= lower[a][a];
    }
    const double sum = std::reduce(solved.begin(), solved.end());
    Weights weights{};
    for (std::size_t a = 0; a < chosen.size(); ++a) {
        weights[chosen[a]] = solved[a] / sum;
    }
    return weights;
}

std::optional<std::array<ConvexWeights::Choice, 4>> ConvexWeights::improveOn(std::span<const float> current) const {
    constexpr double minWeight = 1e-3;
    std::vector<std::size_t> chosen(count_);
    std::ranges::iota(chosen, 0UZ);
    Weights weights = solve(chosen);
    while (chosen.size() > 1) {
        const auto lightest = std::ranges::min_element(chosen, {}, [&](std::size_t own) { return weights[own]; });
        if (chosen.size() <= 4 && weights[*lightest] >= minWeight) {
            break;
        }
        chosen.erase(lightest);
        weights = solve(chosen);
    }
    Weights before{};
    std::ranges::copy(current, before.begin());
    if (!(costOf(weights) < costOf(before))) {
        return std::nullopt;
    }
    std::ranges::stable_sort(chosen, std::greater(), [&](std::size_t own) { return weights[own]; });
    std::array<Choice, 4> choices{};
    std::ranges::transform(chosen, choices.begin(),
                           [&](std::size_t own) { return Choice{own, static_cast<float>(weights[own])}; });
    return choices;
}

} // namespace rigkiln
