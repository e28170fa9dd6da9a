#include "core/baking/decompose/soft_skin.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <numeric>

namespace rigkiln {
namespace {

// The solver is given this many points at most, in as many frames as make this many positions. The other points and
// frames are fitted to its result.
constexpr std::int64_t maxSolvedPoints = 6000;
constexpr std::int64_t maxSolvedPositions = 200'000;
/// All points are held in memory in the solver's frames, up to this many positions.
constexpr std::int64_t maxHeldPositions = 16'000'000;

/// The powers of the error that are minimised: while bones are added, and at last for the worst case.
constexpr float growingNorm = 4;
constexpr float finalNorm = 10;

std::vector<glm::vec3> gatherValues(std::span<const glm::vec3> values, std::span<const std::uint32_t> places) {
    return {std::from_range, std::views::transform(places, [&](std::uint32_t place) { return values[place]; })};
}

/// Points that are spread through a mesh. Even steps could fall in line with the rows of a grid.
std::vector<std::uint32_t> scatterOver(std::int64_t count, std::int64_t wanted) {
    std::vector<std::uint32_t> numbers = spreadOver(count, wanted);
    for (std::uint32_t i = 1; i + 1 < numbers.size(); ++i) {
        numbers[i] += (i * 2654435761U >> 8) % (numbers[i + 1] - numbers[i]);
    }
    return numbers;
}

/// The words that a correction takes in each frame, where what it corrects is up to `miss` times what is allowed.
float wordsFor(float miss) {
    constexpr float halfWordReach = 22;
    if (miss <= 1) {
        return 0;
    }
    return miss <= halfWordReach ? 0.5f : 1;
}
class Decomposition {
public:
    Decomposition(const PointFrames& frames, const BoneGoal& goal)
        : frames_(frames), goal_(goal), solvedPoints_(scatterOver(frames.pointCount, maxSolvedPoints)),
          solvedFrames_(spreadOver(frames.frameCount,
                                   std::max<std::int64_t>(std::min(maxSolvedPositions / std::ssize(solvedPoints_),
                                                                   maxHeldPositions / frames.pointCount),
                                                          4))) {}

    Result<SoftSkin> run(const Progress& progress) {
        std::vector<std::vector<glm::vec3>> positions;
        for (const std::uint32_t index : solvedFrames_) {
            RK_CHECK(carryOn(progress));
            RK_TRY(frame, frames_.read(static_cast<int>(index)));
            positions.push_back(gatherValues(frame.positions, solvedPoints_));
            normals_.push_back(gatherValues(frame.normals, solvedPoints_));
            held_.push_back(std::move(frame.positions));
        }
        SkinSolver solver(std::move(positions));
        if (goal_.kind != BoneGoal::Kind::WithinError) {
            const Progress growing = partOf(progress, 0, 0.8f);
            RK_CHECK(goal_.kind == BoneGoal::Kind::SmallestBake ? growToSmallestBake(solver, growing)
                                                                : growFully(solver, growing));
            for (int round = 0; round < 12; ++round) {
                RK_CHECK(carryOn(partOf(growing, 1, 1)));
                solver.improve(growingNorm);
            }
            return fitAll(solver, growingNorm, partOf(progress, 0.8f, 1));
        }
        // Frames and points that the solver has not seen may be further off. It is then shown those frames, and aims
        // lower.
        for (float aim = goal_.maxError, done = 0;; done += (1 - done) * 0.6f) {
            const Progress round = partOf(progress, done, done + (1 - done) * 0.6f);
            RK_TRY(isWithin, growUntilWithin(solver, aim, partOf(round, 0, 0.8f)));
            RK_TRY(skin, fitAll(solver, finalNorm, partOf(round, 0.8f, 1)));
            const float seen = std::ranges::max(solver.errors());
            if (skin.worst <= goal_.maxError || (!isWithin && (skin.worst < 1.1f * seen || done > 0.9f)) ||
                done > 0.999f) {
                return std::move(skin);
            }
            RK_CHECK(showWorstFrames(solver, skin));
            aim = 0.9f * std::min(aim, seen);
        }
    }

private:
    /// Adds a part as many bones again, and fits them in. Returns false if no more are allowed, or none was of use.
    Result<bool> grow(SkinSolver& solver, float part, const Progress& progress) {
        const int count = std::min(std::max(static_cast<int>(static_cast<float>(solver.boneCount()) * part), 1),
                                   goal_.maxBones - solver.boneCount());
        if (count <= 0 || solver.boneCount() > std::ssize(solvedPoints_) / 3 ||
            (solver.boneCount() <= std::exchange(lastCount_, solver.boneCount()) && ++stalls_ > 3)) {
            return false;
        }
        solver.addBones(count);
        for (int round = 0; round < 6; ++round) {
            solver.improve(growingNorm);
            if (progress && !progress(std::log(static_cast<float>(solver.boneCount())) /
                                      std::log(static_cast<float>(goal_.maxBones + 1)))) {
                return cancelled();
            }
        }
        return true;
    }

    /// The words that the corrections of the solver's points would take in each frame.
    [[nodiscard]] double correctionWords(const SkinSolver& solver) const {
        std::vector<float> words = solver.errors();
        parallelEach(words.size(), [&](std::size_t i) {
            std::vector<glm::mat3> turns;
            glm::vec3 rest(0);
            for (std::size_t frame = 0; frame < normals_.size(); ++frame) {
                rest += normals_[frame][i] * turns.emplace_back(solver.points()[i].blendOf(solver.poses(frame)).turn);
            }
            float chord = 0;
            for (const auto& [turn, normals] : std::views::zip(turns, normals_)) {
                chord = std::max(chord, glm::distance(unitOr(turn * rest), normals[i]));
            }
            words[i] = wordsFor(words[i] / goal_.maxError) + wordsFor(chord / goal_.maxChord);
        });
        return std::reduce(words.begin(), words.end(), 0.0);
    }

    Result<> growToSmallestBake(SkinSolver& solver, const Progress& progress) {
        constexpr double boneWords = 3.5; // A bone takes about this many words in each frame.
        const double share = frames_.pointCount / static_cast<double>(solvedPoints_.size());
        SkinSolver best = solver;
        double fewest = INFINITY;
        for (bool isGrowing = true; isGrowing;) {
            if (const double words = boneWords * solver.boneCount() + share * correctionWords(solver); words < fewest) {
                std::tie(best, fewest) = std::tie(solver, words);
            }
            // The size falls in steps, as corrections come to fit half a word and then to be needless. So the search
            // goes on past the best so far, while bones are a small part of it.
            const double ofBones = boneWords * solver.boneCount();
            RK_TRY(hasGrown,
                   1.5 * ofBones < fewest && (solver.boneCount() < 3 * best.boneCount() || 8 * ofBones < fewest)
                       ? grow(solver, 0.5f, progress)
                       : false);
            isGrowing = hasGrown;
        }
        solver = std::move(best);
        return {};
    }

    Result<> growFully(SkinSolver& solver, const Progress& progress) {
        for (bool mayGrow = true; mayGrow && std::ranges::max(solver.errors()) > goal_.maxError;) {
            RK_TRY(hasGrown, grow(solver, 0.5f, progress));
            mayGrow = hasGrown;
        }
        return {};
    }

    /// Returns whether the solver's own points came within `aim`.
    Result<bool> growUntilWithin(SkinSolver& solver, float aim, const Progress& progress) {
        const auto worst = [&] { return std::ranges::max(solver.errors()); };
        for (bool mayGrow = true;;) {
            // Turning to the worst case roughly halves it, so that is tried only from there.
            if (!mayGrow || worst() < 2 * aim) {
                SkinSolver polished = solver;
                SkinSolver best = solver;
                float least = worst();
                for (int round = 0; round < (mayGrow ? 15 : 60) && least > aim; ++round) {
                    RK_CHECK(carryOn(partOf(progress, 0.9f, 0.9f)));
                    polished.improve(finalNorm);
                    if (const float own = std::ranges::max(polished.errors()); own < least) {
                        std::tie(best, least) = std::tie(polished, own);
                    }
                }
                solver = std::move(best);
                if (!mayGrow || least <= aim) {
                    return least <= aim;
                }
            }
            RK_TRY(hasGrown, grow(solver, 0.3f, progress));
            mayGrow = hasGrown;
        }
    }

    Result<> showWorstFrames(SkinSolver& solver, const SoftSkin& skin) {
        for (int added = 0; added < 8; ++added) {
            const auto worst =
                static_cast<std::uint32_t>(std::ranges::max_element(frameErrors_) - frameErrors_.begin());
            if (!std::ranges::contains(solvedFrames_, worst)) {
                RK_TRY(frame, frames_.read(static_cast<int>(worst)));
                solver.addFrame(gatherValues(frame.positions, solvedPoints_), skin.frames[worst]);
                held_.push_back(std::move(frame.positions));
                solvedFrames_.push_back(worst);
            }
            frameErrors_[worst] = 0;
        }
        return {};
    }

    /// Fits the points and the frames that the solver does not have, and measures all.
    Result<SoftSkin> fitAll(const SkinSolver& solver, float norm, const Progress& progress) {
        SoftSkin skin{std::vector<SkinnedPoint>(frames_.pointCount),
                      std::vector<std::vector<BonePose>>(frames_.frameCount)};
        constexpr std::size_t pointsPerStep = 2048;
        const std::size_t pointSteps = divideUp(skin.points.size(), pointsPerStep);
        Tally tally(progress, pointSteps + skin.frames.size());
        RK_CHECK(parallelTry(pointSteps, [&](std::size_t step) {
            std::vector<glm::vec3> path(held_.size());
            for (std::size_t i = step * pointsPerStep; i < std::min((step + 1) * pointsPerStep, skin.points.size());
                 ++i) {
                const auto solved = std::ranges::lower_bound(solvedPoints_, i);
                std::ranges::transform(held_, path.begin(),
                                       [i](const std::vector<glm::vec3>& frame) { return frame[i]; });
                skin.points[i] = solved != solvedPoints_.end() && *solved == i
                                     ? solver.points()[solved - solvedPoints_.begin()]
                                     : solver.fitPoint(path);
            }
            return tally.add();
        }));
        frameErrors_.assign(skin.frames.size(), 0);
        std::vector<double> squares(skin.frames.size());
        RK_CHECK(parallelTry(skin.frames.size(), [&](std::size_t index) -> Result<> {
            RK_TRY(frame, frames_.read(static_cast<int>(index)));
            const auto nearest = std::ranges::min_element(
                solvedFrames_, {}, [&](std::int64_t own) { return std::abs(own - static_cast<std::int64_t>(index)); });
            skin.frames[index] =
                solver.fitFrame(gatherValues(frame.positions, solvedPoints_), nearest - solvedFrames_.begin(), norm);
            for (const auto& [point, wanted] : std::views::zip(skin.points, frame.positions)) {
                const float distance = glm::distance(point.in(skin.frames[index]), wanted);
                frameErrors_[index] = std::max(frameErrors_[index], distance);
                squares[index] += double{distance} * distance;
            }
            return tally.add();
        }));
        skin.worst = std::ranges::max(frameErrors_);
        skin.rms = static_cast<float>(
            std::sqrt(std::reduce(squares.begin(), squares.end()) / frames_.frameCount / frames_.pointCount));
        return skin;
    }

    const PointFrames& frames_;
    BoneGoal goal_;
    std::vector<std::uint32_t> solvedPoints_; ///< They rise.
    std::vector<std::uint32_t> solvedFrames_;
    std::vector<std::vector<glm::vec3>> held_;    ///< All points, in each of the solver's frames.
    std::vector<std::vector<glm::vec3>> normals_; ///< The normals of the solver's points in its first frames.
    std::vector<float> frameErrors_;              ///< The worst error in each frame, as last measured.
    int lastCount_ = 0;                           ///< The number of bones before the last were added.
    int stalls_ = 0;                              ///< How often as many went again as unused.
};

} // namespace

Result<SoftSkin> findSoftSkin(const PointFrames& frames, const BoneGoal& goal, const Progress& progress) {
    return Decomposition(frames, goal).run(progress);
}

} // namespace rigkiln
