#include "core/assets/cloth/enclose.h"

#include "core/base/box.h"

#include <algorithm>
#include <ranges>

namespace rigkiln {
namespace {

/// The directions in which points spread most, next and least, by power iteration.
std::array<glm::vec3, 3> principalAxes(std::span<const glm::vec3> points) {
    const Box box = boundsOf(points);
    glm::mat3 spread(0);
    for (const glm::vec3& point : points) {
        const glm::vec3 offset = (point - box.centre()) / box.diagonal();
        spread += glm::outerProduct(offset, offset);
    }
    glm::vec3 first = glm::normalize(glm::vec3(0.3f, 0.9f, 0.2f));
    glm::vec3 second = glm::normalize(glm::vec3(0.9f, -0.3f, 0));
    for (int round = 0; round < 60; ++round) {
        first = unitOr(spread * first, first);
        second = spread * second + 1e-3f * second;
        second = unitOr(second - first * glm::dot(first, second));
    }
    return {first, second, glm::cross(first, second)};
}

/// A capsule's two ends, each a centre and a radius.
using CapsuleEnds = glm::mat2x4;

PosedCollider capsuleOf(const CapsuleEnds& ends) {
    return {ends[0], ends[0].w, ends[1], ends[1].w};
}

/// Half a capsule's mean width, with a penalty for each point on the wrong side of it. The first penalty leaves about
/// one point in a hundred outside, so that a spike does not swell the capsule.
float costOf(const CapsuleEnds& ends, std::span<const glm::vec3> points, const EnclosingJob& job,
             CapsuleEnds& gradient) {
    const PosedCollider capsule = capsuleOf(ends);
    const glm::vec3 direction = unitOr(capsule.to - capsule.from);
    float cost = (ends[0].w + ends[1].w) / 2 + glm::distance(capsule.from, capsule.to) / 4;
    gradient = {glm::vec4(-direction / 4.0f, 0.5f), glm::vec4(direction / 4.0f, 0.5f)};
    const auto penalise = [&](glm::vec3 point, float weight, float margin) {
        const float along = nearestAlong(point, capsule.from, capsule.to);
        const glm::vec3 offset = point - capsule.pointAt(along);
        if (const float penalty = weight * (glm::length(offset) - capsule.radiusAt(along) - margin); penalty > 0) {
            cost += penalty;
            gradient -= glm::outerProduct(glm::vec4(unitOr(offset), 1), weight * glm::vec2(1 - along, along));
        }
    };
    for (const glm::vec3& point : points) {
        penalise(point, 80 / static_cast<float>(points.size()), 0);
    }
    // Room for the cloth comes before holding the points.
    if (const glm::vec4 intruder = job.intruder(capsule); intruder.w > 0) {
        penalise(intruder, -40, capsule.distanceTo(intruder) + intruder.w);
    }
    return cost;
}

/// Descends the cost, with momentum and shrinking steps, from a capsule along `axis`.
std::pair<float, CapsuleEnds> descend(std::span<const glm::vec3> points, glm::vec3 axis, const EnclosingJob& job) {
    constexpr int steps = 120;
    const glm::vec3 centre = boundsOf(points).centre();
    float radius = 0;
    float reach = 0;
    for (const glm::vec3& point : points) {
        radius = std::max(radius, glm::length(glm::cross(point - centre, axis)));
        reach = std::max(reach, std::abs(glm::dot(point - centre, axis)));
    }
    reach = std::max(reach - 0.6f * radius, 0.2f * reach);
    CapsuleEnds ends{glm::vec4(centre - axis * reach, radius), glm::vec4(centre + axis * reach, radius)};
    std::pair best(std::numeric_limits<float>::infinity(), ends);
    CapsuleEnds momentum(0);
    for (int step = 0; step < steps; ++step) {
        CapsuleEnds gradient;
        if (const float cost = costOf(ends, points, job, gradient); cost < best.first) {
            best = {cost, ends};
        }
        const float steepness = std::max(glm::length(gradient[0]) + glm::length(gradient[1]), 1e-6f);
        momentum = 0.8f * momentum + gradient / steepness;
        ends -= momentum * (0.04f * radius * std::pow(0.02f, static_cast<float>(step) / steps));
        // Contacts take the nearest point of the axis, which is right only for a gentle taper.
        const float mean = std::max((ends[0].w + ends[1].w) / 2, 0.05f * radius);
        const float maxTaper = std::min(0.15f * glm::distance(glm::vec3(ends[0]), glm::vec3(ends[1])), mean / 2);
        const float taper = glm::clamp((ends[1].w - ends[0].w) / 2, -maxTaper, maxTaper);
        ends[0].w = mean - taper;
        ends[1].w = mean + taper;
    }
    return best;
}

PosedCollider encloseInOne(std::span<const glm::vec3> points, const EnclosingJob& job) {
    const auto tries =
        principalAxes(points) | std::views::transform([&](glm::vec3 axis) { return descend(points, axis, job); });
    return capsuleOf(
        std::ranges::min(std::vector(std::from_range, tries), {}, [](const auto& own) { return own.first; }).second);
}

/// How far capsules reach beyond the points, as the mean over evenly spread directions.
float standOff(std::span<const PosedCollider> capsules, std::span<const glm::vec3> points) {
    constexpr int count = 64;
    constexpr float goldenAngle = 2.399963f;
    float sum = 0;
    for (int i = 0; i < count; ++i) {
        const float y = (2 * static_cast<float>(i) + 1) / count - 1;
        const float angle = goldenAngle * static_cast<float>(i);
        const glm::vec3 direction =
            glm::vec3(std::cos(angle), 0, std::sin(angle)) * std::sqrt(1 - y * y) + glm::vec3(0, y, 0);
        float furthest = -std::numeric_limits<float>::infinity();
        for (const PosedCollider& own : capsules) {
            furthest = std::max(
                {furthest, glm::dot(own.from, direction) + own.fromRadius, glm::dot(own.to, direction) + own.toRadius});
        }
        const auto reachOf = [&](glm::vec3 point) { return glm::dot(point, direction); };
        sum += std::abs(furthest - std::ranges::max(std::views::transform(points, reachOf)));
    }
    return sum / count;
}

std::vector<PosedCollider> encloseSplitting(std::span<const glm::vec3> points, const EnclosingJob& job, int splits) {
    constexpr std::size_t fewestToSplit = 48;
    std::vector best{encloseInOne(points, job)};
    float toBeat = 0.75f * standOff(best, points);
    if (splits == 0 || toBeat < job.tolerance || points.size() < fewestToSplit) {
        return best;
    }
    for (const glm::vec3 axis : principalAxes(points)) {
        std::vector sorted(std::from_range, points);
        std::ranges::stable_sort(sorted, {}, [&](glm::vec3 point) { return glm::dot(point, axis); });
        const std::size_t count = sorted.size() * 53 / 100; // The halves overlap, so that nothing lies between them.
        std::vector halves = encloseSplitting(std::span(sorted).first(count), job, splits - 1);
        halves.append_range(encloseSplitting(std::span(sorted).last(count), job, splits - 1));
        if (const float own = standOff(halves, points) * (halves.size() > 2 ? 1.15f : 1); own < toBeat) {
            toBeat = own;
            best = std::move(halves);
        }
    }
    return best;
}

} // namespace

std::vector<PosedCollider> enclose(std::span<const glm::vec3> points, const EnclosingJob& job) {
    std::vector<PosedCollider> capsules = encloseSplitting(points, job, 2);
    for (PosedCollider& capsule : capsules) {
        const float depth = std::max(job.intruder(capsule).w, 0.0f);
        capsule.fromRadius -= depth;
        capsule.toRadius -= depth;
    }
    std::erase_if(capsules,
                  [](const PosedCollider& capsule) { return std::min(capsule.fromRadius, capsule.toRadius) <= 0; });
    return capsules;
}

} // namespace rigkiln
