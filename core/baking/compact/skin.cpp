#include "core/baking/compact/skin.h"

#include "core/assets/rig/tangents.h"
#include "core/baking/compact/witnesses.h"
#include "core/base/digest.h"
#include "core/base/maths.h"

namespace rigkiln::compact {
namespace {

/// Sorts things into groups that have been alike at every instant so far. A group's leader is its first member.
class Groups {
public:
    explicit Groups(std::size_t count) : leaders_(count) {}

    /// Splits the groups whose members differ now.
    void refine(const auto& areAlike) {
        std::map<int, std::vector<int>> successors; // These are the new leaders of those who left each group.
        for (int i = 0; i < std::ssize(leaders_); ++i) {
            if (leaders_[i] != i && !areAlike(i, leaders_[i])) {
                std::vector<int>& others = successors[leaders_[i]];
                const auto found = std::ranges::find_if(others, [&](int other) { return areAlike(i, other); });
                leaders_[i] = found != others.end() ? *found : others.emplace_back(i);
            }
        }
    }

    /// Keeps the leaders among `things`, and returns the index there that stands for each.
    template <class T>
    std::vector<int> keepLeaders(std::vector<T>& things) const {
        std::vector<int> indices(things.size());
        int kept = 0;
        for (int i = 0; i < std::ssize(things); ++i) {
            things[kept] = things[i];
            indices[i] = leaders_[i] == i ? kept++ : indices[leaders_[i]];
        }
        things.resize(kept);
        return indices;
    }

private:
    std::vector<int> leaders_;
};

void addShapes(const Mesh& mesh, const BindPose& bindPose, int vertex, std::uint32_t firstWeight,
               PerVertex<MorphDelta>& shapes) {
    if (!mesh.morphTargets.empty()) {
        const glm::mat3 placement(bindPose.placement);
        // The bound normal is made 1 long, so its shapes shrink with it.
        const float length = std::max(glm::length(deformVertex(mesh, bindPose.pose, vertex).normal), 1e-12f);
        const glm::mat3 toNormal = (mesh.normalsAreTangents ? placement : normalMatrix(placement)) / length;
        for (const MorphDelta& delta : mesh.morphDeltas.of(vertex)) {
            // A tangent that turns by under a tenth of a degree is not worth a shape.
            if (!mesh.normalsAreTangents || glm::length(delta.normal) > 2e-3f) {
                shapes.items.push_back(
                    {firstWeight + delta.target, placement * delta.position, toNormal * delta.normal});
            }
        }
    }
    shapes.endVertex();
}

/// Gives the skin every joint that carries a vertex, and every morph. Its first weight is one that is always zero.
void addSkeleton(const Skeleton& skeleton, bool hasTangents, Skin& skin) {
    const Rig& rig = *skeleton.rig;
    const std::vector<glm::mat4> world = worldMatrices(rig, restPose, 0);
    const Pose rest = evaluatePose(rig);
    BoneSet set;
    skin.isExact = !skeleton.isSimulated && !skeleton.isCached;
    for (const auto& [index, baked] : std::views::zip(skeleton.meshes, skin.mesh.meshes)) {
        const Mesh& mesh = rig.meshes[index];
        const BindPose bindPose(mesh, world, rest[index],
                                rigkiln::maxInfluences(mesh) > 1 ? BindPose::Stretch::InBones
                                                                 : BindPose::Stretch::InMesh);
        bindPose.apply(mesh, baked);
        skin.isExact &= mesh.dualWeight == 0 && !mesh.isPointSkinned();
        const Mesh tangents = hasTangents && !mesh.morphTargets.empty() ? withTangentsAsNormals(mesh) : Mesh();
        const auto firstWeight = static_cast<std::uint32_t>(skin.weights.size());
        std::vector<int> bones(mesh.joints.size(), -1);
        for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
            const std::span<const Influence> all = mesh.influences.of(vertex);
            for (const Influence& influence : all.first(std::min<std::size_t>(all.size(), maxInfluences))) {
                if (int& bone = bones[influence.joint]; influence.weight > 0 || &influence == all.data()) {
                    bone = bone < 0 ? set.add(mesh.joints[influence.joint], bindPose) : bone;
                    set.bones[bone].reach.add(baked.positions[vertex]);
                    skin.records.influences.items.push_back({static_cast<std::uint32_t>(bone), influence.weight});
                }
            }
            skin.records.influences.endVertex();
            skin.records.firstBoneTurns.push_back(mesh.isPointSkinned());
            addShapes(mesh, bindPose, vertex, firstWeight, skin.records.shapes);
            addShapes(tangents, bindPose, vertex, firstWeight, skin.records.tangentShapes);
        }
        for (int target = 0; target < std::ssize(mesh.morphTargets); ++target) {
            skin.weights.push_back({index, target, mesh.morphTargets[target].restWeight});
        }
    }
    skin.bones = std::move(set.bones);
}

/// Puts all vertices of a source that has no joints on one bone, which stands still.
void addStillBone(const AnimationSource& source, Skin& skin) {
    skin.bones = {{.reach = source.restBounds()}};
    skin.isExact = false;
    for (std::size_t vertex = 0; vertex < source.vertexCount(); ++vertex) {
        skin.records.influences.items.push_back({0, 1});
        skin.records.influences.endVertex();
        skin.records.shapes.endVertex();
        skin.records.tangentShapes.endVertex();
        skin.records.firstBoneTurns.push_back(false);
    }
}

/// Gives the vertices whose colours change a colour in the skin, in place of that in the mesh. Those that are alike at
/// every key share one.
Result<> addColours(const AnimationSource& source, const Skeleton& skeleton, std::span<const ClipSection> sections,
                    Skin& skin, const Progress& progress) {
    std::vector<Skin::Colour> all;
    for (auto [index, baked] : std::views::zip(skeleton.meshes, skin.mesh.meshes)) {
        const bool changes = skeleton.colouredMeshes.contains(index);
        for (int vertex = 0; vertex < baked.vertexCount(); ++vertex) {
            skin.records.colours.push_back(changes ? static_cast<int>(all.size()) : noTrack);
            if (changes) {
                all.push_back({index, vertex, baked.colours.empty() ? glm::vec3(1) : baked.colours[vertex]});
            }
        }
        std::ranges::fill(changes ? std::span(baked.colours) : std::span<glm::vec3>(), glm::vec3(1));
    }
    std::vector<std::uint64_t> hashes(all.size());
    for (const ClipSection& section : sections) {
        std::vector<float> times = source.keyTimes(section);
        times.insert(times.end(), {0, section.duration()});
        for (const float time : times) {
            RK_CHECK(carryOn(progress));
            const Pose pose = source.snapshot({&section, time}, std::array{0}).pose;
            for (auto [hash, colour] : std::views::zip(hashes, all)) {
                const glm::vec3 now = colour.in(pose);
                hash = mixedHash(hash, std::as_bytes(std::span(&now, 1)));
            }
        }
    }
    std::map<std::uint64_t, int> numbers;
    for (int& colour : skin.records.colours | std::views::filter([](int own) { return own != noTrack; })) {
        const auto [found, isNew] = numbers.try_emplace(hashes[colour], static_cast<int>(skin.colours.size()));
        if (isNew) {
            skin.colours.push_back(all[colour]);
        }
        colour = found->second;
    }
    return {};
}
/// Watches the bones and weights at every key.
class MotionSurvey {
public:
    MotionSurvey(const Skin& skin, float size)
        : bones(skin.bones.size()), weights(skin.weights.size()), stretches(skin.bones.size()), skin_(skin),
          tolerance_(2e-6f * size) {}

    /// Returns false if a value is not finite.
    bool add(const Snapshot& snapshot) {
        std::vector<glm::mat4> matrices;
        for (const auto& [bone, stretch] : std::views::zip(skin_.bones, stretches)) {
            const SplitMatrix split(matrices.emplace_back(bone.matrix(snapshot.nodes)));
            stretch = std::max(stretch, std::hypot(glm::length(split.scale), glm::length(split.shear)));
        }
        if (!std::ranges::all_of(matrices, [](const glm::mat4& matrix) { return isFinite(matrix); })) {
            return false;
        }
        bones.refine([&](int own, int other) {
            const glm::mat4 gap = matrices[own] - matrices[other];
            const Box& reach = skin_.bones[own].reach;
            const float turn = std::hypot(glm::length(gap[0]), glm::length(gap[1]), glm::length(gap[2]));
            return turn < 1e-4f &&
                   glm::length(transformPoint(gap, reach.centre())) + turn * reach.diagonal() / 2 <= tolerance_;
        });
        weights.refine([&](int own, int other) {
            return skin_.weights[own].in(snapshot.pose) == skin_.weights[other].in(snapshot.pose);
        });
        return true;
    }

    Groups bones;
    Groups weights;
    std::vector<float> stretches;

private:
    const Skin& skin_;
    float tolerance_;
};

void mergeBones(const MotionSurvey& survey, Skin& skin) {
    const std::vector<BoundBone> all = skin.bones;
    const std::vector<int> indices = survey.bones.keepLeaders(skin.bones);
    skin.stretches = survey.stretches;
    survey.bones.keepLeaders(skin.stretches);
    for (const auto& [bone, index] : std::views::zip(all, indices)) {
        skin.bones[index].reach.add(bone.reach);
    }
    PerVertex<Influence> merged;
    for (std::size_t vertex = 0; vertex < skin.records.firstBoneTurns.size(); ++vertex) {
        for (const auto [joint, weight] : skin.records.influences.of(vertex)) {
            const auto bone = static_cast<std::uint32_t>(indices[joint]);
            const auto same = std::ranges::find(merged.items.begin() + merged.first.back(), merged.items.end(), bone,
                                                &Influence::joint);
            (same != merged.items.end() ? *same : merged.items.emplace_back(bone, 0.0f)).weight += weight;
        }
        merged.endVertex();
    }
    skin.records.influences = std::move(merged);
}

/// Sums the shapes whose weights have become one, and drops those whose weight is always zero, which is the first.
std::vector<MorphDelta> mergedShapes(std::span<const MorphDelta> shapes, std::span<const int> weights) {
    std::vector sorted(std::from_range, shapes);
    std::ranges::stable_sort(sorted, {}, [&](const MorphDelta& shape) { return weights[shape.target]; });
    std::vector<MorphDelta> merged;
    for (const MorphDelta& shape : sorted) {
        if (weights[shape.target] > 0) {
            const auto weight = static_cast<std::uint32_t>(weights[shape.target] - 1);
            MorphDelta& sum =
                merged.empty() || merged.back().target != weight ? merged.emplace_back(weight) : merged.back();
            sum = {weight, sum.position + shape.position, sum.normal + shape.normal};
        }
    }
    return merged;
}

/// A vertex with more than `maxShapes` gets none, and is left to corrections.
void mergeShapes(const MotionSurvey& survey, std::size_t maxShapes, Skin& skin) {
    const std::vector<int> indices = survey.weights.keepLeaders(skin.weights);
    skin.weights.erase(skin.weights.begin());
    if (std::ssize(skin.weights) > maxWeights) {
        skin.weights.clear();
        maxShapes = 0;
    }
    PerVertex<MorphDelta> merged;
    PerVertex<MorphDelta> tangents;
    for (std::size_t vertex = 0; vertex < skin.records.firstBoneTurns.size(); ++vertex) {
        const std::vector<MorphDelta> own = mergedShapes(skin.records.shapes.of(vertex), indices);
        if (own.size() > maxShapes) {
            skin.isExact = false;
        } else {
            glm::vec2 reach(0);
            for (const MorphDelta& shape : own) {
                const glm::vec2 lengths(glm::length(shape.position), glm::length(shape.normal));
                skin.weights[shape.target].reach = glm::max(skin.weights[shape.target].reach, lengths);
                reach += lengths;
            }
            skin.shapeReach = glm::max(skin.shapeReach, reach);
            merged.items.append_range(own);
            tangents.items.append_range(mergedShapes(skin.records.tangentShapes.of(vertex), indices));
        }
        merged.endVertex();
        tangents.endVertex();
    }
    skin.records.tangentShapes = std::move(tangents);
    if (merged.items.empty()) {
        skin.weights.clear();
    }
    skin.records.shapes = std::move(merged);
    skin.records.weightCount = static_cast<int>(skin.weights.size());
}

} // namespace

SplitMatrix::SplitMatrix(const glm::mat3& matrix) {
    // Where the matrix flattens an axis, the others decide which way that points.
    const glm::vec3 x = unitOr(matrix[0], unitOr(glm::cross(matrix[1], matrix[2]), {1, 0, 0}));
    const auto across = [&](glm::vec3 v) { return unitOr(glm::cross(glm::cross(x, v), x)); };
    glm::vec3 y = across(matrix[1]);
    for (const glm::vec3 other : {glm::cross(matrix[2], x), glm::vec3(0, 1, 0), glm::vec3(0, 0, 1)}) {
        y = y == glm::vec3(0) ? across(other) : y;
    }
    rotation = {x, y, glm::cross(x, y)};
    const glm::mat3 stretch = glm::transpose(rotation) * matrix;
    scale = glm::vec3(stretch[0][0], stretch[1][1], stretch[2][2]) - 1.0f;
    shear = {stretch[1][0], stretch[2][0], stretch[2][1]};
}

Result<Skin> makeSkin(const AnimationSource& source, std::span<const ClipSection> sections, const Progress& progress) {
    Skin skin{.mesh = source.restMesh({1, 1}), .weights = {{}}};
    if (const Result<Skeleton> skeleton = source.skeleton()) {
        addSkeleton(*skeleton, source.hasTangents(), skin);
        if (!skeleton->colouredMeshes.empty()) {
            RK_CHECK(addColours(source, *skeleton, sections, skin, progress));
        }
    } else {
        addStillBone(source, skin);
    }
    skin.records.corrections.resize(source.vertexCount(), {noTrack, noTrack, noTrack});

    MotionSurvey survey(skin, source.restBounds().longestSide());
    double likelyFrames = 0;
    for (const ClipSection& section : sections) {
        std::vector<float> times = source.keyTimes(section);
        likelyFrames += 2 + std::max<double>(static_cast<double>(times.size()), 30.0 * section.duration());
        // The points between the ends show keys that are alike, and are joined by different curves.
        for (const float phase : {0.0f, 0.31f, 0.73f, 1.0f}) {
            times.push_back(phase * section.duration());
        }
        for (const float time : times) {
            RK_CHECK(carryOn(progress));
            if (!survey.add(source.snapshot({&section, time}, {}))) {
                return fail("clip \"{}\" gives a position that is not a finite number",
                            source.clipLabels()[section.clip]);
            }
        }
    }
    mergeBones(survey, skin);
    // A shape takes three words, and a vertex's corrections two in each frame.
    mergeShapes(survey, static_cast<std::size_t>(std::min(likelyFrames * 2 / 3, 1e5)), skin);
    skin.witnesses = chooseWitnesses(skin.mesh, skin.records, skin.bones.size());
    return skin;
}

} // namespace rigkiln::compact
