#include "core/playback/lod/uv_seams.h"

#include "core/base/disjoint_sets.h"
#include "core/base/views.h"

#include <meshoptimizer.h>

#include <map>

namespace rigkiln {
namespace {

/// Tells which of a mesh's vertices have a seam between them.
class Seams {
public:
    explicit Seams(const Mesh& mesh) : mesh_(mesh) {
        DisjointSets charts(mesh.positions.size());
        std::map<std::tuple<std::uint32_t, float, float>, std::uint32_t> firsts;
        for (std::uint32_t vertex = 0; const std::uint32_t twin : firstAtSamePlace(mesh.positions)) {
            const glm::vec2 uv = uvOf(vertex);
            charts.join(vertex, firsts.try_emplace({twin, uv.x, uv.y}, vertex).first->second);
            ++vertex;
        }
        for (const auto corners : chunks(mesh.indices, 3)) {
            for (std::size_t k = 0; k < 3; ++k) {
                charts.join(corners[k], corners[0]);
                longestStep_ = std::max(longestStep_, 2 * glm::distance(uvOf(corners[k]), uvOf(corners[(k + 1) % 3])));
            }
        }
        charts_ = charts.numbered();
    }

    [[nodiscard]] bool liesBetween(std::uint32_t a, std::uint32_t b) const {
        const float step = glm::distance(uvOf(a), uvOf(b));
        return step > (charts_[a] == charts_[b] ? longestStep_ : 0);
    }

private:
    [[nodiscard]] glm::vec2 uvOf(std::uint32_t vertex) const { return mesh_.uvPairAt(static_cast<int>(vertex)); }

    const Mesh& mesh_;
    std::vector<std::uint32_t> charts_; ///< The number of the connected piece of the UVs that each vertex is in.
    /// A longer step in one chart is from one of its ends to the other, as across the cut of a cylinder.
    float longestStep_ = 0.5f;
};

} // namespace

std::vector<unsigned char> protectSeams(const Mesh& mesh) {
    std::vector<unsigned char> flags(mesh.positions.size());
    for (int vertex = 0; const std::uint32_t twin : firstAtSamePlace(mesh.positions)) {
        if (mesh.uvPairAt(vertex) != mesh.uvPairAt(static_cast<int>(twin))) {
            flags[vertex] = flags[twin] = meshopt_SimplifyVertex_Protect;
        }
        ++vertex;
    }
    return flags;
}

Mesh withMendedSeams(const Mesh& full, std::span<const std::uint32_t> indices) {
    const Seams seams(full);
    Mesh mesh = full;
    mesh.indices.clear();
    std::vector<std::uint32_t> kept;
    // Each new vertex's index, by the vertex that it copies and the one whose UVs it takes.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> places;
    for (const auto corners : chunks(indices, 3)) {
        const std::uint32_t anchor = seams.liesBetween(corners[1], corners[2]) ? corners[0] : corners[1];
        for (const std::uint32_t corner : corners) {
            const std::uint32_t donor = seams.liesBetween(corner, anchor) ? anchor : corner;
            const auto [place, isNew] = places.try_emplace({corner, donor}, kept.size());
            mesh.indices.push_back(place->second);
            if (isNew) {
                kept.push_back(corner);
            }
        }
    }
    keepVertices(mesh, kept);
    for (const auto& [vertices, place] : places) {
        if (vertices.first != vertices.second) {
            mesh.uvs[place] = full.uvs[vertices.second];
        }
    }
    return mesh;
}

} // namespace rigkiln
