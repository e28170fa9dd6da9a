#include "core/baking/decompose/pieces.h"

#include "core/baking/decompose/rigid_fit.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"

namespace rigkiln {
namespace {

glm::vec3 centreOf(std::span<const std::uint32_t> points, std::span<const glm::vec3> values) {
    glm::dvec3 sum(0);
    for (const std::uint32_t point : points) {
        sum += values[point];
    }
    return sum / static_cast<double>(points.size());
}

/// The sum of the points' squared distances from their centre.
double spreadOf(std::span<const glm::vec3> offsets) {
    return std::ranges::fold_left(offsets, 0.0,
                                  [](double sum, glm::vec3 offset) { return sum + glm::dot(offset, offset); });
}

std::vector<glm::vec3> offsetsIn(const RigidPiece& piece, const CacheSample& frame, glm::vec3 centre) {
    return {std::from_range,
            std::views::transform(piece.points, [&](std::uint32_t point) { return frame.positions[point] - centre; })};
}

void takeRest(RigidPiece& piece, const CacheSample& frame, std::vector<glm::vec3> offsets) {
    piece.rest = std::move(offsets);
    piece.normals.assign_range(
        std::views::transform(piece.points, [&](std::uint32_t point) { return frame.normals[point]; }));
}

/// The angular momentum of the points, over their inertia.
glm::vec3 spinOf(const RigidPiece& piece, const CacheSample& frame, std::span<const glm::vec3> offsets) {
    glm::dvec3 momentum(0);
    glm::dmat3 inertia(1e-9 * spreadOf(offsets) + 1e-30);
    for (const auto& [point, own] : std::views::zip(piece.points, offsets)) {
        const glm::dvec3 offset = own;
        momentum += glm::cross(offset, glm::dvec3(frame.velocities[point]));
        inertia += glm::dmat3(glm::dot(offset, offset)) - glm::outerProduct(offset, offset);
    }
    const glm::vec3 spin = glm::inverse(inertia) * momentum;
    return isFinite(spin) ? spin : glm::vec3(0);
}

/// Adds a frame to a piece. Returns false if its points do not move as one there.
bool followPiece(RigidPiece& piece, const CacheSample& frame, float tolerance) {
    Transform moved{centreOf(piece.points, frame.positions)};
    const std::vector<glm::vec3> offsets = offsetsIn(piece, frame, moved.translation);
    const double spread = spreadOf(offsets);
    if (spreadOf(piece.rest) == 0) { // It has been nothing so far.
        takeRest(piece, frame, offsets);
    }
    glm::dmat3 covariance(0);
    for (const auto& [now, rest] : std::views::zip(offsets, piece.rest)) {
        covariance += glm::outerProduct(glm::dvec3(now), glm::dvec3(rest));
    }
    moved.rotation = bestRotation(covariance, piece.frames.empty() ? moved.rotation : piece.frames.back().rotation);
    const auto scale = static_cast<float>(spread > 0 ? std::sqrt(spread / spreadOf(piece.rest)) : 0);
    const auto fits = [&](float factor) {
        return std::ranges::equal(offsets, piece.rest, [&](glm::vec3 now, glm::vec3 rest) {
            return glm::distance(now, moved.rotation * rest * factor) <= tolerance;
        });
    };
    // A scale that is only noise would cost a bake two more tracks.
    moved.scale = glm::vec3(std::abs(scale - 1) < 0.01f && fits(1) ? 1 : scale);
    piece.frames.push_back(moved);
    if (!frame.velocities.empty()) {
        piece.spins.push_back(spinOf(piece, frame, offsets));
    }
    return moved.scale.x == 1 || fits(scale);
}

/// Follows all pieces through a frame, and drops those that bend.
void followPieces(std::vector<RigidPiece>& pieces, const CacheSample& frame, float tolerance) {
    parallelRuns(pieces.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (RigidPiece& piece : std::span(pieces).subspan(begin, end - begin)) {
            if (!followPiece(piece, frame, tolerance)) {
                piece = {};
            }
        }
    });
    std::erase_if(pieces, [](const RigidPiece& piece) { return piece.points.empty(); });
}

} // namespace

Result<std::vector<RigidPiece>> findRigidPieces(const PointFrames& frames, std::span<const std::uint32_t> groups,
                                                float tolerance, const Progress& progress) {
    std::vector<RigidPiece> pieces(std::ranges::max(groups) + 1);
    for (std::uint32_t point = 0; point < groups.size(); ++point) {
        pieces[groups[point]].points.push_back(point);
    }
    // A few frames show where a piece that grows is large enough to be measured well, and rule out most that are soft.
    const std::vector<std::uint32_t> few = spreadOver(frames.frameCount, 8);
    for (const std::uint32_t index : few) {
        RK_TRY(frame, frames.read(static_cast<int>(index)));
        for (RigidPiece& piece : pieces) {
            if (std::vector<glm::vec3> offsets = offsetsIn(piece, frame, centreOf(piece.points, frame.positions));
                piece.rest.empty() || spreadOf(offsets) > 1.1 * spreadOf(piece.rest)) {
                takeRest(piece, frame, std::move(offsets));
            }
        }
    }
    for (const std::uint32_t index : few) {
        RK_TRY(frame, frames.read(static_cast<int>(index)));
        followPieces(pieces, frame, tolerance);
    }
    constexpr std::int64_t maxKeys = 4'000'000; // A bake of more would not fit one texture.
    if (std::ssize(pieces) * frames.frameCount > maxKeys) {
        return {};
    }
    for (RigidPiece& piece : pieces) {
        piece.frames.clear();
        piece.spins.clear();
    }
    Tally tally(progress, frames.frameCount);
    for (int index = 0; index < frames.frameCount && !pieces.empty(); ++index) {
        RK_TRY(frame, frames.read(index));
        followPieces(pieces, frame, tolerance);
        RK_CHECK(tally.add());
    }
    return pieces;
}

} // namespace rigkiln
