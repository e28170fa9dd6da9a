#include "core/baking/sources/cache_source.h"

#include "core/assets/deform/deform.h"
#include "core/assets/rig/frame_times.h"
#include "core/assets/rig/tangents.h"
#include "core/baking/sources/clip_sampler.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"

namespace rigkiln {
namespace {

/// The times of a clip's samples, of its own and of its caches, in order.
std::vector<float> sampleTimesOf(const Clip& clip) {
    std::vector<float> times = clip.sampleTimes;
    const VertexCache* last = nullptr;
    for (const CacheChannel& channel : times.empty() ? std::span(clip.caches) : std::span<const CacheChannel>()) {
        if (std::exchange(last, channel.cache.get()) != channel.cache.get()) {
            times.append_range(std::views::iota(0, static_cast<int>(last->times().size())) |
                               std::views::transform([&](int sample) { return channel.clipTimeOf(sample); }));
        }
    }
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times).begin(), times.end());
    return times;
}

} // namespace

CacheSource::CacheSource(const Rig& rig, std::span<const int> meshes, bool tangents,
                         std::shared_ptr<const FoundBones> found)
    : RigSource(rig, meshes, tangents), found_(std::move(found)) {}

std::vector<float> CacheSource::keyTimes(const ClipSection& section) const {
    std::vector<float> times = ClipSampler(skinned(), section).keyTimes();
    if (section.clip != restPose) {
        times.append_range(std::views::transform(sampleTimesOf(rig().clips[section.clip]),
                                                 [&](float time) { return time - section.start(); }));
    }
    // Objects that are sampled together may have times that differ in their last bits.
    const float noise = 4e-7f * section.range.to;
    std::erase_if(times, [&](float time) { return time <= noise || time >= section.duration() - noise; });
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times, [noise](float a, float b) { return b - a <= noise; }).begin(), times.end());
    return times;
}

Result<float> CacheSource::measureSize(int clip, const Progress& progress) const {
    std::vector<float> times = clip == restPose ? std::vector<float>() : sampleTimesOf(rig().clips[clip]);
    times.resize(std::max(times.size(), 1UZ));
    std::vector<float> sides(times.size());
    Tally tally(progress, times.size());
    RK_CHECK(parallelTry(times.size(), [&](std::size_t i) -> Result<> {
        const Pose pose = evaluatePose(rig(), clip, times[i]);
        Box box;
        for (const Part& part : parts()) {
            if (!pose[part.mesh].cacheFailure.empty()) {
                return fail("{}", pose[part.mesh].cacheFailure);
            }
            box.add(shownBounds(std::array{deformMesh(rig().meshes[part.mesh], pose[part.mesh])}));
        }
        sides[i] = box.longestSide();
        return tally.add();
    }));
    return std::ranges::max(sides);
}

Result<> CacheSource::prepare(std::span<const int> clips, const Progress& progress) const {
    for (const CacheChannel& channel : std::views::transform(rig().clips, &Clip::caches) | std::views::join) {
        RK_CHECK(channel.cache->status());
    }
    const auto count = static_cast<float>(clips.size());
    for (float done = 0; const int clip : clips) {
        if (sizeInMotion({&clip, 1}) == 0) {
            RK_TRY(size, measureSize(clip, partOf(progress, done / count, (done + 1) / count)));
            const std::scoped_lock lock(mutex_);
            sizes_[clip] = size;
        }
        ++done;
    }
    return {};
}

float CacheSource::sizeInMotion(std::span<const int> clips) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::fold_left(clips, 0.0f, [this](float size, int clip) {
        return sizes_.contains(clip) ? std::max(size, sizes_.at(clip)) : size;
    });
}

Pose CacheSource::poseAt(const Instant& instant) const {
    const ClipSection& section = *instant.section;
    Pose pose = ClipSampler(rig(), section).pose(instant.time);
    if (!found_ || found_->pieceCount == 0 || !isSampled(section.clip) ||
        isNearAny(rig().clips[section.clip].sampleTimes, section.start() + instant.time, section.sampleNearness()) ||
        isNearAny(ClipSampler(rig(), section).keyTimes(), instant.time, section.sampleNearness())) {
        return pose;
    }
    const Pose onArcs = ClipSampler(found_->rig, section).pose(instant.time);
    for (const Part& part : parts()) {
        if (const std::vector<bool>& isInPiece = found_->isInPiece[part.mesh];
            pose[part.mesh].cached && !isInPiece.empty()) {
            CacheSample world{.colours = pose[part.mesh].cached->colours};
            for (int i = 0; i < std::ssize(isInPiece); ++i) {
                const PosedVertex own = isInPiece[i] ? deformVertex(found_->rig.meshes[part.mesh], onArcs[part.mesh], i)
                                                     : deformVertex(rig().meshes[part.mesh], pose[part.mesh], i);
                world.positions.push_back(own.position);
                world.normals.push_back(own.normal);
            }
            pose[part.mesh].cached = std::make_shared<CacheSample>(std::move(world));
            pose[part.mesh].cacheToWorld = glm::mat4(1);
        }
    }
    return pose;
}

MeshPose CacheSource::tangentPose(const Part& part, MeshPose pose) const {
    if (const Mesh& mesh = rig().meshes[part.mesh]; pose.cached) {
        CacheSample vertices{pose.cached->positions};
        vertices.normals.assign_range(generateTangents({.indices = mesh.indices,
                                                        .positions = vertices.positions,
                                                        .normals = pose.cached->normals,
                                                        .uvs = mesh.uvs}));
        pose.cached = std::make_shared<CacheSample>(std::move(vertices));
    }
    return pose;
}

void CacheSource::sample(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const {
    block.reshape(static_cast<int>(instants.size()), std::max(texels, vertexCount()), hasTangents());
    block.clearFrom(vertexCount());
    // One frame is posed at a time, since a cache's pose is as large as its vertices.
    for (int frame = 0; frame < block.frames(); ++frame) {
        const Pose pose = poseAt(instants[frame]);
        for (const Part& part : parts()) {
            const auto write = [&](const Mesh& mesh, std::span<const RestVertex> rest, const MeshPose& own,
                                   const DeltaPlanes& out) {
                parallelRuns(rest.size(), 16384, [&](std::size_t begin, std::size_t end) {
                    writeDeltasPlainly({mesh,
                                        rest,
                                        std::array{&own},
                                        static_cast<int>(begin),
                                        static_cast<int>(end),
                                        {out.plane(frame, 0) + part.firstVertex, out.stride}});
                });
            };
            write(rig().meshes[part.mesh], part.rest, pose[part.mesh], block.deltas());
            if (hasTangents()) {
                write(part.tangentMesh, part.tangentRest, tangentPose(part, pose[part.mesh]), block.tangents());
            }
        }
    }
}

Snapshot CacheSource::snapshot(const Instant& instant, std::span<const int> vertices) const {
    Snapshot taken{.nodes = nodeMatrices(instant)};
    taken.pose =
        vertices.empty() ? ClipSampler(rig(), *instant.section).skinPose(instant.time, taken.nodes) : poseAt(instant);
    Pose tangents(hasTangents() ? taken.pose.size() : 0);
    for (const Part& part : hasTangents() ? std::span(parts()) : std::span<const Part>()) {
        tangents[part.mesh] = tangentPose(part, taken.pose[part.mesh]);
    }
    taken.vertices = poseVertices(taken.pose, tangents, vertices);
    if (found_ && found_->shapeCount > 0) {
        Pose skinned = ClipSampler(found_->rig, *instant.section).skinPose(instant.time, taken.nodes);
        for (auto [own, other] : std::views::zip(taken.pose, skinned)) {
            own.morphWeights = std::move(other.morphWeights);
        }
    }
    return taken;
}

std::vector<glm::mat4> CacheSource::nodeMatrices(const Instant& instant) const {
    return ClipSampler(skinned(), *instant.section).world(instant.time);
}

Result<Skeleton> CacheSource::skeleton() const {
    RK_TRY(own, RigSource::skeleton());
    own.rig = &skinned();
    for (const CacheChannel& channel : std::views::transform(rig().clips, &Clip::caches) | std::views::join) {
        if (std::ranges::binary_search(own.meshes, channel.mesh)) {
            own.isCached = true;
            if (channel.hasColours) {
                own.colouredMeshes.insert(channel.mesh);
            }
        }
    }
    return std::move(own);
}

} // namespace rigkiln
