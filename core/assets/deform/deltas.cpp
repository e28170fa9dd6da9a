#include "core/assets/deform/deltas.h"

#include "core/assets/deform/deform.h"
#include "core/base/maths.h"

namespace rigkiln {

std::vector<RestVertex> restVertices(const Mesh& mesh, const MeshPose& rest) {
    std::vector<RestVertex> vertices;
    vertices.reserve(mesh.positions.size());
    for (int i = 0; i < mesh.vertexCount(); ++i) {
        const PosedVertex posed = deformVertex(mesh, rest, i);
        const float length = glm::length(posed.normal);
        if (length > 1e-12f) {
            vertices.push_back({posed.position, posed.normal / length, 1 / length});
        } else { // A prop that is hidden at rest by a scale of zero.
            vertices.push_back({posed.position, unitOr(mesh.normals[i], {0, 1, 0}), 1});
        }
    }
    return vertices;
}

void writeDeltasPlainly(const DeltaJob& job) {
    for (std::size_t frame = 0; frame < job.frames.size(); ++frame) {
        for (int i = job.begin; i < job.end; ++i) {
            const PosedVertex posed = deformVertex(job.mesh, *job.frames[frame], i);
            const RestVertex& rest = job.rest[i];
            for (int axis = 0; axis < 3; ++axis) {
                job.out.plane(frame, axis)[i] = posed.position[axis] - rest.position[axis];
                job.out.plane(frame, 3 + axis)[i] = posed.normal[axis] * rest.normalScale - rest.normal[axis];
            }
        }
    }
}

} // namespace rigkiln
