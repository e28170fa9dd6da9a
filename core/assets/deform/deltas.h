#pragma once

#include "core/assets/rig/pose.h"

namespace rigkiln {

/// What a vertex's deltas are measured from.
struct RestVertex {
    glm::vec3 position; ///< The rest position, in world space.
    glm::vec3 normal;   ///< The rest normal, of length 1.
    /// Takes out the scale that the joints have at rest (a file's unit, or its quantisation), so that the
    /// normal's delta is zero there.
    float normalScale;
};

[[nodiscard]] std::vector<RestVertex> restVertices(const Mesh& mesh, const MeshPose& rest);

/// Many frames of deltas. Each frame has six planes of one float a vertex: position x, y, z, then normal x, y, z.
struct DeltaPlanes {
    static constexpr int perFrame = 6;

    float* data = nullptr;
    std::size_t stride = 0; ///< The number of floats from one plane to the next.

    [[nodiscard]] float* plane(std::size_t frame, int component) const {
        return data + (frame * perFrame + component) * stride;
    }
};

/// Poses vertices `begin` to `end` of a mesh at several instants, and writes how far each is from rest.
struct DeltaJob {
    const Mesh& mesh;
    std::span<const RestVertex> rest;
    std::span<const MeshPose* const> frames;
    int begin = 0;
    int end = 0;
    DeltaPlanes out; ///< The output planes, indexed by the mesh's vertex numbers.
};

/// Writes the deltas with deformVertex, one vertex and frame at a time. It is the reference that writeDeltas is
/// tested against.
void writeDeltasPlainly(const DeltaJob& job);

/// Writes the deltas on one thread, with a frame in each SIMD lane: a vertex's joints are the same in every
/// frame, so nothing is gathered. It is fastest with a multiple of eight frames. A frame's result does not depend
/// on its neighbours.
void writeDeltas(const DeltaJob& job);

} // namespace rigkiln
