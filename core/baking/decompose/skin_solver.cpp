#include "core/baking/decompose/skin_solver.h"

#include "core/baking/decompose/convex_weights.h"
#include "core/baking/decompose/point_frames.h"
#include "core/baking/decompose/rigid_fit.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <numeric>

namespace rigkiln {
namespace {

/// Sums pairs of points, and gives the rigid motion that takes the first of each nearest to the second.
class MotionFit {
public:
    /// Points are counted from a pair that is near them, so that floats keep their differences.
    MotionFit(glm::vec3 from, glm::vec3 to) : fromOrigin_(from), toOrigin_(to) {}

    void add(glm::vec3 from, glm::vec3 to, float weight) {
        const glm::vec3 a = from - fromOrigin_;
        const glm::vec3 b = weight * (to - toOrigin_);
        total_ += weight;
        from_ += weight * a;
        to_ += b;
        products_ += glm::outerProduct(b, a);
    }
    [[nodiscard]] BonePose best(const BonePose& guess) const {
        if (!(total_ > 0)) {
            return guess;
        }
        const glm::mat3 turn = glm::mat3_cast(bestRotation(products_ - glm::outerProduct(to_, from_ / total_),
                                                           glm::normalize(glm::quat_cast(guess.turn))));
        return {turn, toOrigin_ + to_ / total_ - turn * (fromOrigin_ + from_ / total_)};
    }

private:
    glm::vec3 fromOrigin_;
    glm::vec3 toOrigin_;
    float total_ = 0;
    glm::vec3 from_{0};
    glm::vec3 to_{0};
    glm::mat3 products_{0};
};

float squaredLength(glm::vec3 v) {
    return glm::dot(v, v);
}

/// The numbers of the `count` least of some values, the least first.
std::vector<std::uint32_t> leastOf(std::span<const float> values, std::size_t count) {
    std::vector<std::uint32_t> order(values.size());
    std::ranges::iota(order, 0U);
    count = std::min(count, order.size());
    std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(count), {},
                              [&](std::uint32_t i) { return std::pair(values[i], i); });
    order.resize(count);
    return order;
}

} // namespace

BonePose SkinnedPoint::blendOf(std::span<const BonePose> poses) const {
    BonePose sum{glm::mat3(0)};
    for (std::size_t k = 0; k < 4 && weights[k] > 0; ++k) {
        sum.turn += weights[k] * poses[bones[k]].turn;
        sum.shift += weights[k] * poses[bones[k]].shift;
    }
    return sum;
}

SkinSolver::SkinSolver(std::vector<std::vector<glm::vec3>> frames) {
    points_.assign_range(std::views::transform(frames[0], [](glm::vec3 position) { return SkinnedPoint{position}; }));
    for (std::vector<glm::vec3>& positions : frames) {
        addFrame(std::move(positions), {BonePose()});
    }
    listMembers();
    parallelEach(frames_.size(), [&](std::size_t frame) { improveBones(frames_[frame], 1); });
}

void SkinSolver::addFrame(std::vector<glm::vec3> positions, std::vector<BonePose> poses) {
    frames_.push_back({std::move(positions), std::move(poses), std::vector(points_.size(), 1.0f)});
}

void SkinSolver::listMembers() {
    members_.assign(boneCount(), {});
    for (std::uint32_t i = 0; i < points_.size(); ++i) {
        for (std::size_t k = 0; k < 4 && points_[i].weights[k] > 0; ++k) {
            members_[points_[i].bones[k]].push_back({i, points_[i].weights[k]});
        }
    }
}

void SkinSolver::dropUnusedBones() {
    std::vector<std::uint16_t> numbers(members_.size());
    std::uint16_t kept = 0;
    for (std::size_t bone = 0; bone < members_.size(); ++bone) {
        std::ranges::for_each(frames_, [&](Frame& frame) { frame.poses[kept] = frame.poses[bone]; });
        numbers[bone] = members_[bone].empty() ? 0 : kept++;
    }
    std::ranges::for_each(frames_, [kept](Frame& frame) { frame.poses.resize(kept); });
    for (SkinnedPoint& point : points_) {
        std::ranges::transform(point.bones, point.bones.begin(), [&](std::uint16_t bone) { return numbers[bone]; });
    }
    listMembers();
}

std::vector<float> SkinSolver::errors() const {
    std::vector<float> worst(points_.size());
    parallelRuns(points_.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (const Frame& frame : frames_) {
            for (std::size_t i = begin; i < end; ++i) {
                worst[i] = std::max(worst[i], glm::distance(points_[i].in(frame.poses), frame.positions[i]));
            }
        }
    });
    return worst;
}

void SkinSolver::addBones(int count) {
    dropUnusedBones();
    std::vector<float> left = errors();
    const std::size_t patchSize = std::max<std::size_t>(points_.size() / (2 * (boneCount() + count)), 4);
    std::vector<float> distances(points_.size());
    for (int added = 0; added < count && std::ranges::max(left) > 0; ++added) {
        // The new bone starts as the motion of the points that stay nearest to the worst one.
        const std::size_t seed = std::ranges::max_element(left) - left.begin();
        std::ranges::fill(distances, 0);
        for (const std::uint32_t frame : spreadOver(std::ssize(frames_), 4)) {
            for (auto [distance, position] : std::views::zip(distances, frames_[frame].positions)) {
                distance += squaredLength(position - frames_[frame].positions[seed]);
            }
        }
        const std::vector<std::uint32_t> near = leastOf(distances, 2 * patchSize);
        for (Frame& frame : frames_) {
            MotionFit fit(points_[seed].rest, frame.positions[seed]);
            for (const std::uint32_t i : near | std::views::take(patchSize)) {
                fit.add(points_[i].rest, frame.positions[i], 1);
            }
            frame.poses.push_back(fit.best(frame.poses[points_[seed].bones[0]]));
        }
        std::ranges::for_each(near, [&](std::uint32_t i) { left[i] = 0; });
    }
    listMembers();
}

void SkinSolver::improveBones(Frame& frame, int sweeps) const {
    std::vector<glm::vec3> gaps(points_.size());
    std::ranges::transform(frame.positions, points_, gaps.begin(),
                           [&](glm::vec3 wanted, const SkinnedPoint& point) { return wanted - point.in(frame.poses); });
    std::vector<glm::vec3> before;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (auto [pose, members] : std::views::zip(frame.poses, members_)) {
            if (members.empty()) {
                continue;
            }
            // Each member asks the bone to close its whole gap, and is heard by the square of its weight.
            MotionFit fit(points_[members[0].point].rest, pose(points_[members[0].point].rest));
            before.resize(members.size());
            for (std::size_t k = 0; k < members.size(); ++k) {
                const auto [i, weight] = members[k];
                before[k] = pose(points_[i].rest);
                fit.add(points_[i].rest, before[k] + gaps[i] / weight, frame.importance[i] * weight * weight);
            }
            pose = fit.best(pose);
            for (std::size_t k = 0; k < members.size(); ++k) {
                gaps[members[k].point] -= members[k].weight * (pose(points_[members[k].point].rest) - before[k]);
            }
        }
    }
}

void SkinSolver::improvePoint(SkinnedPoint& point, std::span<const glm::vec3> path,
                              std::span<const float> importance) const {
    // The candidates are its own bones, and those that would carry it best alone, judged on a few frames.
    std::vector<float> misses(boneCount());
    for (const std::uint32_t frame : spreadOver(std::ssize(frames_), 5)) {
        for (auto [miss, pose] : std::views::zip(misses, frames_[frame].poses)) {
            miss += squaredLength(pose(point.rest) - path[frame]);
        }
    }
    std::size_t ownCount = 0;
    for (; ownCount < 4 && point.weights[ownCount] > 0; ++ownCount) {
        misses[point.bones[ownCount]] = static_cast<float>(ownCount) - 4;
    }
    const std::vector<std::uint32_t> candidates = leastOf(misses, ConvexWeights::maxCandidates);

    ConvexWeights problem(candidates.size());
    std::array<glm::vec3, ConvexWeights::maxCandidates> gaps{};
    for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
        std::ranges::transform(candidates, gaps.begin(), [&](std::uint32_t bone) {
            return frames_[frame].poses[bone](point.rest) - path[frame];
        });
        problem.add(gaps, importance[frame]);
    }
    if (const auto better = problem.improveOn(std::span(point.weights).first(ownCount))) {
        for (std::size_t k = 0; k < 4; ++k) {
            std::tie(point.weights[k], point.bones[k]) =
                std::pair((*better)[k].weight, static_cast<std::uint16_t>(candidates[(*better)[k].candidate]));
        }
    }

    glm::mat3 normal(0);
    glm::vec3 pull(0);
    for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
        const BonePose blend = point.blendOf(frames_[frame].poses);
        normal += importance[frame] * glm::transpose(blend.turn) * blend.turn + glm::mat3(1e-3f * importance[frame]);
        pull += importance[frame] * (path[frame] - blend(point.rest)) * blend.turn;
    }
    const glm::vec3 step = glm::inverse(normal) * pull;
    point.rest += isFinite(step) ? step : glm::vec3(0);
}

void SkinSolver::reweigh(std::span<Frame> frames, float norm) const {
    std::vector<std::vector<float>> squares(frames.size());
    parallelEach(frames.size(), [&](std::size_t f) {
        squares[f].assign_range(std::views::zip_transform(
            [&](const SkinnedPoint& point, glm::vec3 wanted) {
                return squaredLength(point.in(frames[f].poses) - wanted);
            },
            points_, frames[f].positions));
    });
    const auto mean = static_cast<float>(std::ranges::fold_left(std::views::join(squares), 0.0, std::plus()) /
                                         static_cast<double>(frames.size() * points_.size()));
    // The importance tends to the error to the power of the norm less two. It gets there slowly, or it would swing.
    const float pace = 1 / norm;
    parallelEach(mean > 0 ? frames.size() : 0, [&](std::size_t f) {
        for (auto [importance, square] : std::views::zip(frames[f].importance, squares[f])) {
            importance = std::exp(glm::mix(
                std::log(importance), (norm / 2 - 1) * std::log(0.5f + std::min(square / mean, 100.0f) / 2), pace));
        }
    });
}

void SkinSolver::improve(float norm) {
    parallelRuns(points_.size(), 64, [&](std::size_t begin, std::size_t end) {
        std::vector<glm::vec3> path(frames_.size());
        std::vector<float> importance(frames_.size());
        for (std::size_t i = begin; i < end; ++i) {
            for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
                std::tie(path[frame], importance[frame]) =
                    std::tie(frames_[frame].positions[i], frames_[frame].importance[i]);
            }
            improvePoint(points_[i], path, importance);
        }
    });
    listMembers();
    parallelEach(frames_.size(), [&](std::size_t frame) { improveBones(frames_[frame], 2); });
    reweigh(frames_, norm);
}

SkinnedPoint SkinSolver::fitPoint(std::span<const glm::vec3> path) const {
    SkinnedPoint point;
    float least = std::numeric_limits<float>::infinity();
    const std::vector<std::uint32_t> few = spreadOver(std::ssize(frames_), 5);
    for (int bone = 0; bone < boneCount(); ++bone) {
        const glm::vec3 rest = (path[0] - frames_[0].poses[bone].shift) * frames_[0].poses[bone].turn;
        const float miss = std::ranges::fold_left(few, 0.0f, [&](float sum, std::uint32_t frame) {
            return sum + squaredLength(frames_[frame].poses[bone](rest) - path[frame]);
        });
        if (miss < least) {
            std::tie(least, point) = std::pair(miss, SkinnedPoint{rest, {static_cast<std::uint16_t>(bone)}});
        }
    }
    const std::vector importance(frames_.size(), 1.0f);
    for (int round = 0; round < 3; ++round) {
        improvePoint(point, path, importance);
    }
    return point;
}

std::vector<BonePose> SkinSolver::fitFrame(std::vector<glm::vec3> positions, std::size_t similar, float norm) const {
    const Frame& known = frames_[similar];
    if (positions == known.positions) {
        return known.poses;
    }
    Frame frame{std::move(positions), known.poses, std::vector(points_.size(), 1.0f)};
    for (auto [pose, members] : std::views::zip(frame.poses, members_)) {
        const std::uint32_t first = members.empty() ? 0 : members[0].point;
        MotionFit fit(known.positions[first], frame.positions[first]);
        for (const auto [i, weight] : members) {
            fit.add(known.positions[i], frame.positions[i], weight * weight);
        }
        const BonePose onwards = fit.best({});
        pose = {onwards.turn * pose.turn, onwards(pose.shift)};
    }
    for (int round = 0; round < 5; ++round) {
        improveBones(frame, 3);
        reweigh({&frame, 1}, norm);
    }
    return frame.poses;
}

} // namespace rigkiln
