#include "core/playback/lod/simplifier.h"

#include "core/base/parallel.h"
#include "core/playback/lod/uv_seams.h"

#include <meshoptimizer.h>

namespace rigkiln {

MeshTriangles trianglesOf(std::span<const Mesh> meshes) {
    return {std::from_range, std::views::transform(meshes, &Mesh::indices)};
}

Simplifier::Simplifier(std::span<const Mesh> meshes, const PlayedPositions& played, Keeps keeps)
    : size_(boundsOf(played.frames[0]).diagonal()), keeps_(keeps), full_(trianglesOf(meshes)) {
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        const std::uint32_t start = played.starts[i];
        inputs_.push_back(inputFor(meshes[i], played, start));
        if (keeps == Keeps::ShapeAlone) {
            std::ranges::transform(full_[i], full_[i].begin(),
                                   [&](std::uint32_t index) { return played.twins[start + index] - start; });
        }
    }
}

Simplifier::Input Simplifier::inputFor(const Mesh& mesh, const PlayedPositions& played, std::uint32_t start) const {
    const std::span first = std::span(played.frames[0]).subspan(start, mesh.positions.size());
    Input input{.flags = keeps_ == Keeps::Seams ? protectSeams(mesh) : std::vector<unsigned char>(first.size()),
                .positions = {std::from_range, first}};
    // Weights are against positions that meshoptimizer has scaled to a unit box.
    const float extent = std::max(boundsOf(first).longestSide(), 1e-6f * size_);
    const float look = keeps_ == Keeps::ShapeAlone ? 0 : size_ / extent;
    input.weights.fill(0.1f / extent);
    std::fill_n(input.weights.begin(), 3, 0.01f * look);    // These weigh the normals.
    std::fill_n(input.weights.begin() + 3, 5, 0.1f * look); // These weigh the colours and UVs.
    for (int i = 0; i < mesh.vertexCount(); ++i) {
        const glm::vec3 colour = mesh.colours.empty() ? glm::vec3(0) : mesh.colours[i];
        const glm::vec2 uv = mesh.uvs.empty() ? glm::vec2(0) : mesh.uvs[i];
        input.attributes.insert(input.attributes.end(), {mesh.normals[i].x, mesh.normals[i].y, mesh.normals[i].z,
                                                         colour.r, colour.g, colour.b, uv.x, uv.y});
        for (std::size_t pose = 1; pose <= poses; ++pose) {
            const glm::vec3 moved = played.frames[pose * played.frames.size() / (poses + 1)][start + i] - first[i];
            input.attributes.insert(input.attributes.end(), {moved.x, moved.y, moved.z});
        }
    }
    return input;
}

MeshTriangles Simplifier::simplify(MeshTriangles triangles, float error) const {
    constexpr unsigned options = meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive | meshopt_SimplifyPrune;
    parallelEach(triangles.size(), [&](std::size_t mesh) {
        const Input& input = inputs_[mesh];
        if (std::vector<std::uint32_t>& indices = triangles[mesh]; !indices.empty()) {
            indices.resize(meshopt_simplifyWithAttributes(
                indices.data(), indices.data(), indices.size(), &input.positions[0].x, input.positions.size(),
                sizeof(glm::vec3), input.attributes.data(), sizeof(input.weights), input.weights.data(),
                input.weights.size(), input.flags.data(), 0, error * size_, options, nullptr));
        }
    });
    return triangles;
}

void Simplifier::lock(std::size_t mesh, std::uint32_t vertex) {
    inputs_[mesh].flags[vertex] |= meshopt_SimplifyVertex_Lock;
}

} // namespace rigkiln
