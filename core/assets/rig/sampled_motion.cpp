#include "core/assets/rig/sampled_motion.h"

#include "core/base/maths.h"

#include <glm/gtc/matrix_transform.hpp>

namespace rigkiln {
namespace {

/// The shortest turn from one rotation to another, as its axis times its angle.
glm::vec3 shortestTurn(glm::quat from, glm::quat to) {
    const glm::quat turn = to * glm::conjugate(from) * (glm::dot(from, to) < 0 ? -1.0f : 1.0f);
    const glm::vec3 axis(turn.x, turn.y, turn.z);
    return unitOr(axis) * 2.0f * std::atan2(glm::length(axis), turn.w);
}

/// Adds whole turns to `turn` if that brings it near to `expected`, which it is far from otherwise.
glm::vec3 unwrapTurn(glm::vec3 turn, glm::vec3 expected) {
    const glm::vec3 axis = unitOr(turn, unitOr(expected));
    const float whole = glm::clamp(std::round(glm::dot(expected - turn, axis) / (2 * pi)), -8.0f, 8.0f);
    const glm::vec3 longer = turn + axis * (2 * pi * whole);
    return glm::distance(longer, expected) < 0.3f * pi ? longer : turn;
}

/// The turn from each sample to the next.
std::vector<glm::vec3> turnsOf(const SampledMotion& motion, std::span<const Transform> keys) {
    std::vector<glm::vec3> turns;
    const auto seconds = [&](std::size_t i) { return motion.times[i + 1] - motion.times[i]; };
    for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
        turns.push_back(shortestTurn(keys[i].rotation, keys[i + 1].rotation));
        if (!motion.spins.empty()) {
            turns[i] = unwrapTurn(turns[i], motion.spins[i] * seconds(i));
            turns[i] = unwrapTurn(turns[i], (motion.spins[i] + motion.spins[i + 1]) * seconds(i) / 2.0f);
        }
    }
    if (!motion.spins.empty() || turns.empty()) {
        return turns;
    }
    // A spin that speeds up or slows down through half a turn a sample seems to reverse at once. It is followed both
    // ways from where it is slowest, since that is where the shortest turn is likeliest to be the true one.
    const std::size_t slowest =
        std::ranges::min_element(turns, {}, [](glm::vec3 turn) { return glm::length(turn); }) - turns.begin();
    for (std::size_t i = slowest + 1; i < turns.size(); ++i) {
        turns[i] = unwrapTurn(turns[i], turns[i - 1] * seconds(i) / seconds(i - 1));
    }
    const std::vector<glm::vec3> forwards = turns;
    for (std::size_t i = turns.size() - 1; i-- > 0;) {
        // A burst starts a spin at full speed, so only its slowing down tells how fast that was.
        const glm::vec3 backwards = unwrapTurn(turns[i], turns[i + 1] * seconds(i) / seconds(i + 1));
        turns[i] = glm::length(backwards) > glm::length(forwards[i]) ? backwards : forwards[i];
    }
    return turns;
}

bool isShearedMatrix(const glm::mat4& matrix) {
    const auto cosine = [&](int a, int b) { return std::abs(glm::dot(unitOr(matrix[a]), unitOr(matrix[b]))); };
    return std::max({cosine(0, 1), cosine(1, 2), cosine(2, 0)}) > 2e-6f;
}

/// The rotation that leaves `matrix` with no shear when it is applied first, by one-sided Jacobi rotations. They start
/// from `guess`, so that the result changes smoothly from sample to sample.
glm::dmat3 findStretchAxes(const glm::dmat3& matrix, glm::dmat3 guess) {
    for (int step = 0; step < 24; ++step) {
        const int a = step % 3;
        const int b = (a + 1) % 3;
        const glm::dvec3 u = matrix * guess[a];
        const glm::dvec3 v = matrix * guess[b];
        const double gap = glm::dot(u, u) - glm::dot(v, v);
        const double angle = std::atan2(2 * glm::dot(u, v) * (gap < 0 ? -1 : 1), std::abs(gap)) / 2;
        std::tie(guess[a], guess[b]) = std::pair(guess[a] * std::cos(angle) + guess[b] * std::sin(angle),
                                                 guess[b] * std::cos(angle) - guess[a] * std::sin(angle));
    }
    return guess;
}

int addMovingNode(Rig& rig, Clip& clip, Node node, const SampledMotion& motion, glm::vec3 pivot) {
    const auto index = static_cast<int>(rig.nodes.size());
    node.rest = decompose(glm::translate(motion.matrices[0], pivot));
    rig.nodes.push_back(std::move(node));
    clip.channels.append_range(channelsOf(motion, pivot, index));
    return index;
}

} // namespace

glm::vec3 findPivot(const SampledMotion& motion, glm::vec3 centre) {
    glm::dmat4 sum(0);
    for (std::size_t i = 2; i < motion.matrices.size(); ++i) {
        const auto at = [&](std::size_t sample) {
            return glm::translate(glm::dmat4(motion.matrices[sample]), glm::dvec3(centre));
        };
        const double ratio = (motion.times[i] - motion.times[i - 1]) / (motion.times[i - 1] - motion.times[i - 2]);
        const glm::dmat4 bend = at(i) - at(i - 1) - ratio * (at(i - 1) - at(i - 2));
        sum += glm::transpose(bend) * bend;
    }
    const double pull = 0.01 * (sum[0][0] + sum[1][1] + sum[2][2]) + 1e-3;
    const glm::vec3 offset = -glm::inverse(glm::dmat3(sum) + glm::dmat3(pull)) * glm::dvec3(sum[3]);
    return isFinite(offset) ? centre + offset : centre;
}

std::vector<Channel> channelsOf(const SampledMotion& motion, glm::vec3 pivot, int node) {
    std::vector<Transform> keys;
    for (const glm::mat4& matrix : motion.matrices) {
        Transform key = decompose(glm::translate(matrix, pivot));
        if (!keys.empty() && key.scale.x * key.scale.y * key.scale.z == 0) { // A flat matrix has no rotation to tell.
            key.rotation = keys.back().rotation;
        }
        keys.push_back(key);
    }
    const std::vector<glm::vec3> turns = turnsOf(motion, keys);
    std::vector<Channel> channels{{.target = node, .property = Property::Translation},
                                  {.target = node, .property = Property::Rotation, .width = 4},
                                  {.target = node, .property = Property::Scale}};
    for (std::size_t i = 0; i < keys.size(); ++i) {
        std::ranges::for_each(channels, [&](Channel& channel) { channel.addKey(motion.times[i], keys[i]); });
        // The number of parts is a power of two, so that objects of different speeds share their keys' times.
        const float angle = i < turns.size() ? glm::length(turns[i]) : 0;
        const auto parts = static_cast<int>(std::bit_ceil(1 + static_cast<unsigned>(angle / (0.97f * pi))));
        for (int part = 1; part < parts; ++part) {
            const float fraction = static_cast<float>(part) / static_cast<float>(parts);
            channels[1].addKey(glm::mix(motion.times[i], motion.times[i + 1], fraction),
                               {.rotation = glm::angleAxis(angle * fraction, turns[i] / angle) * keys[i].rotation});
        }
    }
    return channels;
}

int addSampledNodes(Rig& rig, Clip& clip, const Node& node, const SampledMotion& motion, glm::vec3 centre) {
    const glm::mat4& first = motion.matrices[0];
    if (std::ranges::all_of(motion.matrices, [&](const glm::mat4& matrix) { return matrix == first; })) {
        rig.nodes.push_back({node.name, node.parent, decompose(first), first});
        return static_cast<int>(rig.nodes.size()) - 1;
    }
    if (std::ranges::none_of(motion.matrices, isShearedMatrix)) {
        const glm::vec3 pivot = findPivot(motion, centre);
        const int moving = addMovingNode(rig, clip, {node.name + " pivot", node.parent}, motion, pivot);
        rig.nodes.push_back({node.name, moving, {.translation = -pivot}});
        return moving + 1;
    }
    // Any matrix is a rotation, followed by a scale, another rotation and a translation.
    SampledMotion outer{motion.times};
    SampledMotion inner{motion.times};
    glm::dmat3 axes(1);
    for (const glm::mat4& matrix : motion.matrices) {
        axes = findStretchAxes(glm::dmat3(matrix), axes);
        outer.matrices.emplace_back(glm::dmat4(matrix) * glm::dmat4(axes));
        inner.matrices.emplace_back(glm::transpose(axes));
    }
    const int stretched = addMovingNode(rig, clip, {node.name + " shear", node.parent}, outer, glm::vec3(0));
    return addMovingNode(rig, clip, {node.name, stretched}, inner, glm::vec3(0));
}

} // namespace rigkiln
