#include "core/vat/deformer.h"

#include "core/base/parallel.h"
#include "core/cloth/track.h"
#include "core/vat/plan.h"
#include "core/vat/vat.h"

namespace rigkiln {

namespace {

/// Vertices in one task: enough to make laying out the joints cheap beside them.
constexpr std::size_t verticesPerTask = 16384;

/// Cloth is kept at this rate and mixed between, whatever the bake's: the usual rates divide it.
constexpr float clothRate = 120;

/// The same bindings, turning the directions of `rest` in place of the vertices' normals.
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

} // namespace

Mesh withTangentsAsNormals(Mesh mesh) {
    if (mesh.tangents.empty()) {
        mesh.tangents = generateTangents(mesh);
    }
    mesh.normals.assign(mesh.tangents.begin(), mesh.tangents.end());
    for (MorphDelta& delta : mesh.morphDeltas.items) {
        delta.normal = glm::vec3(0);
    }
    return mesh;
}

Deformer::Deformer(const Rig& rig, std::span<const int> meshes, bool tangents, std::shared_ptr<const Cloth> cloth)
    : rig_(rig), tangents_(tangents), cloth_(std::move(cloth)), clothFrames_(rig.clips.size() + 1) {
    const Pose rest = evaluatePose(rig);
    for (const int mesh : meshes) {
        Part& part = parts_.emplace_back(mesh, vertexCount_, restVertices(rig.meshes[mesh], rest[mesh]));
        if (tangents) {
            part.tangentMesh = withTangentsAsNormals(rig.meshes[mesh]);
            part.tangentRest = restVertices(part.tangentMesh, rest[mesh]);
        }
        vertexCount_ += part.rest.size();
    }
    rest_ = {VertexPlanes(vertexCount_), VertexPlanes(vertexCount_), VertexPlanes(tangents ? vertexCount_ : 0)};
    for (const Part& part : parts_) {
        for (std::size_t i = 0; i < part.rest.size(); ++i) {
            restBounds_.add(part.rest[i].position);
            rest_[0].set(part.firstVertex + i, part.rest[i].position);
            rest_[1].set(part.firstVertex + i, part.rest[i].normal);
            if (tangents) {
                rest_[2].set(part.firstVertex + i, part.tangentRest[i].normal);
            }
        }
    }
}

std::vector<int> Deformer::meshes() const {
    std::vector<int> meshes(parts_.size());
    std::ranges::transform(parts_, meshes.begin(), &Part::mesh);
    return meshes;
}

Rig Deformer::restMesh(const VatLayout& lookups) const {
    Rig result{.name = rig_.name, .materials = rig_.materials, .textures = rig_.textures};
    for (const Part& part : parts_) {
        const Mesh& source = rig_.meshes[part.mesh];
        Mesh mesh{.name = source.name,
                  .node = static_cast<int>(result.nodes.size()),
                  .material = source.material,
                  .indices = source.indices,
                  .uvs = source.uvs,
                  .colours = source.colours};
        for (int vertex = 0; vertex < source.vertexCount(); ++vertex) {
            mesh.positions.push_back(part.rest[vertex].position);
            mesh.normals.push_back(part.rest[vertex].normal);
            mesh.secondUvs.push_back(lookups.lookupUv(static_cast<int>(part.firstVertex) + vertex));
            if (tangents_) {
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

void Deformer::pose(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const {
    std::vector<Pose> poses(instants.size());
    std::ranges::transform(instants, poses.begin(), [](const Instant& at) { return at.take->pose(at.time); });
    block.reshape(static_cast<int>(instants.size()), std::max(texels, vertexCount_), tangents_);
    block.clearFrom(vertexCount_);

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
    for (int i = 0; i < block.frames() && cloth_; ++i) {
        dress(instants[i], poses[i], i, block);
    }
}

std::vector<glm::vec3> Deformer::particlesAt(int clip, float time) const {
    const float duration = clip == restPose ? restClothSeconds : rig_.clips[clip].duration;
    const auto count = static_cast<int>(frameCountFor(duration, clothRate));
    ClothFrames& frames = clothFrames_[clip + 1];
    std::call_once(frames.simulated, [&] { frames.particles = bakeParticles(cloth_, clip, count, duration); });

    const FrameBlend blend = blendAt(duration > 0 ? time / duration : 0, {0, count});
    std::vector<glm::vec3> particles = frames.particles[blend.first];
    std::ranges::transform(particles, frames.particles[blend.second], particles.begin(),
                           [&](glm::vec3 a, glm::vec3 b) { return glm::mix(a, b, blend.share); });
    return particles;
}

std::vector<glm::vec3> Deformer::particlesAt(const Instant& instant) const {
    const Take& take = *instant.take;
    std::vector<glm::vec3> particles = particlesAt(take.clip(), take.start() + instant.time);
    if (const float share = take.closing(instant.time); share > 0) {
        const std::vector<glm::vec3> first = particlesAt(take.clip(), take.start());
        const std::vector<glm::vec3> last = particlesAt(take.clip(), take.start() + take.duration());
        const glm::vec3 travel = take.travel(take.duration());
        for (std::size_t i = 0; i < particles.size(); ++i) {
            particles[i] += share * (first[i] + travel - last[i]);
        }
    }
    return particles;
}

/// Writes over the deltas of the meshes that are cloth, in one frame of the block.
void Deformer::dress(const Instant& instant, const Pose& pose, int frame, const FrameBlock& block) const {
    const std::vector<glm::vec3> particles = particlesAt(instant);
    const glm::vec3 origin =
        cloth_->origin - (instant.take->inPlace ? instant.take->travel(instant.time) : glm::vec3(0));
    for (const ClothMesh& bound : cloth_->meshes) {
        const auto part = std::ranges::find(parts_, bound.mesh, &Part::mesh);
        if (part == parts_.end()) {
            continue;
        }
        const auto write = [&](const Mesh& mesh, std::span<const RestVertex> rest,
                               std::span<const VertexBinding> bindings, DeltaPlanes out) {
            PosedMesh posed = deformMesh(mesh, pose[bound.mesh]);
            followParticles(bindings, particles, origin, posed);
            for (std::size_t i = 0; i < rest.size(); ++i) {
                for (int axis = 0; axis < 3; ++axis) {
                    out.plane(frame, axis)[part->firstVertex + i] = posed.positions[i][axis] - rest[i].position[axis];
                    out.plane(frame, 3 + axis)[part->firstVertex + i] = posed.normals[i][axis] - rest[i].normal[axis];
                }
            }
        };
        write(rig_.meshes[bound.mesh], part->rest, bound.bindings, block.deltas());
        if (tangents_) {
            write(part->tangentMesh, part->tangentRest, withDirections(*cloth_, bound.bindings, part->tangentRest),
                  block.tangents());
        }
    }
}

std::vector<Deformer::Instant> instantsOf(const VatShape& shape, std::span<const Take> takes, FrameRange frames) {
    std::vector<Deformer::Instant> instants;
    for (int frame = frames.first; frame < frames.end(); ++frame) {
        const std::size_t index = shape.clipOf(frame);
        const FrameRange own = shape.clips[index].frames;
        instants.push_back({&takes[index], frameTime(frame - own.first, own.count, takes[index].duration())});
    }
    return instants;
}

} // namespace rigkiln
