#include "core/baking/decompose/principal_shapes.h"

#include "core/base/parallel.h"
#include "core/base/spread.h"

#include <numeric>

namespace rigkiln {
namespace {

/// A dot product in eight running sums, which a compiler turns into vector instructions.
float dotOfCurves(std::span<const float> a, std::span<const float> b) {
    std::array<float, 8> sums{};
    std::size_t i = 0;
    for (; i + sums.size() <= a.size(); i += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            sums[lane] += a[i + lane] * b[i + lane];
        }
    }
    return std::inner_product(a.begin() + static_cast<std::ptrdiff_t>(i), a.end(),
                              b.begin() + static_cast<std::ptrdiff_t>(i), std::reduce(sums.begin(), sums.end()));
}

void addToCurve(std::span<float> sum, std::span<const float> added, float factor) {
    std::size_t i = 0;
    for (; i + 8 <= sum.size(); i += 8) {
        std::array<float, 8> own{};
        std::ranges::transform(sum.subspan(i).first<8>(), added.subspan(i).first<8>(), own.begin(),
                               [factor](float a, float b) { return a + factor * b; });
        std::ranges::copy(own, &sum[i]);
    }
    for (; i < sum.size(); ++i) {
        sum[i] += factor * added[i];
    }
}

class ShapeSearch {
public:
    ShapeSearch(SkinResiduals residuals, float maxError, float maxChord)
        : left_(std::move(residuals)), limits_{maxError, maxChord}, misses_(left_.vertexCount()),
          open_(misses_.size()) {
        found.deltas.resize(open_.size());
        std::ranges::iota(open_, 0U);
        parallelEach(open_.size(), [this](std::size_t vertex) { measure(vertex); });
        closeFinished();
    }

    [[nodiscard]] std::span<const std::uint32_t> open() const { return open_; }

    void addShape(bool positionsFirst) {
        std::vector<std::uint32_t> misplaced;
        if (positionsFirst) {
            std::ranges::copy_if(open_, std::back_inserter(misplaced),
                                 [this](std::uint32_t vertex) { return misses_[vertex].x > 1; });
        }
        std::vector<float> weights = misplaced.empty() ? strongestCurve(open_, true) : strongestCurve(misplaced, false);
        const float scale = std::abs(std::ranges::max(weights, {}, [](float own) { return std::abs(own); }));
        const auto target = static_cast<std::uint32_t>(found.weights.size());
        parallelRuns(open_.size(), 32, [&](std::size_t begin, std::size_t end) {
            for (const std::uint32_t vertex : std::span(open_).subspan(begin, end - begin)) {
                MorphDelta& delta = found.deltas[vertex].emplace_back(target);
                for (int component = 0; component < 6; ++component) {
                    const float amount = dotOfCurves(left_.curve(vertex, component), weights);
                    addToCurve(left_.curve(vertex, component), weights, -amount);
                    (component < 3 ? delta.position : delta.normal)[component % 3] = amount * scale;
                }
                measure(vertex);
            }
        });
        std::ranges::for_each(weights, [scale](float& weight) { weight /= scale; });
        found.weights.push_back(std::move(weights));
        closeFinished();
    }

    PrincipalShapes found;

private:
    void measure(std::size_t vertex) {
        for (const int stream : {0, 1}) {
            const std::array curves{left_.curve(vertex, 3 * stream), left_.curve(vertex, 3 * stream + 1),
                                    left_.curve(vertex, 3 * stream + 2)};
            float worst = 0;
            for (const auto [x, y, z] : std::views::zip(curves[0], curves[1], curves[2])) {
                worst = std::max(worst, x * x + y * y + z * z);
            }
            misses_[vertex][stream] = std::sqrt(worst) / limits_[stream];
        }
    }

    void closeFinished() {
        std::erase_if(open_,
                      [this](std::uint32_t vertex) { return std::max(misses_[vertex].x, misses_[vertex].y) <= 1; });
    }

    /// The curve of length 1 that explains most of what the `served` vertices have over their limits.
    std::vector<float> strongestCurve(std::span<const std::uint32_t> served, bool withNormals) {
        std::vector<std::pair<std::span<const float>, float>> curves; // Each has how much it counts.
        const std::uint32_t worst = std::ranges::max(served, {}, [&](std::uint32_t vertex) {
            return std::max(misses_[vertex].x, withNormals ? misses_[vertex].y : 0);
        });
        std::vector<std::uint32_t> vertices = spreadOver(std::ssize(served), 400);
        std::ranges::transform(vertices, vertices.begin(), [&](std::uint32_t place) { return served[place]; });
        vertices.push_back(worst);
        for (const std::uint32_t vertex : vertices) {
            for (int component = 0; component < (withNormals ? 6 : 3); ++component) {
                if (misses_[vertex][component / 3] > 0.7f) {
                    curves.emplace_back(left_.curve(vertex, component),
                                        1 / (limits_[component / 3] * limits_[component / 3]));
                }
            }
        }
        std::vector weights(std::from_range, std::ranges::max(curves, {}, [](const auto& own) {
                                                 return own.second * dotOfCurves(own.first, own.first);
                                             }).first);
        for (int round = 0;; ++round) {
            const double length = std::sqrt(
                std::ranges::fold_left(weights, 1e-60, [](double sum, double own) { return sum + own * own; }));
            std::ranges::for_each(weights, [length](float& weight) { weight = static_cast<float>(weight / length); });
            if (round == 5) {
                return weights;
            }
            std::vector<float> next(weights.size());
            for (const auto& [curve, importance] : curves) {
                addToCurve(next, curve, importance * dotOfCurves(curve, weights));
            }
            weights = std::move(next);
        }
    }

    SkinResiduals left_;
    glm::vec2 limits_;
    std::vector<glm::vec2> misses_; ///< The worst that is left of each vertex's position and normal, over their limits.
    std::vector<std::uint32_t> open_; ///< The vertices that are not yet within those.
};

} // namespace

void SkinResiduals::set(std::size_t vertex, std::size_t frame, glm::vec3 position, glm::vec3 normal) {
    for (int axis = 0; axis < 3; ++axis) {
        curve(vertex, axis)[frame] = position[axis];
        curve(vertex, 3 + axis)[frame] = normal[axis];
    }
}

Result<PrincipalShapes> findPrincipalShapes(SkinResiduals residuals, float maxError, float maxChord, int maxShapes,
                                            Unfinished unfinished, const Progress& progress) {
    ShapeSearch search(std::move(residuals), maxError, maxChord);
    Tally tally(progress, maxShapes);
    for (int count = 0; count < maxShapes && !search.open().empty(); ++count) {
        search.addShape(unfinished == Unfinished::KeepsDeltas);
        RK_CHECK(tally.add());
    }
    if (unfinished == Unfinished::LosesDeltas) {
        for (const std::uint32_t vertex : search.open()) {
            search.found.deltas[vertex].clear();
        }
    }
    search.found.unfinished = search.open().size();
    search.found.weights.resize(std::ranges::max(std::views::transform(search.found.deltas, std::ranges::size)));
    return std::move(search.found);
}

} // namespace rigkiln
