#include "core/baking/sources/rig_source.h"

#include "core/assets/rig/tangents.h"
#include "core/baking/sources/clip_sampler.h"
#include "core/base/parallel.h"

namespace rigkiln {

namespace {

/// Vertices in one task: enough to make laying out the joints cheap beside them.
constexpr std::size_t verticesPerTask = 16384;

} // namespace

RigSource::RigSource(const Rig& rig, std::span<const int> meshes, bool tangents) : rig_(rig) {
    const Pose pose = evaluatePose(rig);
    std::size_t count = 0;
    for (const int mesh : meshes) {
        Part& part = parts_.emplace_back(mesh, count, restVertices(rig.meshes[mesh], pose[mesh]));
        if (tangents) {
            part.tangentMesh = withTangentsAsNormals(rig.meshes[mesh]);
            part.tangentRest = restVertices(part.tangentMesh, pose[mesh]);
        }
        count += part.rest.size();
    }
    std::array streams{VertexPlanes(count), VertexPlanes(count), VertexPlanes(tangents ? count : 0)};
    for (const Part& part : parts_) {
        for (std::size_t i = 0; i < part.rest.size(); ++i) {
            streams[0].set(part.firstVertex + i, part.rest[i].position);
            streams[1].set(part.firstVertex + i, part.rest[i].normal);
            if (tangents) {
                streams[2].set(part.firstVertex + i, part.tangentRest[i].normal);
            }
        }
    }
    setRest(std::move(streams));
}

Rig RigSource::restMesh(const VatLayout& lookups) const {
    Rig result{.name = rig_.name, .materials = rig_.materials, .textures = rig_.textures};
    for (const Part& part : parts_) {
        const Mesh& source = rig_.meshes[part.mesh];
        Mesh mesh{.name = source.name,
                  .node = static_cast<int>(result.nodes.size()),
                  .material = source.material,
                  .indices = source.indices,
                  .uvs = source.uvs,
                  .furtherUvs = source.furtherUvs,
                  .colours = source.colours,
                  .alphas = source.alphas};
        for (int vertex = 0; vertex < source.vertexCount(); ++vertex) {
            mesh.positions.push_back(part.rest[vertex].position);
            mesh.normals.push_back(part.rest[vertex].normal);
            mesh.lookups.push_back(lookups.lookupUv(static_cast<int>(part.firstVertex) + vertex));
            if (hasTangents()) {
                mesh.tangents.emplace_back(part.tangentRest[vertex].normal,
                                           part.tangentMesh.tangents[vertex].w < 0 ? -1 : 1);
            }
        }
        bindRigidly(mesh);
        result.nodes.push_back({.name = source.name});
        result.meshes.push_back(std::move(mesh));
    }
    return result;
}

void RigSource::sample(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const {
    std::vector<Pose> poses(instants.size());
    std::ranges::transform(instants, poses.begin(),
                           [&](const Instant& at) { return ClipSampler(rig_, *at.section).pose(at.time); });
    block.reshape(static_cast<int>(instants.size()), std::max(texels, vertexCount()), hasTangents());
    block.clearFrom(vertexCount());

    std::vector<const MeshPose*> frames(poses.size());
    for (const Part& part : parts_) {
        std::ranges::transform(poses, frames.begin(), [&](const Pose& pose) { return &pose[part.mesh]; });
        const auto run = [&](const Mesh& mesh, std::span<const RestVertex> rest, DeltaPlanes out) {
            out.data += part.firstVertex;
            parallelRuns(rest.size(), verticesPerTask, [&](std::size_t begin, std::size_t end) {
                writeDeltas({mesh, rest, frames, static_cast<int>(begin), static_cast<int>(end), out});
            });
        };
        run(rig_.meshes[part.mesh], part.rest, block.deltas());
        run(part.tangentMesh, part.tangentRest, block.tangents());
    }
    for (int i = 0; i < block.frames(); ++i) {
        afterSkinning(instants[i], poses[i], block, i);
    }
}

std::vector<float> RigSource::keyTimes(const ClipSection& section) const {
    return ClipSampler(rig_, section).keyTimes();
}

std::vector<float> RigSource::stepTimes(const ClipSection& section) const {
    return ClipSampler(rig_, section).stepTimes();
}

bool RigSource::bendsBetweenKeys() const {
    return std::ranges::any_of(parts_, [&](const Part& part) { return rig_.meshes[part.mesh].dualWeight > 0; });
}

Snapshot RigSource::snapshot(const Instant& instant, std::span<const int> vertices) const {
    const ClipSampler sampler(rig_, *instant.section);
    Snapshot taken{.nodes = sampler.world(instant.time)};
    taken.pose = sampler.pose(instant.time, taken.nodes);
    taken.vertices = poseVertices(taken.pose, taken.pose, vertices);
    return taken;
}

std::vector<std::array<glm::vec3, 3>> RigSource::poseVertices(const Pose& pose, const Pose& tangents,
                                                              std::span<const int> vertices) const {
    std::vector<std::array<glm::vec3, 3>> all;
    all.reserve(vertices.size());
    for (const int vertex : vertices) {
        const Part& part = partWith(vertex);
        const int own = vertex - static_cast<int>(part.firstVertex);
        const PosedVertex posed = deformVertex(rig_.meshes[part.mesh], pose[part.mesh], own);
        all.push_back({posed.position, posed.normal * part.rest[own].normalScale});
        if (hasTangents()) {
            all.back()[2] =
                deformVertex(part.tangentMesh, tangents[part.mesh], own).normal * part.tangentRest[own].normalScale;
        }
    }
    return all;
}

std::vector<glm::mat4> RigSource::nodeMatrices(const Instant& instant) const {
    return ClipSampler(rig_, *instant.section).world(instant.time);
}

int RigSource::findRoot(const ClipSection& section, float minTravel) const {
    return findTravellingNode(rig_, section.clip, section.range, minTravel);
}

glm::vec3 RigSource::travel(const Instant& instant) const {
    return ClipSampler(rig_, *instant.section).travel(instant.time);
}

Result<Skeleton> RigSource::skeleton() const {
    return Skeleton{&rig_, {std::from_range, std::views::transform(parts_, &Part::mesh)}};
}

} // namespace rigkiln
