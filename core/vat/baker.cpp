#include "core/vat/baker.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/cloth/track.h"
#include "core/vat/planes.h"

#include <algorithm>

namespace rigkiln {
namespace {

/// Vertices in one task: enough to make laying out the joints cheap beside them.
constexpr std::size_t verticesPerTask = 16384;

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

Baker::Baker(const Rig& rig, BakePlan plan) : rig_(rig), plan_(std::move(plan)), cloth_(plan_.sourceClips.size()) {
    const Pose rest = evaluatePose(rig);
    for (std::size_t i = 0; i < rig.meshes.size(); ++i) {
        Part& part = parts_.emplace_back(static_cast<int>(restPlanes_[0].size()), restVertices(rig.meshes[i], rest[i]));
        if (shape().streamCount > 2) {
            part.tangentMesh = withTangentsAsNormals(rig.meshes[i]);
            part.tangentRest = restVertices(part.tangentMesh, rest[i]);
        }
        for (const RestVertex& vertex : part.rest) {
            for (int axis = 0; axis < 3; ++axis) {
                restPlanes_[axis].push_back(vertex.position[axis]);
            }
        }
    }
}

Rig Baker::restMesh() const {
    Rig result{.name = rig_.name, .materials = rig_.materials, .textures = rig_.textures};
    for (int i = 0; i < std::ssize(parts_); ++i) {
        const Mesh& source = rig_.meshes[i];
        const Part& part = parts_[i];
        Mesh mesh{.name = source.name,
                  .node = i,
                  .material = source.material,
                  .indices = source.indices,
                  .uvs = source.uvs,
                  .colours = source.colours};
        for (int vertex = 0; vertex < source.vertexCount(); ++vertex) {
            mesh.positions.push_back(part.rest[vertex].position);
            mesh.normals.push_back(part.rest[vertex].normal);
            mesh.secondUvs.push_back(shape().layout.lookupUv(part.firstVertex + vertex));
            if (!part.tangentRest.empty()) {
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

std::size_t Baker::planeStride() const {
    constexpr std::size_t line = cacheLine / sizeof(float);
    // An odd number of lines keeps the planes from competing for the same cache sets.
    return (divideUp(shape().layout.texelsPerFrame(), line) | 1) * line;
}

std::size_t Baker::blockBytes(int frames) const {
    return planeStride() * DeltaPlanes::perFrame * frames * (shape().streamCount - 1) * sizeof(float);
}

std::size_t Baker::clipOf(int frame) const {
    const auto ends = [](const VatClip& clip) { return clip.frames.end(); };
    return std::ranges::upper_bound(shape().clips, frame, {}, ends) - shape().clips.begin();
}

Result<> Baker::pose(FrameRange frames, FrameBlock& block) const {
    std::vector<Pose> poses;
    for (int frame = frames.first; frame < frames.end(); ++frame) {
        const std::size_t index = clipOf(frame);
        const VatClip& clip = shape().clips[index];
        const float time = frameTime(frame - clip.frames.first, clip.frames.count, clip.duration);
        poses.push_back(evaluatePose(rig_, plan_.sourceClips[index], time));
    }
    block.frames_ = frames;
    block.memory_.makeRoom(blockBytes(frames.count) / sizeof(float));
    block.planes_ = {block.memory_.data(), planeStride()};
    block.tangents_ = {block.planes_.plane(frames.count, 0), planeStride()};
    for (int frame = 0; frame < frames.count * (shape().streamCount - 1); ++frame) {
        for (int component = 0; component < DeltaPlanes::perFrame; ++component) {
            float* plane = block.planes_.plane(frame, component);
            std::fill(plane + shape().vertexCount, plane + planeStride(), 0.0f);
        }
    }
    deform(poses, block);
    for (int i = 0; i < frames.count && plan_.cloth; ++i) {
        dress(poses[i], i, block);
    }
    return measure(block);
}

void Baker::deform(std::span<const Pose> poses, const FrameBlock& block) const {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const Part& part = parts_[i];
        std::vector<const MeshPose*> frames;
        for (const Pose& pose : poses) {
            frames.push_back(&pose[i]);
        }
        const auto run = [&](const Mesh& mesh, std::span<const RestVertex> rest, DeltaPlanes out) {
            out.data += part.firstVertex;
            parallelRuns(rest.size(), verticesPerTask, [&](std::size_t begin, std::size_t end) {
                writeDeltas({mesh, rest, frames, static_cast<int>(begin), static_cast<int>(end), out});
            });
        };
        run(rig_.meshes[i], part.rest, block.planes_);
        run(part.tangentMesh, part.tangentRest, block.tangents_);
    }
}

/// Writes over the deltas of the meshes that are cloth, in one frame of the block.
void Baker::dress(const Pose& pose, int frame, const FrameBlock& block) const {
    const Cloth& cloth = *plan_.cloth;
    const std::size_t index = clipOf(block.frames_.first + frame);
    const VatClip& clip = shape().clips[index];
    ClothFrames& frames = cloth_[index];
    std::call_once(frames.simulated, [&] {
        frames.particles = bakeParticles(plan_.cloth, plan_.sourceClips[index], clip.frames.count, clip.duration);
    });
    const std::vector<glm::vec3>& particles = frames.particles[block.frames_.first + frame - clip.frames.first];
    for (const ClothMesh& bound : cloth.meshes) {
        const Part& part = parts_[bound.mesh];
        const auto write = [&](const Mesh& mesh, std::span<const RestVertex> rest,
                               std::span<const VertexBinding> bindings, DeltaPlanes out) {
            PosedMesh posed = deformMesh(mesh, pose[bound.mesh]);
            followParticles(bindings, particles, cloth.origin, posed);
            for (std::size_t i = 0; i < rest.size(); ++i) {
                for (int axis = 0; axis < 3; ++axis) {
                    out.plane(frame, axis)[part.firstVertex + i] = posed.positions[i][axis] - rest[i].position[axis];
                    out.plane(frame, 3 + axis)[part.firstVertex + i] = posed.normals[i][axis] - rest[i].normal[axis];
                }
            }
        };
        write(rig_.meshes[bound.mesh], part.rest, bound.bindings, block.planes_);
        if (!part.tangentRest.empty()) {
            write(part.tangentMesh, part.tangentRest, withDirections(cloth, bound.bindings, part.tangentRest),
                  block.tangents_);
        }
    }
}

Result<> Baker::measure(FrameBlock& block) const {
    const VatFormat format = shape().format;
    const auto count = static_cast<std::size_t>(shape().vertexCount);
    block.bounds_.assign(block.frames_.count, {});
    for (int frame = 0; frame < block.frames_.count; ++frame) {
        const std::string& clip = shape().clips[clipOf(block.frames_.first + frame)].name;
        for (int plane = 0; plane < 3 * shape().streamCount; ++plane) {
            const std::span deltas(block.plane(static_cast<VatStream>(plane / 3), frame, plane % 3), count);
            const float largest = largestMagnitude(deltas);
            if (!std::isfinite(largest)) {
                return fail("clip \"{}\" gives a vertex a {} that is not a finite number", clip,
                            vatStreams.words[plane / 3]);
            }
            if (format == VatFormat::Exr16 && largest > largestHalf) {
                return fail("clip \"{}\" moves a vertex by {:.0f} units, and exr16 holds at most {}; bake as exr32",
                            clip, largest, largestHalf);
            }
            if (plane < 3) {
                std::tie(block.bounds_[frame].min[plane], block.bounds_[frame].max[plane]) =
                    storedRange(restPlanes_[plane], deltas, format);
            }
        }
    }
    return {};
}

VatShape Baker::boundedShape(std::span<const Box> frameBounds) const {
    VatShape bounded = shape();
    for (VatClip& clip : bounded.clips) {
        for (const Box& box : frameBounds.subspan(clip.frames.first, clip.frames.count)) {
            clip.bounds.add(box);
        }
    }
    return bounded;
}

} // namespace rigkiln
