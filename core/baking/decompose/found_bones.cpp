#include "core/baking/decompose/found_bones.h"

#include "core/assets/rig/sampled_motion.h"
#include "core/baking/decompose/pieces.h"
#include "core/baking/decompose/principal_shapes.h"
#include "core/base/box.h"
#include "core/base/disjoint_sets.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <glm/gtc/matrix_transform.hpp>

#include <numeric>

namespace rigkiln {
namespace {

/// The meshes on one node that the same caches move. Their vertices are numbered through, and so are the frames of all
/// spans. A span that has no cache for them has one frame, of their rest shape.
class CachedObject {
public:
    CachedObject(const Rig& rig, std::vector<int> meshes, std::span<const ClipSpan> spans)
        : rig_(rig), meshes_(std::move(meshes)) {
        for (const ClipSpan& span : spans) {
            Run& run = runs.emplace_back(span.clip, frameCount_);
            for (const int mesh : meshes_) {
                if (const CacheChannel* channel = channelOf(rig, span.clip, mesh)) {
                    run.channels.push_back(channel);
                }
            }
            run.times = {span.from};
            if (!run.channels.empty()) {
                const CacheChannel& channel = *run.channels[0];
                run.firstSample = channel.samplesAt(span.from).first;
                run.times.assign_range(std::views::iota(run.firstSample, channel.samplesAt(span.to).second + 1) |
                                       std::views::transform([&](int sample) { return channel.clipTimeOf(sample); }));
            }
            frameCount_ += static_cast<int>(run.times.size());
        }
    }

    static const CacheChannel* channelOf(const Rig& rig, int clip, int mesh) {
        const std::span channels = clip == restPose ? std::span<const CacheChannel>() : rig.clips[clip].caches;
        const auto found = std::ranges::find(channels, mesh, &CacheChannel::mesh);
        return found == channels.end() ? nullptr : &*found;
    }

    [[nodiscard]] std::span<const int> meshes() const { return meshes_; }
    [[nodiscard]] int node() const { return rig_.meshes[meshes_[0]].node; }

    [[nodiscard]] PointFrames vertices() const {
        const int count = std::ranges::fold_left(
            meshes_, 0, [&](int sum, int mesh) { return sum + rig_.meshes[mesh].vertexCount(); });
        return {count, frameCount_, [this, count](int frame) -> Result<CacheSample> {
                    const Run& run = std::ranges::upper_bound(runs, frame, {}, &Run::firstFrame)[-1];
                    CacheSample whole;
                    for (const CacheChannel* channel : run.channels) {
                        RK_TRY(part, channel->cache->sample(run.firstSample + frame - run.firstFrame, channel->part));
                        whole.positions.append_range(part->positions);
                        whole.normals.append_range(part->normals);
                        whole.velocities.append_range(std::views::transform(
                            part->velocities, [&](glm::vec3 own) { return own * channel->speed; }));
                    }
                    for (const int mesh : run.channels.empty() ? std::span(meshes_) : std::span<const int>()) {
                        whole.positions.append_range(rig_.meshes[mesh].positions);
                        whole.normals.append_range(rig_.meshes[mesh].normals);
                    }
                    whole.velocities.resize(std::ssize(whole.velocities) == count ? count : 0);
                    return whole;
                }};
    }

    /// The most that the object's node magnifies it.
    [[nodiscard]] float largestScale() const {
        float largest = 1e-12f;
        for (const Run& run : runs) {
            for (const std::uint32_t frame : spreadOver(std::ssize(run.times), 8)) {
                const glm::mat4 matrix = worldMatrices(rig_, run.clip, run.times[frame])[node()];
                largest = std::max({largest, glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
            }
        }
        return largest;
    }

    /// The frames of one span.
    struct Run {
        int clip = 0;
        int firstFrame = 0;
        int firstSample = 0;
        std::vector<const CacheChannel*> channels; ///< One for each mesh, or none.
        std::vector<float> times;                  ///< The frames' times in the clip.
    };
    std::vector<Run> runs;

private:
    const Rig& rig_;
    std::vector<int> meshes_;
    int frameCount_ = 0;
};

std::vector<CachedObject> findCachedObjects(const Rig& rig, std::span<const int> meshes,
                                            std::span<const ClipSpan> spans) {
    std::map<std::pair<int, std::vector<const VertexCache*>>, std::size_t> numbers;
    std::vector<std::vector<int>> groups;
    for (const int index : meshes) {
        const Mesh& mesh = rig.meshes[index];
        const std::vector caches(std::from_range, std::views::transform(spans, [&](const ClipSpan& span) {
                                     const CacheChannel* channel = CachedObject::channelOf(rig, span.clip, index);
                                     return channel != nullptr ? channel->cache.get() : nullptr;
                                 }));
        const auto uncached = std::ranges::count(caches, nullptr);
        if (!mesh.isDynamic() && uncached < std::ssize(caches) &&
            (uncached == 0 || (mesh.rigid && mesh.morphTargets.empty()))) {
            const std::size_t number = numbers.try_emplace({mesh.node, caches}, groups.size()).first->second;
            groups.resize(std::max(groups.size(), number + 1));
            groups[number].push_back(index);
        }
    }
    return {std::from_range, std::views::transform(groups, [&](const std::vector<int>& group) {
                return CachedObject(rig, group, spans);
            })};
}

/// Numbers the points of vertices. Those that lie on each other in a few frames, as at a seam, are one point.
Result<std::vector<std::uint32_t>> numberPoints(const PointFrames& vertices) {
    std::vector<std::uint32_t> numbers(vertices.pointCount);
    std::vector<std::uint32_t> order(numbers.size());
    for (const std::uint32_t index : spreadOver(vertices.frameCount, 6)) {
        RK_TRY(frame, vertices.read(static_cast<int>(index)));
        const auto keyOf = [&](std::uint32_t i) {
            return std::tuple(numbers[i], frame.positions[i].x, frame.positions[i].y, frame.positions[i].z);
        };
        std::ranges::iota(order, 0U);
        std::ranges::sort(order, {}, keyOf);
        DisjointSets same(order.size());
        for (const auto [a, b] : std::views::pairwise(order)) {
            if (keyOf(a) == keyOf(b)) {
                same.join(a, b);
            }
        }
        numbers = same.numbered();
    }
    return numbers;
}

/// Gives one object its bones.
class ObjectRigger {
public:
    ObjectRigger(const CachedObject& object, FoundBones& found)
        : object_(object), found_(found), vertices_(object.vertices()), skin_(vertices_.pointCount),
          normals_(skin_.size()), isInPiece_(skin_.size()) {}

    Result<> run(BoneGoal goal, const Progress& progress) {
        goal.maxError /= object_.largestScale();
        RK_TRY(points, numberPoints(vertices_));
        RK_TRY(pieces,
               findRigidPieces(vertices_, connectedParts(points), goal.maxError / 4, partOf(progress, 0, 0.1f)));
        std::ranges::for_each(pieces, [this](const RigidPiece& piece) { addPiece(piece); });
        const std::vector soft(std::from_range,
                               std::views::iota(0U, static_cast<std::uint32_t>(skin_.size())) |
                                   std::views::filter([this](std::uint32_t vertex) { return !isInPiece_[vertex]; }));
        if (!soft.empty()) {
            RK_CHECK(goal.maxBones == 0 ? addStillBone(soft)
                                        : addSoftBones(soft, points, goal, partOf(progress, 0.1f, 1)));
        }
        if (joints_.size() > std::numeric_limits<std::uint16_t>::max()) {
            return fail("\"{}\" has too many pieces to give each a bone", found_.rig.name);
        }
        skinMeshes();
        return {};
    }

private:
    [[nodiscard]] std::vector<std::uint32_t> connectedParts(std::span<const std::uint32_t> points) const {
        DisjointSets sets(std::ranges::max(points) + 1);
        std::size_t first = 0;
        for (const int index : object_.meshes()) {
            const Mesh& mesh = found_.rig.meshes[index];
            for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
                sets.join(points[first + mesh.indices[i]], points[first + mesh.indices[i - i % 3]]);
            }
            first += mesh.positions.size();
        }
        return {std::from_range,
                std::views::transform(points, [parts = sets.numbered()](std::uint32_t point) { return parts[point]; })};
    }

    /// Adds a node that has these matrices in the frames, and returns its joint.
    std::uint16_t addBone(std::string name, std::span<const glm::mat4> matrices, std::span<const glm::vec3> spins,
                          glm::vec3 centre) {
        Rig& rig = found_.rig;
        const auto node = static_cast<int>(rig.nodes.size());
        const auto motionIn = [&](const CachedObject::Run& run) {
            const auto own = [&](auto all) {
                return std::vector(std::from_range,
                                   all | std::views::drop(run.firstFrame) | std::views::take(run.times.size()));
            };
            return SampledMotion{run.times, own(matrices),
                                 spins.size() == matrices.size() ? own(spins) : std::vector<glm::vec3>()};
        };
        const glm::vec3 pivot = findPivot(motionIn(object_.runs[0]), centre);
        rig.nodes.push_back({std::move(name), object_.node(), decompose(glm::translate(matrices[0], pivot))});
        for (const CachedObject::Run& run : object_.runs) {
            if (run.clip == restPose) {
                rig.nodes.back().rest = decompose(glm::translate(matrices[run.firstFrame], pivot));
            } else {
                rig.clips[run.clip].channels.append_range(channelsOf(motionIn(run), pivot, node));
            }
        }
        joints_.push_back({node, glm::translate(glm::mat4(1), -pivot)});
        return static_cast<std::uint16_t>(joints_.size() - 1);
    }

    void addPiece(const RigidPiece& piece) {
        // At rest the piece lies where its first frame has it, and not at the origin with all the others.
        const glm::vec3 centre = piece.frames[0].translation;
        const std::vector matrices(std::from_range, std::views::transform(piece.frames, [&](const Transform& own) {
                                       return glm::translate(own.matrix(), -centre);
                                   }));
        const std::uint16_t joint = addBone(formatted("piece {}", ++found_.pieceCount), matrices, piece.spins, centre);
        for (const auto& [vertex, offset, normal] : std::views::zip(piece.points, piece.rest, piece.normals)) {
            std::tie(skin_[vertex], normals_[vertex]) = std::pair(SkinnedPoint{centre + offset, {joint}}, normal);
            isInPiece_[vertex] = true;
        }
    }

    Result<> addStillBone(std::span<const std::uint32_t> soft) {
        RK_TRY(first, vertices_.read(0));
        const std::uint16_t joint =
            addBone("soft parts", std::vector(vertices_.frameCount, glm::mat4(1)), {}, glm::vec3(0));
        for (const std::uint32_t vertex : soft) {
            std::tie(skin_[vertex], normals_[vertex]) =
                std::pair(SkinnedPoint{first.positions[vertex], {joint}}, first.normals[vertex]);
        }
        return {};
    }

    Result<> addSoftBones(std::span<const std::uint32_t> soft, std::span<const std::uint32_t> points,
                          const BoneGoal& goal, const Progress& progress) {
        std::vector<std::uint32_t> firsts; // The first vertex at each soft point.
        std::vector<int> places(points.size(), -1);
        for (const std::uint32_t vertex : soft) {
            if (int& place = places[points[vertex]]; place < 0) {
                place = static_cast<int>(firsts.size());
                firsts.push_back(vertex);
            }
        }
        RK_TRY(solved, findSoftSkin(vertices_.only(firsts), goal, partOf(progress, 0, 0.8f)));
        std::vector<Box> reaches(solved.frames[0].size());
        for (const SkinnedPoint& point : solved.points) {
            std::ranges::for_each(point.bones | std::views::take(4 - std::ranges::count(point.weights, 0.0f)),
                                  [&](std::uint16_t bone) { reaches[bone].add(point.rest); });
        }
        std::vector<std::uint16_t> joints(reaches.size());
        for (std::size_t bone = 0; bone < reaches.size(); ++bone) {
            const auto matrixIn = [bone](const std::vector<BonePose>& frame) {
                return glm::translate(glm::mat4(1), frame[bone].shift) * glm::mat4(frame[bone].turn);
            };
            if (!reaches[bone].empty()) {
                joints[bone] = addBone(formatted("bone {}", ++found_.softBoneCount),
                                       std::vector(std::from_range, std::views::transform(solved.frames, matrixIn)), {},
                                       reaches[bone].centre());
            }
        }
        // A normal at rest is the mean of what the bones would have to turn into the true ones.
        for (const std::uint32_t index : spreadOver(vertices_.frameCount, 64)) {
            RK_TRY(frame, vertices_.read(static_cast<int>(index)));
            for (const std::uint32_t vertex : soft) {
                normals_[vertex] +=
                    frame.normals[vertex] * solved.points[places[points[vertex]]].blendOf(solved.frames[index]).turn;
            }
        }
        for (const std::uint32_t vertex : soft) {
            skin_[vertex] = solved.points[places[points[vertex]]];
            normals_[vertex] = unitOr(normals_[vertex], {0, 1, 0});
        }
        if (goal.maxShapes > 0 && std::ssize(soft) * vertices_.frameCount <= SkinResiduals::maxSize) {
            RK_CHECK(addShapes(soft, solved.frames, goal, partOf(progress, 0.8f, 1)));
        }
        for (const std::uint32_t vertex : soft) {
            std::ranges::transform(skin_[vertex].bones, skin_[vertex].bones.begin(),
                                   [&](std::uint16_t bone) { return joints[bone]; });
        }
        return {};
    }

    /// `poses` has each frame's bones, as the soft vertices still number them.
    Result<> addShapes(std::span<const std::uint32_t> soft, std::span<const std::vector<BonePose>> poses,
                       const BoneGoal& goal, const Progress& progress) {
        SkinResiduals residuals(soft.size(), poses.size());
        RK_CHECK(parallelTry(poses.size(), [&](std::size_t index) -> Result<> {
            RK_TRY(frame, vertices_.read(static_cast<int>(index)));
            for (std::size_t i = 0; const std::uint32_t vertex : soft) {
                const BonePose blend = skin_[vertex].blendOf(poses[index]);
                const glm::mat3 back =
                    std::abs(glm::determinant(blend.turn)) > 1e-3f ? glm::inverse(blend.turn) : glm::mat3(1);
                residuals.set(i++, index, back * (frame.positions[vertex] - blend(skin_[vertex].rest)),
                              unitOr(back * frame.normals[vertex]) - normals_[vertex]);
            }
            return {};
        }));
        const Unfinished unfinished =
            goal.kind == BoneGoal::Kind::WithinError ? Unfinished::KeepsDeltas : Unfinished::LosesDeltas;
        RK_TRY(shapes, findPrincipalShapes(std::move(residuals), goal.maxError, goal.maxChord, goal.maxShapes,
                                           unfinished, progress));
        deltas_.resize(skin_.size());
        for (auto [vertex, own] : std::views::zip(soft, shapes.deltas)) {
            deltas_[vertex] = std::move(own);
        }
        weights_ = std::move(shapes.weights);
        const float part = static_cast<float>(shapes.unfinished) / static_cast<float>(soft.size());
        found_.unfinishedPart = found_.shapeCount == 0 ? part : std::min(found_.unfinishedPart, part);
        found_.shapeCount += static_cast<int>(weights_.size());
        return {};
    }

    /// Gives a mesh the shapes as its morphs. Its first vertex is number `first` of the object's.
    void morphMesh(int index, std::size_t first) {
        Mesh& mesh = found_.rig.meshes[index];
        for (const std::vector<float>& weights : weights_) {
            mesh.morphTargets.push_back({formatted("shape {}", mesh.morphTargets.size() + 1)});
            for (const CachedObject::Run& run :
                 object_.runs | std::views::filter([](const auto& own) { return own.clip == restPose; })) {
                mesh.morphTargets.back().restWeight = weights[run.firstFrame];
            }
        }
        for (const std::vector<MorphDelta>& own : std::span(deltas_).subspan(first, mesh.positions.size())) {
            mesh.morphDeltas.items.append_range(own);
            mesh.morphDeltas.endVertex();
        }
        for (const CachedObject::Run& run :
             object_.runs | std::views::filter([](const auto& own) { return own.clip != restPose; })) {
            Channel channel{.target = index,
                            .property = Property::MorphWeights,
                            .width = static_cast<int>(weights_.size()),
                            .times = run.times};
            for (std::size_t frame = 0; frame < run.times.size(); ++frame) {
                channel.values.append_range(std::views::transform(
                    weights_, [&](const std::vector<float>& own) { return own[run.firstFrame + frame]; }));
            }
            found_.rig.clips[run.clip].channels.push_back(std::move(channel));
        }
    }

    void skinMeshes() {
        for (std::size_t vertex = 0; const int index : object_.meshes()) {
            Mesh& mesh = found_.rig.meshes[index];
            mesh.rigid = false;
            mesh.joints = joints_;
            std::tie(mesh.influences, mesh.points, mesh.morphTargets, mesh.morphDeltas, mesh.dualMask,
                     mesh.dualWeight) =
                std::tuple(PerVertex<Influence>(), std::vector<glm::vec3>(), std::vector<MorphTarget>(),
                           PerVertex<MorphDelta>(), std::vector<float>(), 0.0f);
            for (int i = 0; i < mesh.vertexCount(); ++i, ++vertex) {
                mesh.positions[i] = skin_[vertex].rest;
                mesh.normals[i] = unitOr(normals_[vertex], {0, 1, 0});
                for (std::size_t k = 0; k < 4 && skin_[vertex].weights[k] > 0; ++k) {
                    mesh.influences.items.push_back({skin_[vertex].bones[k], skin_[vertex].weights[k]});
                }
                mesh.influences.endVertex();
                found_.isInPiece[index].push_back(isInPiece_[vertex]);
            }
            for (Clip& clip : found_.rig.clips) {
                std::erase_if(clip.caches, [index](const CacheChannel& channel) { return channel.mesh == index; });
                std::erase_if(clip.channels, [index](const Channel& channel) {
                    return channel.property == Property::MorphWeights && channel.target == index;
                });
            }
            if (!weights_.empty()) {
                morphMesh(index, vertex - mesh.positions.size());
            }
        }
    }

    const CachedObject& object_;
    FoundBones& found_;
    PointFrames vertices_;
    std::vector<Joint> joints_;
    // These have an entry for each vertex.
    std::vector<SkinnedPoint> skin_;
    std::vector<glm::vec3> normals_;
    std::vector<bool> isInPiece_;
    std::vector<std::vector<MorphDelta>> deltas_;
    std::vector<std::vector<float>> weights_; ///< Each shape's weight in each frame.
};

} // namespace

Result<FoundBones> findBones(const Rig& rig, std::span<const int> meshes, std::span<const ClipSpan> spans,
                             const BoneGoal& goal, const Progress& progress) {
    FoundBones found{.rig = rig, .isInPiece = std::vector<std::vector<bool>>(rig.meshes.size())};
    const std::vector<CachedObject> objects = findCachedObjects(rig, meshes, spans);
    const auto count = static_cast<float>(objects.size());
    for (float done = 0; const CachedObject& object : objects) {
        RK_CHECK(ObjectRigger(object, found).run(goal, partOf(progress, done / count, (done + 1) / count)));
        ++done;
    }
    return found;
}

} // namespace rigkiln
