#include "core/assets/cloth/cloth.h"
#include "core/assets/cloth/fit.h"
#include "core/assets/cloth/proxy.h"
#include "core/base/maths.h"
#include "core/base/text.h"

#include <map>

namespace rigkiln {
namespace {

/// The vertices that the settings' rule pins. `rest` is the mesh in the world.
Result<std::vector<bool>> pinnedVertices(const Rig& rig, const Mesh& mesh, std::span<const glm::vec3> rest,
                                         const ClothSettings& settings) {
    if (settings.pins == PinRule::Colour && mesh.colours.empty()) {
        return fail("mesh \"{}\" has no vertex colours to pin it by", mesh.name);
    }
    RK_TRY(node, settings.pins == PinRule::Joint ? findName(rig.nodeLabels(), settings.pinJoint, "joint") : -1);
    Box box; // This bounds the triangles: a loose vertex is no part of the cloth.
    std::ranges::for_each(mesh.indices, [&](std::uint32_t vertex) { box.add(rest[vertex]); });
    const glm::vec3 band = settings.pinFraction * box.size() + 1e-5f * box.diagonal();
    std::vector<bool> pinned(rest.size());
    for (std::size_t vertex = 0; vertex < rest.size(); ++vertex) {
        const glm::bvec3 low = glm::lessThanEqual(rest[vertex], box.min + band);
        const glm::bvec3 high = glm::greaterThanEqual(rest[vertex], box.max - band);
        float weight = settings.pins == PinRule::Colour ? mesh.colours[vertex].r : 0;
        for (const Influence& influence : mesh.influences.of(vertex)) {
            weight += mesh.joints[influence.joint].node == node ? influence.weight : 0;
        }
        const bool heavy = weight > 0 && weight >= settings.pinFraction;
        pinned[vertex] =
            std::array{false, high.y, low.x, high.x, low.z, high.z, heavy, heavy}[static_cast<int>(settings.pins)];
    }
    return pinned;
}

/// Builds one garment of a cloth.
class Tailor {
public:
    Tailor(const Rig& rig, std::span<const PosedMesh> rest, const ClothSettings& settings, int mesh,
           const std::vector<bool>& pinned)
        : rig_(rig), rest_(rest), settings_(settings), index_(mesh), mesh_(rig.meshes[mesh]), pinned_(pinned),
          proxy_(rest[mesh].positions, mesh_.indices, settings.particles, pinned), box_(boundsOf(proxy_.rest())) {}

    /// `body` lists the meshes that colliders may be fitted to.
    Result<> addTo(Cloth& cloth, std::span<const int> body) {
        if (proxy_.rest().empty()) {
            return fail("mesh \"{}\" has no triangle with an area, so it cannot be cloth", mesh_.name);
        }
        garment_.parameters = static_cast<const ClothParameters&>(settings_);
        attachment_ = {.rest = proxy_.rest(), .triangles = proxy_.indices()};
        addParticles();
        std::ranges::for_each(settings_.stamps, [this](const BrushStamp& stamp) { paint(stamp); });
        addConstraints();
        RK_CHECK(mountColliders(body));
        RK_CHECK(validate(garment_));
        std::uint32_t first = 0;
        for (const Garment& earlier : cloth.garments) {
            first += static_cast<std::uint32_t>(earlier.particles.size());
        }
        cloth.meshes.push_back(bind(index_, first));
        for (const std::string& follower : settings_.followers) {
            RK_TRY(mesh, findName(namesOf(rig_.meshes), follower, "mesh"));
            cloth.meshes.push_back(bind(mesh, first));
        }
        cloth.garments.push_back(std::move(garment_));
        cloth.attachments.push_back(std::move(attachment_));
        return {};
    }

private:
    /// Takes each particle's eight heaviest influences, and only the joints that those use.
    void addParticles() {
        std::map<std::uint32_t, std::uint32_t> kept;
        std::map<int, float> loads;
        const std::vector<glm::vec3> normals = smoothNormals(mesh_.positions, mesh_.indices);
        for (const std::uint32_t vertex : proxy_.sources()) {
            std::vector<Influence> own(mesh_.influences.of(vertex).begin(), mesh_.influences.of(vertex).end());
            std::ranges::stable_sort(own, std::greater(), &Influence::weight);
            own.resize(std::min(own.size(), Particle::maxInfluences));
            float sum = std::numeric_limits<float>::min();
            std::ranges::for_each(own, [&](const Influence& influence) { sum += influence.weight; });
            Particle particle{.bind = mesh_.positions[vertex],
                              .normal = normals[vertex],
                              .inverseMass = pinned_[vertex] ? 0.0f : 1.0f,
                              .maxDistance = settings_.maxDistance > 0 ? settings_.maxDistance : unlimited,
                              .backstop = {settings_.backstopDistance, settings_.backstopRadius},
                              .frontstop = {settings_.frontstopDistance, settings_.frontstopRadius}};
            for (std::size_t i = 0; i < own.size(); ++i) {
                const auto [entry, isNew] = kept.try_emplace(own[i].joint, kept.size());
                if (isNew) {
                    attachment_.joints.push_back(mesh_.joints[own[i].joint]);
                }
                particle.influences[i] = {entry->second, own[i].weight / sum};
                loads[mesh_.joints[own[i].joint].node] += own[i].weight;
            }
            garment_.particles.push_back(particle);
        }
        garment_.jointCount = static_cast<int>(kept.size());
        attachment_.modelNode =
            std::ranges::max_element(loads, {}, [](const auto& load) { return load.second; })->first;
    }

    void paint(const BrushStamp& stamp) {
        const float fullDistance = settings_.maxDistance > 0 ? settings_.maxDistance : box_.diagonal();
        for (std::size_t i = 0; i < garment_.particles.size(); ++i) {
            Particle& particle = garment_.particles[i];
            const float cover =
                1 - glm::smoothstep(0.5f, 1.0f, glm::distance(proxy_.rest()[i], stamp.centre) / stamp.radius);
            if (cover <= 0) {
                continue;
            }
            if (stamp.paint == Paint::Pin) {
                particle.inverseMass = stamp.value >= 0.5f ? 0 : 1;
            } else if (stamp.paint == Paint::Pull) {
                particle.pullScale = glm::mix(particle.pullScale, stamp.value, cover);
            } else {
                particle.maxDistance =
                    glm::mix(std::min(particle.maxDistance, 10 * fullDistance), stamp.value * fullDistance, cover);
            }
        }
    }

    void addConstraints() {
        const std::vector<Constraint> edges =
            edgeConstraints(proxy_.rest(), proxy_.indices(), settings_.stretchCompliance);
        const std::vector<Constraint> tethers = tetherConstraints(proxy_.rest(), garment_.particles, edges);
        addColoured(garment_, ConstraintKind::Distance, edges);
        const ConstraintKind bend = settings_.keepFolds ? ConstraintKind::Fold : ConstraintKind::Bend;
        addColoured(garment_, bend, bendConstraints(proxy_.rest(), proxy_.indices(), settings_.bendCompliance, bend));
        addColoured(garment_, ConstraintKind::Tether, settings_.tethers ? tethers : std::vector<Constraint>());

        // A pendulum reaches twice its length from where it hung, and a spring that is let go twice its sag.
        float& slack = attachment_.slack = unlimited;
        if (!tethers.empty() && settings_.tethers) {
            slack = 2 * std::ranges::max(tethers, {}, &Constraint::rest).rest;
        } else if (const float pull =
                       settings_.pull * std::ranges::min(garment_.particles, {}, &Particle::pullScale).pullScale;
                   pull > 1) {
            slack = 2 *
                        (glm::length(settings_.gravity) -
                         settings_.drag * glm::length(settings_.wind) * (1 + 2 * settings_.gust)) /
                        pull +
                    box_.diagonal();
        }
        if (const float limit = std::ranges::max(garment_.particles, {}, &Particle::maxDistance).maxDistance;
            limit < unlimited) {
            slack = std::min(slack, limit * settings_.maxDistanceScale + box_.diagonal() / 2);
        }
    }

    Result<> mountColliders(std::span<const int> body) {
        std::vector<glm::vec3> free;
        for (std::size_t i = 0; i < garment_.particles.size(); ++i) {
            if (garment_.particles[i].inverseMass > 0) {
                free.push_back(proxy_.rest()[i]);
            }
        }
        attachment_.colliders = settings_.colliders
                                    ? *settings_.colliders
                                    : fitColliders(rig_, rest_, body, free, settings_.thickness + settings_.margin);
        const std::vector<glm::mat4> world = worldMatrices(rig_, restPose, 0);
        const std::vector<std::string> labels = rig_.nodeLabels();
        for (const Collider& collider : attachment_.colliders) {
            RK_TRY(node, findName(labels, collider.joint, "joint"));
            if (!isFinite(attachment_.mounts.emplace_back(node, glm::inverse(world[node])).inverseBind)) {
                return fail("joint \"{}\" has a scale of zero at rest, so it cannot carry a collider", collider.joint);
            }
        }
        garment_.colliderCount = static_cast<int>(attachment_.colliders.size());
        return {};
    }

    [[nodiscard]] ClothMesh bind(int mesh, std::uint32_t firstParticle) const {
        ClothMesh bound{mesh, proxy_.bind(rest_[mesh], mesh == index_)};
        for (VertexBinding& binding : bound.bindings) {
            // Among pins a vertex keeps its own skin and morphs, and it lets go of them as it leaves the pins.
            const auto freeAt = [&](int corner) {
                return garment_.particles[binding.particles[corner]].inverseMass > 0 ? 1.0f : 0.0f;
            };
            const glm::vec3 weights(1 - binding.barycentric.x - binding.barycentric.y, binding.barycentric);
            binding.follow =
                std::min(3 * glm::dot(glm::max(weights, 0.0f), glm::vec3(freeAt(0), freeAt(1), freeAt(2))), 1.0f);
            binding.particles += firstParticle;
        }
        return bound;
    }

    const Rig& rig_;
    std::span<const PosedMesh> rest_;
    const ClothSettings& settings_;
    int index_;
    const Mesh& mesh_;
    const std::vector<bool>& pinned_; ///< Whether the pin rule pins each vertex.
    Proxy proxy_;
    Box box_;
    Garment garment_;
    Attachment attachment_;
};

/// The meshes that are not cloth: the skinned ones if there are any, since rigid ones are then mostly props.
std::vector<int> bodyOf(const Rig& rig, const ClothScene& settings) {
    std::array<std::vector<int>, 2> skinnedAndRigid;
    for (int i = 0; i < std::ssize(rig.meshes); ++i) {
        if (!settings.moves(rig.meshes[i].name)) {
            skinnedAndRigid[rig.meshes[i].rigid ? 1 : 0].push_back(i);
        }
    }
    return skinnedAndRigid[skinnedAndRigid[0].empty() ? 1 : 0];
}

} // namespace

Result<std::shared_ptr<const Cloth>> setUpCloth(std::shared_ptr<const Rig> rig, const ClothScene& settings) {
    RK_CHECK(validate(settings));
    if (settings.garments.empty()) {
        return nullptr;
    }
    if (rig->hasCaches()) {
        return fail("\"{}\" is a cache, which is simulated already and cannot be given cloth", rig->name);
    }
    const std::vector<PosedMesh> rest = deformRig(*rig, evaluatePose(*rig));
    auto cloth = std::make_shared<Cloth>(Cloth{.rig = std::move(rig), .settings = settings});
    const std::vector<int> body = bodyOf(*cloth->rig, settings);
    for (const ClothSettings& garment : settings.garments) {
        RK_TRY(mesh, findName(namesOf(cloth->rig->meshes), garment.mesh, "mesh"));
        RK_TRY(pinned, pinnedVertices(*cloth->rig, cloth->rig->meshes[mesh], rest[mesh].positions, garment));
        RK_CHECK(Tailor(*cloth->rig, rest, garment, mesh, pinned).addTo(*cloth, body));
    }
    cloth->origin = boundsOf(cloth->attachments[0].rest).centre();
    return cloth;
}

} // namespace rigkiln
