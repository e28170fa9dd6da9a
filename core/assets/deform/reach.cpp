#include "core/assets/deform/reach.h"

#include "core/base/maths.h"

#include <set>

namespace rigkiln {
namespace {

/// A unit sphere's image reaches along each axis as far as that row of the matrix is long, shear or not.
glm::vec3 rowLengths(const glm::mat3& matrix) {
    const glm::mat3 rows = glm::transpose(matrix);
    return {glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])};
}

} // namespace

MeshReach::MeshReach(const Mesh& mesh)
    : joints_(mesh.joints.size()), morphs_(mesh.morphTargets.size()), points_(mesh.isPointSkinned()) {
    measureSpheres(mesh);
    measureBlends(mesh);
    for (const MorphDelta& delta : mesh.morphDeltas.items) {
        morphs_[delta.target] = std::max(morphs_[delta.target], glm::length(delta.position));
    }
}

void MeshReach::measureSpheres(const Mesh& mesh) {
    const auto forEachPoint = [&](auto visit) {
        for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
            for (std::uint32_t i = mesh.influences.first[vertex]; i < mesh.influences.first[vertex + 1]; ++i) {
                if (const Influence influence = mesh.influences.items[i]; influence.weight != 0) {
                    visit(influence.joint, points_ ? mesh.points[i] : mesh.positions[vertex]);
                }
            }
        }
    };
    // Points lie around their joint's origin; other vertices lie wherever the mesh was modelled.
    std::vector<Box> boxes(joints_.size());
    if (!points_) {
        forEachPoint([&](std::uint32_t joint, glm::vec3 point) { boxes[joint].add(point); });
    }
    forEachPoint([&](std::uint32_t joint, glm::vec3 point) {
        const glm::vec3 centre = boxes[joint].centre();
        joints_[joint] = {centre, std::max(joints_[joint].radius, glm::distance(centre, point))};
    });
}

void MeshReach::measureBlends(const Mesh& mesh) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
        const std::span<const Influence> influences = mesh.influences.of(vertex);
        float sum = 0;
        for (const Influence& influence : influences) {
            sum += influence.weight;
            if (mesh.dualWeight > 0) {
                pairs.emplace(influences[0].joint, influence.joint);
            }
        }
        weightSums_ =
            vertex == 0 ? glm::vec2(sum) : glm::vec2(std::min(weightSums_.x, sum), std::max(weightSums_.y, sum));
        minFirstWeight_ = std::min(minFirstWeight_, influences[0].weight);
        furthestVertex_ = std::max(furthestVertex_, glm::length(mesh.positions[vertex]));
    }
    pairs_.assign(pairs.begin(), pairs.end());
}

Box MeshReach::bounds(const MeshPose& pose) const {
    if (pose.cached) {
        return boundsOf(pose.cached->positions).transformed(pose.cacheToWorld);
    }
    float morphed = 0;
    for (std::size_t i = 0; i < morphs_.size(); ++i) {
        morphed += std::abs(pose.morphWeights[i]) * morphs_[i];
    }
    Box box;
    for (std::size_t i = 0; i < joints_.size(); ++i) {
        if (joints_[i].radius >= 0) {
            const glm::mat4& forMorphs = pose.joints[pose.joints.size() - joints_.size() + i];
            const glm::vec3 reach = rowLengths(pose.joints[i]) * joints_[i].radius + rowLengths(forMorphs) * morphed;
            const glm::vec3 centre = transformPoint(pose.joints[i], joints_[i].centre);
            box.add(Box{centre - reach, centre + reach});
        }
    }
    if (box.empty()) {
        return {glm::vec3(0), glm::vec3(0)};
    }
    box = {glm::min(weightSums_.x * box.min, weightSums_.y * box.min),
           glm::max(weightSums_.x * box.max, weightSums_.y * box.max)};
    return pose.duals.empty() ? box : widenForDuals(box, pose, morphed);
}

// A blend of dual quaternions puts a vertex at (Σ w x q) / (Σ w q), x being where each joint alone would put it.
// So it lies within the x's sphere, grown by 1 / |Σ w q|.
Box MeshReach::widenForDuals(const Box& linear, const MeshPose& pose, float morphed) const {
    float minAlignment = 1;
    float stretchGap = 0;
    for (const auto& [first, other] : pairs_) {
        minAlignment =
            std::min(minAlignment, std::abs(glm::dot(pose.duals[first].rotation, pose.duals[other].rotation)));
        const glm::mat4x3 gap = pose.duals[first].stretch - pose.duals[other].stretch;
        stretchGap = std::max(stretchGap, glm::length(rowLengths(glm::mat3(gap))) * (furthestVertex_ + morphed) +
                                              glm::length(gap[3]));
    }
    const float radius = linear.diagonal() / 2 + 2 * stretchGap;
    const float grown = radius / glm::mix(minAlignment, 1.0f, minFirstWeight_);
    return {linear.centre() - grown, linear.centre() + grown};
}

} // namespace rigkiln
