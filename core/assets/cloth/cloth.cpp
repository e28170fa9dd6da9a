#include "core/assets/cloth/cloth.h"

#include "core/assets/cloth/solver/cpu_solver.h"
#include "core/assets/deform/travel.h"
#include "core/assets/rig/frame_times.h"
#include "core/base/maths.h"

namespace rigkiln {
namespace {

/// The wind at `time`. It is made of waves whose periods share no multiple, so that gusts do not seem to repeat.
glm::vec3 windAt(glm::vec3 steady, float gust, double time, double period) {
    const auto wave = [&](glm::dvec3 rates) { // The rates are in radians a second.
        const double once = period > 0 ? 2 * std::numbers::pi / period : 0;
        return glm::sin(time * (period > 0 ? glm::round(rates / once) * once : rates));
    };
    const glm::dvec3 waves = 0.6 * wave({1.7, 4.3, 5.9}) + 0.4 * wave({7.1, 9.7, 13.3});
    return steady + glm::vec3(waves) * glm::vec3(1, 0.4f, 1) * (gust * glm::length(steady));
}

/// A body that lies down sinks into the floor a little, which would leave the cloth under it no room. This flattens a
/// capsule's end from below, until it rests at `level`.
void restOn(float level, glm::vec3& centre, float& radius) {
    const float sunk = std::max(level - (centre.y - radius), 0.0f);
    const float shrunk = std::min(sunk, radius) / 2;
    radius -= shrunk;
    centre.y += sunk - shrunk;
}

/// The attachment's colliders in their order, and then the edges of its boxes, which the cloth's own edges and
/// triangles collide with.
std::vector<PosedCollider> poseColliders(const Attachment& attachment, std::span<const glm::mat4> nodes,
                                         glm::vec3 origin, float lowest) {
    std::vector<PosedCollider> posed;
    for (const auto& [collider, mount] : std::views::zip(attachment.colliders, attachment.mounts)) {
        PosedCollider& own = posed.emplace_back(collider.atRest());
        glm::mat4 moved = mount.node < 0 ? glm::mat4(1) : nodes[mount.node] * mount.inverseBind;
        moved[3] -= glm::vec4(origin, 0);
        own.from = transformPoint(moved, own.from);
        own.to = transformPoint(moved, own.to);
        own.rotation = decompose(moved).rotation * own.rotation;
        if (own.shape == ColliderShape::Capsule && mount.node >= 0) {
            restOn(lowest, own.from, own.fromRadius);
            restOn(lowest, own.to, own.toRadius);
        }
    }
    for (std::size_t i = 0; i < attachment.colliders.size(); ++i) {
        if (posed[i].shape == ColliderShape::Box) {
            posed.append_range(posed[i].edges());
        }
    }
    return posed;
}

} // namespace

ClipConditions Cloth::conditionsOf(int clip) const {
    return clip == restPose || settings.clips.empty() ? ClipConditions()
                                                      : settings.conditionsOf(clipLabels(rig->clips)[clip]);
}

ClothEnvironment Cloth::environmentOf(int clip, float from, float to, bool loops) const {
    const ClipConditions conditions = conditionsOf(clip);
    ClothEnvironment environment{conditions.wind, conditions.travel.value_or(glm::vec3(0))};
    if (!conditions.travel && loops && settings.findsTravel) {
        environment.travel = findTravel(*rig, body, clip, from, to);
    }
    const auto count = static_cast<int>(std::min<std::int64_t>(frameCountFor(to - from, 10), 200));
    for (int frame = 0; frame < count && environment.hasFloor; ++frame) {
        const float time = from + frameTime(frame, count, to - from);
        const std::vector<ClothPose> all = poses({clip, time, worldMatrices(*rig, clip, time)}, environment, 0);
        for (const auto& [garment, attachment, pose] : std::views::zip(garments, attachments, all)) {
            const float deepest = pose.floor - 0.2f * boundsOf(attachment.rest).diagonal();
            for (std::size_t i = 0; i < garment.ownParticles().size(); ++i) {
                environment.hasFloor &= garment.particles[i].inverseMass > 0 || targetOf(garment, i, pose).y > deepest;
            }
        }
    }
    return environment;
}

std::vector<ClothPose> Cloth::poses(const RigInstant& instant, const ClothEnvironment& environment, double time) const {
    const auto fromOrigin = [this](glm::mat4 matrix) {
        matrix[3] -= glm::vec4(origin, 0);
        return matrix;
    };
    const Pose skin = std::ranges::any_of(garments, &Garment::hasCorrections)
                          ? evaluatePose(*rig, instant.clip, samplerAt(instant.clipTime), instant.nodes)
                          : Pose();
    std::vector<ClothPose> all;
    for (const auto& [garment, attachment] : std::views::zip(garments, attachments)) {
        const ClothParameters& p = garment.parameters;
        ClothPose& pose = all.emplace_back();
        pose.model = fromOrigin(instant.nodes[attachment.modelNode]);
        pose.wind =
            windAt(environment.wind.value_or(p.wind) - environment.travel, p.gust, time, environment.gustPeriod);
        pose.floor = environment.hasFloor ? attachment.floor - origin.y : -unlimited;
        pose.floorVelocity = -environment.travel;
        // The room under a collider is for two layers of cloth.
        pose.colliders =
            poseColliders(attachment, instant.nodes, origin, pose.floor + 2 * (p.clearance() + garment.surface.gap));
        pose.joints.clear();
        for (const Joint& joint : attachment.joints) {
            pose.joints.push_back(fromOrigin(instant.nodes[joint.node]) * joint.inverseBind);
        }
        if (attachment.exactSkin) {
            pose.corrections.resize(garment.particles.size());
            for (int i = 0; i < attachment.exactSkin->vertexCount(); ++i) {
                const glm::vec3 exact = deformVertex(*attachment.exactSkin, skin[attachment.mesh], i).position;
                pose.corrections[i] = exact - origin - targetOf(garment, i, pose);
            }
        }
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
