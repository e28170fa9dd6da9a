#include "core/crowd/lods.h"

#include "core/base/parallel.h"
#include "core/crowd/surface_distance.h"

#include <meshoptimizer.h>

#include <numeric>

namespace rigkiln {

namespace {

/// The clips' frames, with the vertices of all meshes numbered through.
struct Animation {
    std::vector<std::uint32_t> starts{0};       ///< Each mesh's first vertex, then the end.
    std::vector<std::uint32_t> twins;           ///< The mesh's first vertex that is in the same place in every frame.
    std::vector<std::vector<glm::vec3>> frames; ///< Evenly thinned, if all would be too many.
    float stray = 0;                            ///< The furthest that a vertex moves to a frame that was left out.

    Animation(const Vat& vat, std::span<const int> clips) {
        for (const Mesh& mesh : vat.mesh->meshes) {
            for (const std::uint32_t twin : firstAtSamePlace(mesh.positions)) {
                twins.push_back(starts.back() + twin);
            }
            starts.push_back(static_cast<std::uint32_t>(twins.size()));
        }
        for (const int clip : clips) {
            constexpr std::size_t budget = 8'000'000; // Vertex-frames: 96 MB.
            const FrameRange range = vat.shape.clips[clip].frames;
            const std::size_t step = 1 + range.count * clips.size() * twins.size() / budget;
            for (int frame = 0; frame < range.count; ++frame) {
                add(vat.positionsAt(range.first + frame), frame % step == 0);
            }
        }
    }

    void add(std::vector<glm::vec3> positions, bool keep) {
        for (std::uint32_t i = 0; i < twins.size(); ++i) {
            twins[i] = positions[twins[i]] == positions[i] ? twins[i] : i;
            stray = keep ? stray : std::max(stray, glm::distance(positions[i], frames.back()[i]));
        }
        if (keep) {
            frames.push_back(std::move(positions));
        }
    }
};

void addPart(Lod& lod, int mesh, std::vector<std::uint32_t> indices, const Animation& animation) {
    if (indices.empty()) {
        return;
    }
    const std::uint32_t start = animation.starts[mesh];
    LodPart& part = lod.parts.emplace_back(mesh, std::move(indices));
    std::vector<int> places(animation.starts[mesh + 1] - start, -1);
    for (const std::uint32_t index : part.indices) {
        const std::uint32_t twin = animation.twins[start + index] - start;
        if (places[twin] < 0) {
            places[twin] = static_cast<int>(part.points.size());
            part.points.push_back(twin);
        }
        part.corners.push_back(places[twin]);
    }
    lod.triangles += static_cast<int>(part.indices.size() / 3);
}

/// Numbered through all meshes.
std::vector<std::uint32_t> allIndices(const Lod& lod, const Animation& animation) {
    std::vector<std::uint32_t> indices;
    for (const LodPart& part : lod.parts) {
        for (const std::uint32_t index : part.indices) {
            indices.push_back(animation.starts[part.mesh] + index);
        }
    }
    return indices;
}

void measureEdges(Lod& lod, const Animation& animation) {
    const std::vector<std::uint32_t> indices = allIndices(lod, animation);
    double sum = 0;
    for (const std::vector<glm::vec3>& positions : animation.frames) {
        for (std::size_t i = 0; i < indices.size(); ++i) {
            const float length = glm::distance(positions[indices[i]], positions[indices[i % 3 == 2 ? i - 2 : i + 1]]);
            lod.longestEdge = std::max(lod.longestEdge, length + 2 * animation.stray);
            sum += length;
        }
    }
    lod.meanEdge = static_cast<float>(
        sum / static_cast<double>(std::max<std::size_t>(indices.size() * animation.frames.size(), 1)));
}

/// Each triangle's corners, its centre and the middles of its edges.
std::vector<glm::vec3> probes(std::span<const std::uint32_t> indices, std::span<const glm::vec3> positions) {
    std::vector<glm::vec3> points;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const glm::vec3 a = positions[indices[i]];
        const glm::vec3 b = positions[indices[i + 1]];
        const glm::vec3 c = positions[indices[i + 2]];
        points.insert(points.end(), {a, b, c, (a + b + c) / 3.0f, (a + b) / 2.0f, (b + c) / 2.0f, (c + a) / 2.0f});
    }
    return points;
}

/// The Hausdorff distance, between the probes of each and the surface of the other, in its worst frame.
float measureError(const Lod& lod, const Lod& full, const Animation& animation) {
    const std::array indices{allIndices(lod, animation), allIndices(full, animation)};
    float error = 0;
    for (const int from : {0, 1}) {
        SurfaceDistance surface(indices[1 - from], animation.frames[0]);
        for (const std::vector<glm::vec3>& positions : animation.frames) {
            error = surface.furthest(probes(indices[from], positions), positions, error);
        }
    }
    return error;
}

/// Simplifies one mesh. Its places in other poses go in as attributes, so that edges stay where joints bend.
class Simplifier {
public:
    Simplifier(const Mesh& mesh, const Animation& animation, std::uint32_t start, float size) : mesh_(mesh) {
        const std::vector<glm::vec3>& first = animation.frames[0];
        positions_.assign(&first[start], &first[start] + mesh.vertexCount());
        // Weights are against positions that meshoptimizer has scaled to a unit box.
        const float extent =
            std::max(meshopt_simplifyScale(&positions_[0].x, positions_.size(), sizeof(glm::vec3)), 1e-6f * size);
        weights_.fill(0.1f / extent);
        std::fill_n(weights_.begin(), 3, 0.01f * size / extent);    // Normals.
        std::fill_n(weights_.begin() + 3, 5, 0.1f * size / extent); // Colours and UVs.
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            const glm::vec3 colour = mesh.colours.empty() ? glm::vec3(0) : mesh.colours[i];
            const glm::vec2 uv = mesh.uvs.empty() ? glm::vec2(0) : mesh.uvs[i];
            attributes_.insert(attributes_.end(), {mesh.normals[i].x, mesh.normals[i].y, mesh.normals[i].z, colour.r,
                                                   colour.g, colour.b, uv.x, uv.y});
            for (std::size_t pose = 1; pose <= poses; ++pose) {
                const glm::vec3 moved =
                    animation.frames[pose * animation.frames.size() / (poses + 1)][start + i] - first[start + i];
                attributes_.insert(attributes_.end(), {moved.x, moved.y, moved.z});
            }
        }
    }

    [[nodiscard]] std::vector<std::uint32_t> simplify(float error) const {
        std::vector<std::uint32_t> indices(mesh_.indices.size());
        indices.resize(meshopt_simplifyWithAttributes(
            indices.data(), mesh_.indices.data(), indices.size(), &positions_[0].x, positions_.size(),
            sizeof(glm::vec3), attributes_.data(), sizeof(weights_), weights_.data(), weights_.size(), nullptr, 0,
            error, meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive | meshopt_SimplifyPrune, nullptr));
        return indices;
    }

private:
    static constexpr std::size_t poses = 6;

    const Mesh& mesh_;
    std::vector<glm::vec3> positions_;
    std::vector<float> attributes_;
    std::array<float, 8 + 3 * poses> weights_{};
};

void addCoarser(std::vector<Lod>& lods, std::span<const Mesh> meshes, const Animation& animation) {
    constexpr int fewestTriangles = 64; // Fewer would still take a whole group of threads.
    const float size = boundsOf(animation.frames[0]).diagonal();
    std::vector<Simplifier> simplifiers;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        simplifiers.emplace_back(meshes[i], animation, animation.starts[i], size);
    }
    // From 1/2000 of the character's size to 1/8, in steps of the square root of 2.
    std::vector<Lod> tried(size > 0 ? 17 : 0);
    parallelEach(tried.size(), [&](std::size_t step) {
        for (int i = 0; i < std::ssize(meshes); ++i) {
            addPart(tried[step], i, simplifiers[i].simplify(size * std::exp2(static_cast<float>(step) / 2 - 11)),
                    animation);
        }
    });
    for (Lod& lod : tried) {
        const int last = lods.back().triangles;
        if (lod.triangles > 0 && last > fewestTriangles && 3 * std::int64_t{lod.triangles} <= 2 * std::int64_t{last} &&
            lods.size() < mostLods) {
            lods.push_back(std::move(lod));
        }
    }
    parallelEach(lods.size() - 1,
                 [&](std::size_t i) { lods[i + 1].error = measureError(lods[i + 1], lods[0], animation); });
    // A level that is no more exact than a coarser one would never be chosen.
    for (std::size_t i = lods.size() - 1; i > 1; --i) {
        if (lods[i - 1].error >= lods[i].error) {
            lods.erase(lods.begin() + static_cast<std::ptrdiff_t>(i) - 1);
        }
    }
}

} // namespace

std::vector<Lod> makeLods(const Vat& vat, std::span<const int> clips, bool simplify) {
    const Animation animation(vat, clips);
    const std::vector<Mesh>& meshes = vat.mesh->meshes;
    std::vector<Lod> lods(1);
    for (int i = 0; i < std::ssize(meshes); ++i) {
        addPart(lods[0], i, meshes[i].indices, animation);
    }
    if (simplify) {
        addCoarser(lods, meshes, animation);
    }
    parallelEach(lods.size(), [&](std::size_t i) { measureEdges(lods[i], animation); });
    return lods;
}

} // namespace rigkiln
