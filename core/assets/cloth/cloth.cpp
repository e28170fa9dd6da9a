#include "core/assets/cloth/cloth.h"

#include "core/base/maths.h"

namespace rigkiln {
namespace {

/// The wind at `time`. It is made of waves whose periods share no multiple, so that gusts do not seem to repeat.
glm::vec3 windAt(const ClothParameters& parameters, double time, double period) {
    const auto wave = [&](glm::dvec3 rates) { // The rates are in radians a second.
        const double once = period > 0 ? 2 * std::numbers::pi / period : 0;
        return glm::sin(time * (period > 0 ? glm::round(rates / once) * once : rates));
    };
    const glm::dvec3 waves = 0.6 * wave({1.7, 4.3, 5.9}) + 0.4 * wave({7.1, 9.7, 13.3});
    return parameters.wind +
           glm::vec3(waves) * glm::vec3(1, 0.4f, 1) * (parameters.gust * glm::length(parameters.wind));
}

} // namespace

std::vector<ClothPose> Cloth::poses(int clip, float clipTime, double time, double windPeriod) const {
    std::vector<glm::mat4> world = worldMatrices(*rig, clip, clipTime);
    for (glm::mat4& matrix : world) {
        matrix[3] -= glm::vec4(origin, 0);
    }
    std::vector<ClothPose> all;
    for (const Attachment& attachment : attachments) {
        ClothPose pose{.joints = {},
                       .model = world[attachment.modelNode],
                       .wind = windAt(garments[all.size()].parameters, time, windPeriod)};
        for (const Joint& joint : attachment.joints) {
            pose.joints.push_back(world[joint.node] * joint.inverseBind);
        }
        for (const Collider& collider : attachment.colliders) {
            const Joint& mount = attachment.mounts[pose.colliders.size()];
            const glm::mat4 moved = world[mount.node] * mount.inverseBind;
            pose.colliders.push_back({transformPoint(moved, collider.from), collider.fromRadius,
                                      transformPoint(moved, collider.to), collider.toRadius});
        }
        all.push_back(std::move(pose));
    }
    return all;
}

float Cloth::slackBy(double time) const {
    float maximum = 0;
    for (std::size_t i = 0; i < garments.size(); ++i) {
        const ClothParameters& p = garments[i].parameters;
        const auto seconds = static_cast<float>(time) + static_cast<float>(p.settleSteps + 2) * settings.step;
        const float fallen = seconds * (glm::length(p.gravity) * seconds / 2 + glm::length(p.wind) * (1 + 2 * p.gust));
        maximum =
            std::max(maximum, attachments[i].slack < unlimited ? attachments[i].slack
                                                               : fallen + 4 * boundsOf(attachments[i].rest).diagonal());
    }
    return maximum;
}

void Cloth::applyCloth(std::span<const glm::vec3> particles, std::span<PosedMesh> posed) const {
    for (const ClothMesh& mesh : meshes) {
        followParticles(mesh.bindings, particles, origin, posed[mesh.mesh]);
    }
}

std::size_t Cloth::particleCount() const {
    return std::ranges::fold_left(garments, std::size_t{0}, [](std::size_t sum, const Garment& garment) {
        return sum + garment.particles.size();
    });
}

bool Cloth::moves(std::size_t mesh) const {
    return std::ranges::contains(meshes, static_cast<int>(mesh), &ClothMesh::mesh);
}

} // namespace rigkiln
