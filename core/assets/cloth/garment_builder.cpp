#include "core/assets/cloth/garment_builder.h"

#include "core/assets/cloth/fit.h"
#include "core/assets/cloth/pins.h"
#include "core/assets/cloth/proxy.h"
#include "core/base/maths.h"
#include "core/base/text.h"

#include <map>

namespace rigkiln {
namespace {

class GarmentBuilder {
public:
    /// `mesh` is the garment's, subdivided if it is to be, and `proxy` is made of that.
    GarmentBuilder(Cloth& cloth, const ClothSettings& settings, const Mesh& mesh, const Proxy& proxy)
        : cloth_(cloth), settings_(settings), mesh_(mesh), proxy_(proxy), size_(boundsOf(proxy.rest()).diagonal()),
          garment_{.parameters = static_cast<const ClothParameters&>(settings)},
          attachment_{.rest = proxy.rest(), .triangles = proxy.indices()} {}

    Result<> build(int mesh, const std::vector<bool>& isPinned, std::span<const PosedMesh> rest) {
        attachment_.mesh = mesh;
        addParticles(isPinned);
        keepExactSkin();
        std::ranges::for_each(settings_.stamps, [this](const BrushStamp& stamp) { paint(stamp); });
        addConstraints();
        RK_CHECK(mountColliders(rest));
        addContactBatches(garment_, proxy_.indices(), settings_.maxStretch);
        attachment_.slack = findSlack();
        addSurface();
        RK_CHECK(validate(garment_));
        cloth_.meshes.push_back(bind(mesh, rest[mesh]));
        for (const std::string& name : settings_.followers) {
            RK_TRY(follower, findName(namesOf(cloth_.rig->meshes), name, "mesh"));
            cloth_.meshes.push_back(bind(follower, rest[follower]));
        }
        cloth_.garments.push_back(std::move(garment_));
        cloth_.attachments.push_back(std::move(attachment_));
        return {};
    }

private:
    /// Takes each particle's eight heaviest influences, and only the joints that those use.
    void addParticles(const std::vector<bool>& isPinned) {
        std::map<std::uint32_t, std::uint32_t> kept;
        std::map<int, float> loads;
        const std::vector<glm::vec3> normals = smoothNormals(mesh_.positions, mesh_.indices);
        for (const auto& [vertex, rest] : std::views::zip(proxy_.sources(), proxy_.rest())) {
            std::vector<Influence> own(std::from_range, mesh_.influences.of(vertex));
            std::ranges::stable_sort(own, std::greater(), &Influence::weight);
            own.resize(std::min(own.size(), Particle::maxInfluences));
            float sum = std::numeric_limits<float>::min();
            std::ranges::for_each(own, [&](const Influence& influence) { sum += influence.weight; });
            Particle particle{.bind = mesh_.positions[vertex],
                              .normal = normals[vertex],
                              .inverseMass = isPinned[vertex] ? 0.0f : 1.0f,
                              .pullScale = settings_.pull > 0 ? 1.0f : 0.0f,
                              .maxDistance = settings_.maxDistance > 0 ? settings_.maxDistance : unlimited,
                              .backstop = {settings_.backstopDistance, settings_.backstopRadius},
                              .frontstop = {settings_.frontstopDistance, settings_.frontstopRadius},
                              .rest = rest};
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

    void keepExactSkin() {
        garment_.hasCorrections = !mesh_.morphTargets.empty() || mesh_.dualWeight > 0 || mesh_.isPointSkinned() ||
                                  std::cmp_greater(maxInfluences(mesh_), Particle::maxInfluences);
        if (garment_.hasCorrections) {
            keepVertices(attachment_.exactSkin.emplace(mesh_), proxy_.sources());
        }
    }

    void paint(const BrushStamp& stamp) {
        const float fullDistance = settings_.maxDistance > 0 ? settings_.maxDistance : size_;
        for (Particle& particle : garment_.particles) {
            const float cover =
                1 - glm::smoothstep(0.5f, 1.0f, glm::distance(particle.rest, stamp.centre) / stamp.radius);
            if (cover <= 0) {
                continue;
            }
            if (stamp.paint == Paint::Pull) {
                particle.pullScale = glm::mix(particle.pullScale, stamp.value, cover);
                garment_.parameters.pull = settings_.pull > 0 ? settings_.pull : paintedPull;
            } else if (stamp.paint == Paint::MaxDistance) {
                particle.maxDistance =
                    glm::mix(std::min(particle.maxDistance, 10 * fullDistance), stamp.value * fullDistance, cover);
            }
        }
    }

    /// Under its own weight, a sheet whose bends have the compliance c droops over a length of about
    /// (edge² / (g c))^(1/3). Softness takes that from the garment's size down to a fortieth of it.
    [[nodiscard]] float bendCompliance() const {
        const float edge = meanEdgeLength(proxy_.rest(), proxy_.indices()) / size_;
        const float gravity = std::max(glm::length(settings_.gravity), 1.0f);
        return settings_.bendCompliance + 3 * std::expm1(10 * settings_.softness) * edge * edge / (gravity * size_);
    }

    void addConstraints() {
        const std::vector<Constraint> edges = edgeConstraints(proxy_.rest(), proxy_.indices());
        findAnchors(garment_.particles, edges);
        addColoured(garment_, ConstraintKind::Distance, edges, settings_.stretchCompliance);
        const ConstraintKind bend = settings_.keepFolds ? ConstraintKind::Fold : ConstraintKind::Bend;
        std::vector<Constraint> bends = bendConstraints(proxy_.rest(), proxy_.indices(), bend);
        for (std::size_t i = 0; i < bends.size() && settings_.softness > 0; ++i) {
            // A sheet that is exactly flat could never buckle, so each bend is given up to a tenth of a degree.
            bends[i].rest += 0.002f * std::sin(static_cast<float>(i));
        }
        addColoured(garment_, bend, bends, bendCompliance());
        if (settings_.tethers) {
            addColoured(garment_, ConstraintKind::Tether, tetherConstraints(garment_.particles));
        }
    }

    /// A pendulum reaches twice its length from where it hung, and a spring that is let go twice its sag.
    [[nodiscard]] float findSlack() const {
        const float force =
            glm::length(settings_.gravity) - settings_.drag * glm::length(settings_.wind) * (1 + 2 * settings_.gust);
        float furthest = 0;
        for (const Particle& particle : garment_.particles) {
            const float pull = garment_.parameters.pull * particle.pullScale;
            const float limit = particle.maxDistance < unlimited
                                    ? particle.maxDistance * settings_.maxDistanceScale + size_ / 2
                                    : unlimited;
            furthest = std::max(furthest, std::min({2 * particle.anchorDistance,
                                                    pull > 1 ? 2 * force / pull + size_ : unlimited, limit}));
        }
        return furthest;
    }

    Result<> mountColliders(std::span<const PosedMesh> rest) {
        const Rig& rig = *cloth_.rig;
        attachment_.colliders =
            settings_.colliders ? *settings_.colliders : fitColliders(rig, rest, cloth_.body, garment_);
        const std::vector<glm::mat4> world = worldMatrices(rig, restPose, 0);
        const std::vector<std::string> labels = rig.nodeLabels();
        for (const Collider& collider : attachment_.colliders) {
            RK_TRY(node, collider.joint.empty() ? -1 : findName(labels, collider.joint, "joint"));
            if (!isFinite(attachment_.mounts.emplace_back(node, node < 0 ? glm::mat4(1) : glm::inverse(world[node]))
                              .inverseBind)) {
                return fail("joint \"{}\" has a scale of zero at rest, so it cannot carry a collider", collider.joint);
            }
            constexpr int boxWithEdges = 13;
            garment_.colliderCount += collider.shape == ColliderShape::Box ? boxWithEdges : 1;
        }
        return {};
    }

    /// Adds pinned copies of the earlier garments that are within reach, and the tree of all triangles.
    void addSurface() {
        const Box own = boundsOf(proxy_.rest());
        std::vector<std::uint32_t> indices = proxy_.indices();
        std::int32_t first = 0;
        for (const auto& [under, attachment] : std::views::zip(cloth_.garments, cloth_.attachments)) {
            const Box other = boundsOf(attachment.rest);
            if (settings_.hitsGarments && glm::distance(own.centre(), other.centre()) < size_ + other.diagonal()) {
                for (const std::uint32_t corner : attachment.triangles) {
                    indices.push_back(corner + static_cast<std::uint32_t>(garment_.particles.size()));
                }
                for (std::int32_t original = first; const Particle& particle : under.ownParticles()) {
                    garment_.particles.push_back({.inverseMass = 0, .rest = particle.rest, .original = original++});
                    attachment_.rest.push_back(particle.rest);
                }
            }
            first += static_cast<std::int32_t>(under.particles.size());
        }
        if (settings_.hitsItself || garment_.liesOverAnother()) {
            garment_.surface = makeSurface(attachment_.rest, indices, settings_.thickness);
            garment_.surface.collidesWithItself = settings_.hitsItself;
        }
    }

    [[nodiscard]] ClothMesh bind(int mesh, const PosedMesh& rest) const {
        ClothMesh bound{mesh, proxy_.bind(rest, mesh == attachment_.mesh)};
        const auto firstParticle = static_cast<std::uint32_t>(cloth_.particleCount());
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

    Cloth& cloth_;
    const ClothSettings& settings_;
    const Mesh& mesh_;
    const Proxy& proxy_;
    float size_; ///< The garment's diagonal at rest.
    Garment garment_;
    Attachment attachment_;
};

} // namespace

Result<> addGarment(Cloth& cloth, const ClothSettings& settings, std::span<const PosedMesh> rest) {
    const Rig& rig = *cloth.rig;
    RK_TRY(index, findName(namesOf(rig.meshes), settings.mesh, "mesh"));
    const Mesh mesh = settings.subdivides ? subdividedUpTo(rig.meshes[index], settings.particles) : rig.meshes[index];
    const std::vector<glm::vec3> positions = deformMesh(mesh, evaluatePose(rig)[index]).positions;
    RK_TRY(pinned, pinMesh(rig, mesh, positions, settings));
    const Proxy proxy(positions, pinned.indices, settings.particles, pinned.isPinned);
    if (proxy.rest().empty()) {
        return fail("mesh \"{}\" has no triangle with an area, so it cannot be cloth", mesh.name);
    }
    return GarmentBuilder(cloth, settings, mesh, proxy).build(index, pinned.isPinned, rest);
}

} // namespace rigkiln
