#include "core/baking/sources/cloth_source.h"

#include "core/assets/cloth/cloth_clip.h"
#include "core/baking/sources/clip_sampler.h"
#include "core/baking/sources/seam.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <mutex>

namespace rigkiln {
namespace {

/// The whole of a clip, as a bake with no settings of its own would take it.
ClipSection wholeSection(const Cloth& cloth, const AnimationSource& skin, const std::string& label) {
    const int clip = findName(skin.clipLabels(), label, "clip").value();
    ClipSection section{clip, {0, durationWithCloth(cloth, clip)}};
    section.root = skin.findRoot(section, leastTravel * skin.restBounds().diagonal());
    section.loops = !cloth.conditionsOf(clip).playsOnce() && measureSeam(skin, section, label).loops;
    return section;
}

/// Whether a garment has a floor, a plane or a box to land on.
bool hasSupport(const Attachment& attachment) {
    return attachment.floor > -unlimited || std::ranges::any_of(attachment.colliders, [](const Collider& collider) {
               return collider.shape != ColliderShape::Capsule;
           });
}

/// The furthest from 1 that a section scales what a garment hangs on, at its ends and its middle.
float scaleIn(const Cloth& cloth, const ClipSection& section) {
    const std::vector<glm::mat4> rest = worldMatrices(*cloth.rig, restPose, 0);
    float furthest = 1;
    for (const float fraction : {0.0f, 0.5f, 1.0f}) {
        const std::vector<glm::mat4> posed =
            worldMatrices(*cloth.rig, section.clip, section.start() + fraction * section.duration());
        for (const Attachment& own : cloth.attachments) {
            const float scale =
                std::cbrt(std::abs(glm::determinant(posed[own.modelNode]) / glm::determinant(rest[own.modelNode])));
            furthest = std::abs(scale - 1) > std::abs(furthest - 1) ? scale : furthest;
        }
    }
    return furthest;
}
/// Adds a finding for the worst moment of a clip's cloth, by a measure that has a limit.
void noteWorst(const ClothClip& clip, const auto& measure, float limit, FindingCode code, const auto& describe,
               std::vector<Finding>& findings) {
    const auto worst = std::ranges::max_element(clip.strains, {}, measure);
    if (std::invoke(measure, *worst) > limit) {
        const float time = clip.start + frameTime(static_cast<int>(worst - clip.strains.begin()),
                                                  static_cast<int>(clip.strains.size()), clip.duration);
        findings.push_back({code, describe(*worst, time), {.clip = clip.clip, .time = time}});
    }
}

/// Returns bindings that turn the directions of `rest` in place of the vertices' normals.
std::vector<VertexBinding> withDirections(const Cloth& cloth, std::vector<VertexBinding> bindings,
                                          std::span<const RestVertex> rest) {
    std::vector<glm::vec3> particles;
    for (const Attachment& attachment : cloth.attachments) {
        particles.insert(particles.end(), attachment.rest.begin(), attachment.rest.end());
    }
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        bindings[i].normal = {rest[i].normal * triangleFrame(particles, bindings[i].particles), 0};
    }
    return bindings;
}

class ClothSource final : public RigSource {
public:
    ClothSource(const Rig& skinned, std::span<const int> meshes, bool tangents, std::shared_ptr<const Cloth> cloth)
        : RigSource(skinned, meshes, tangents), cloth_(std::move(cloth)), skin_(skinned, meshes, false) {}

    [[nodiscard]] Result<float> duration(int clip) const override {
        if (durationWithCloth(*cloth_, clip) > ClothScene::longestTime / 2) {
            return fail("clip \"{}\" is too long to bake with cloth; the limit is {} seconds", clipLabels()[clip],
                        ClothScene::longestTime / 2);
        }
        return durationWithCloth(*cloth_, clip);
    }

    [[nodiscard]] Result<Skeleton> skeleton() const override {
        RK_TRY(skeleton, RigSource::skeleton());
        skeleton.isSimulated = std::ranges::any_of(parts(), [&](const Part& part) { return cloth_->moves(part.mesh); });
        return std::move(skeleton);
    }

    /// A particle's path bends at each of its samples.
    [[nodiscard]] std::vector<float> keyTimes(const ClipSection& section) const override {
        std::vector<float> times = RigSource::keyTimes(section);
        const auto count = static_cast<int>(frameCountFor(section.duration(), ClothClip::sampleRate));
        for (int sample = 1; sample + 1 < count; ++sample) {
            times.push_back(frameTime(sample, count, section.duration()));
        }
        std::ranges::sort(times);
        times.erase(std::ranges::unique(times).begin(), times.end());
        return times;
    }

    [[nodiscard]] Snapshot snapshot(const Instant& instant, std::span<const int> vertices) const override {
        Snapshot taken = RigSource::snapshot(instant, vertices);
        if (vertices.empty()) {
            return taken;
        }
        forEachGarment(instant, taken.pose, [&](const Part& part, const PosedMesh& posed, bool isTangents) {
            for (const auto& [vertex, values] : std::views::zip(vertices, taken.vertices)) {
                if (const std::size_t own = vertex - part.firstVertex; own < part.rest.size()) {
                    values[0] = posed.positions[own];
                    values[isTangents ? 2 : 1] = posed.normals[own];
                }
            }
        });
        return taken;
    }

    [[nodiscard]] const AnimationSource& unsimulated() const override { return skin_; }
    [[nodiscard]] bool mayLoop(int clip) const override { return !cloth_->conditionsOf(clip).playsOnce(); }
    [[nodiscard]] float heldSeconds(int clip) const override { return cloth_->conditionsOf(clip).settle; }

    [[nodiscard]] Result<> simulate(std::span<const ClipSection> sections, const Progress& progress) const override {
        Tally tally(progress, sections.size());
        return parallelTry(sections.size(), [&](std::size_t i) -> Result<> {
            RK_CHECK(clothOfSection(*cloth_, skin_, sections[i], tally.canceller()));
            return tally.add();
        });
    }

    [[nodiscard]] std::vector<Finding> findFaults(std::span<const ClipSection> sections) const override {
        std::vector<Finding> findings;
        for (const ClipSection& section : sections) {
            const std::string name = section.clip == restPose ? std::string(restLabel) : clipLabels()[section.clip];
            const auto ofDepth = [&](const ClothStrain& strain, float time) {
                return formatted(
                    "in clip \"{}\" the cloth is {} {} at {:.2f} s; more substeps, or fewer pins near there, may help",
                    name, millimetres(strain.depth()),
                    strain.underFloor > strain.inCollider ? "under the floor" : "inside a collider", time);
            };
            const auto ofStretch = [&](const ClothStrain& strain, float time) {
                return formatted("in clip \"{}\" the cloth stretches by {:.0f}% at {:.2f} s; more substeps, or a lower "
                                 "max stretch, may help",
                                 name, 100 * strain.stretch, time);
            };
            if (const float scale = scaleIn(*cloth_, section); std::abs(scale - 1) > ClothStrain::allowedStretch) {
                findings.push_back(
                    {"cloth-stretches",
                     formatted("clip \"{}\" scales what the cloth hangs on by {:.2f}, and cloth keeps its own size",
                               name, scale),
                     {.clip = section.clip}});
            }
            const std::shared_ptr<const ClothClip> clip = clothOf(section);
            noteWorst(*clip, &ClothStrain::depth, allowedDepthOf(*cloth_), "cloth-penetrates", ofDepth, findings);
            noteWorst(*clip, &ClothStrain::stretch, ClothStrain::allowedStretch, "cloth-stretches", ofStretch,
                      findings);
        }
        return findings;
    }

private:
    [[nodiscard]] std::shared_ptr<const ClothClip> clothOf(const ClipSection& section) const {
        return clothOfSection(*cloth_, skin_, section).value(); // Nothing can cancel it.
    }

    /// Gives `visit` each baked mesh that is cloth, as posed, and then again with its tangents for normals if it has
    /// those.
    void forEachGarment(const Instant& instant, const Pose& pose, const auto& visit) const {
        const std::vector<glm::vec3> particles = clothOf(*instant.section)->particlesAt(instant.time);
        const glm::vec3 origin = cloth_->origin - (instant.section->inPlace ? travel(instant) : glm::vec3(0));
        for (const ClothMesh& bound : cloth_->meshes) {
            const auto part = std::ranges::find(parts(), bound.mesh, &Part::mesh);
            if (part == parts().end()) {
                continue;
            }
            const auto drape = [&](const Mesh& mesh, std::span<const VertexBinding> bindings) {
                PosedMesh posed = deformMesh(mesh, pose[bound.mesh]);
                followParticles(bindings, particles, origin, posed);
                return posed;
            };
            visit(*part, drape(rig().meshes[bound.mesh], bound.bindings), false);
            if (hasTangents()) {
                visit(*part, drape(part->tangentMesh, withDirections(*cloth_, bound.bindings, part->tangentRest)),
                      true);
            }
        }
    }

    /// Writes over the deltas of the meshes that are cloth.
    void afterSkinning(const Instant& instant, const Pose& pose, const FrameBlock& block, int frame) const override {
        forEachGarment(instant, pose, [&](const Part& part, const PosedMesh& posed, bool isTangents) {
            const std::vector<RestVertex>& atRest = isTangents ? part.tangentRest : part.rest;
            const DeltaPlanes out = isTangents ? block.tangents() : block.deltas();
            for (std::size_t i = 0; i < atRest.size(); ++i) {
                for (int axis = 0; axis < 3; ++axis) {
                    out.plane(frame, axis)[part.firstVertex + i] = posed.positions[i][axis] - atRest[i].position[axis];
                    out.plane(frame, 3 + axis)[part.firstVertex + i] = posed.normals[i][axis] - atRest[i].normal[axis];
                }
            }
        });
    }

    std::shared_ptr<const Cloth> cloth_;
    RigSource skin_;
};

} // namespace

float durationWithCloth(const Cloth& cloth, int clip) {
    return clip == restPose ? restClothSeconds : cloth.rig->clips[clip].duration + cloth.conditionsOf(clip).settle;
}

Result<std::shared_ptr<const ClothClip>> clothOfSection(const Cloth& cloth, const AnimationSource& skin,
                                                        const ClipSection& section, const Progress& progress) {
    const ClothClips::Key key(section.clip, section.range.from, section.range.to, section.loops ? section.root : -1,
                              section.loops, section.closed);
    return cloth.simulated->findOr(key, [&]() -> Result<ClothClip> {
        const std::string after = cloth.conditionsOf(section.clip).after;
        RK_TRY(earlier,
               after.empty() ? nullptr : clothOfSection(cloth, skin, wholeSection(cloth, skin, after), progress));
        // Cloth is simulated with the root's travel, which is what gives it its wind.
        ClipSection travelling = section;
        travelling.inPlace = false;
        const ClipSampler sampler(*cloth.rig, travelling);
        return simulateClip(cloth,
                            {section.clip, section.start(), section.duration(), section.loops,
                             section.loops ? sampler.travel(section.duration()) : glm::vec3(0),
                             [&sampler](float time) { return sampler.world(time); }},
                            earlier.get(), progress);
    });
}
Result<std::shared_ptr<const AnimationSource>> openClothSource(const Rig& rig, std::span<const int> meshes,
                                                               bool tangents, std::shared_ptr<const Cloth> cloth) {
    for (std::size_t i = 0; i < cloth->garments.size(); ++i) {
        const Garment& garment = cloth->garments[i];
        if (cloth->attachments[i].slack >= unlimited && garment.parameters.pull == 0 &&
            !hasSupport(cloth->attachments[i]) &&
            !std::ranges::contains(garment.ownParticles(), 0.0f, &Particle::inverseMass)) {
            return fail("cloth \"{}\" would fall for ever; give it pins, a pull or a floor before baking",
                        cloth->settings.garments[i].mesh);
        }
    }
    return std::make_shared<ClothSource>(rig, meshes, tangents, std::move(cloth));
}

} // namespace rigkiln
