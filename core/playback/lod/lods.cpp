#include "core/playback/lod/lods.h"

#include "core/base/parallel.h"
#include "core/playback/lod/halving.h"
#include "core/playback/lod/surface_distance.h"
#include "core/playback/lod/uv_seams.h"

#include <numeric>

namespace rigkiln {

namespace {

void addPart(Lod& lod, int mesh, std::vector<std::uint32_t> indices, const PlayedPositions& played) {
    if (indices.empty()) {
        return;
    }
    const std::uint32_t start = played.starts[mesh];
    LodPart& part = lod.parts.emplace_back(mesh, std::move(indices));
    std::vector<int> places(played.starts[mesh + 1] - start, -1);
    for (const std::uint32_t index : part.indices) {
        const std::uint32_t twin = played.twins[start + index] - start;
        if (places[twin] < 0) {
            places[twin] = static_cast<int>(part.points.size());
            part.points.push_back(twin);
        }
        part.corners.push_back(places[twin]);
    }
    lod.triangles += static_cast<int>(part.indices.size() / 3);
}

/// A level's indices, with the vertices numbered through all meshes.
std::vector<std::uint32_t> allIndices(const Lod& lod, const PlayedPositions& played) {
    std::vector<std::uint32_t> indices;
    for (const LodPart& part : lod.parts) {
        for (const std::uint32_t index : part.indices) {
            indices.push_back(played.starts[part.mesh] + index);
        }
    }
    return indices;
}

void measureEdges(Lod& lod, const PlayedPositions& played) {
    const std::vector<std::uint32_t> indices = allIndices(lod, played);
    double sum = 0;
    for (const std::vector<glm::vec3>& positions : played.frames) {
        for (std::size_t i = 0; i < indices.size(); ++i) {
            const float length = glm::distance(positions[indices[i]], positions[indices[i % 3 == 2 ? i - 2 : i + 1]]);
            lod.longestEdge = std::max(lod.longestEdge, length + 2 * played.stray);
            sum += length;
        }
    }
    lod.meanEdge =
        static_cast<float>(sum / static_cast<double>(std::max<std::size_t>(indices.size() * played.frames.size(), 1)));
}

/// The points that a surface is probed at, each the mean of the different vertices among three: every corner once, and
/// the centre and the middles of the edges of each triangle with an edge over `small`.
std::vector<glm::uvec3> probesOf(std::span<const std::uint32_t> indices, const PlayedPositions& played, float small) {
    std::vector<std::array<std::uint32_t, 3>> probes;
    const std::vector<glm::vec3>& at = played.frames[0];
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        std::array corners{played.twins[indices[i]], played.twins[indices[i + 1]], played.twins[indices[i + 2]]};
        std::ranges::sort(corners);
        const auto [a, b, c] = corners;
        probes.insert(probes.end(), {{a, a, a}, {b, b, b}, {c, c, c}});
        if (std::max({glm::distance(at[a], at[b]), glm::distance(at[b], at[c]), glm::distance(at[c], at[a])}) > small) {
            probes.insert(probes.end(), {{a, b, c}, {a, b, b}, {b, c, c}, {a, c, c}});
        }
    }
    std::ranges::sort(probes);
    probes.erase(std::ranges::unique(probes).begin(), probes.end());
    std::vector<glm::uvec3> unique(probes.size());
    std::ranges::transform(probes, unique.begin(),
                           [](const auto& probe) { return glm::uvec3(probe[0], probe[1], probe[2]); });
    return unique;
}

/// The Hausdorff distance, between the probes of each and the surface of the other, in its worst frame.
float measureError(const Lod& lod, const Lod& full, const PlayedPositions& played) {
    const std::array indices{allIndices(full, played), allIndices(lod, played)};
    const float size = boundsOf(played.frames[0]).diagonal();
    float error = 0;
    for (const int from : {0, 1}) {
        // No point of a triangle is further from a corner than its longest edge, so small ones add little.
        const std::vector<glm::uvec3> probes =
            probesOf(indices[from], played, from == 0 ? std::min(lod.meanEdge, size / 30) : error);
        std::vector<glm::vec3> points(probes.size());
        SurfaceDistance surface(indices[1 - from], played.frames[0]);
        for (const std::vector<glm::vec3>& at : played.frames) {
            std::ranges::transform(probes, points.begin(), [&](glm::uvec3 p) {
                return p.y == p.z ? (at[p.x] + at[p.y]) / 2.0f : (at[p.x] + at[p.y] + at[p.z]) / 3.0f;
            });
            error = surface.furthest(points, at, error);
        }
    }
    return error;
}

/// Appends the `tried` levels that save a quarter of the triangles or more, with their errors.
void addWorthwhile(std::vector<Lod>& lods, std::vector<Lod> tried, const PlayedPositions& played) {
    const std::size_t first = lods.size();
    for (Lod& lod : tried) {
        if (lod.triangles > 0 && 4 * std::int64_t{lod.triangles} <= 3 * std::int64_t{lods.back().triangles}) {
            lods.push_back(std::move(lod));
        }
    }
    parallelEach(lods.size() - first, [&](std::size_t i) {
        measureEdges(lods[first + i], played);
        lods[first + i].error = measureError(lods[first + i], lods[0], played);
    });
}

Lod lodOf(MeshTriangles triangles, const PlayedPositions& played) {
    Lod lod;
    for (int i = 0; i < std::ssize(triangles); ++i) {
        addPart(lod, i, std::move(triangles[i]), played);
    }
    return lod;
}

Lod fullDetail(std::span<const Mesh> meshes, const PlayedPositions& played) {
    return lodOf(trianglesOf(meshes), played);
}

/// Levels whose allowed error starts at 1/2048 of the character's size, and doubles at every second one. Each is made
/// from the last, which is much quicker than from the start.
std::vector<Lod> simplifyInSteps(std::span<const Mesh> meshes, const PlayedPositions& played, int count, Keeps keeps) {
    const Simplifier simplifier(meshes, played, keeps);
    std::vector<Lod> tried;
    MeshTriangles triangles = simplifier.fullDetail();
    for (int step = 0; step < count && simplifier.size() > 0; ++step) {
        triangles = simplifier.simplify(std::move(triangles), std::exp2(static_cast<float>(step) / 2 - 11));
        tried.push_back(lodOf(triangles, played));
    }
    return tried;
}

void addCoarser(std::vector<Lod>& lods, std::span<const Mesh> meshes, const CrowdProxy* proxy,
                const PlayedPositions& played) {
    const float size = boundsOf(played.frames[0]).diagonal();
    std::vector<Lod> untextured{lods[0]};
    addWorthwhile(lods, simplifyInSteps(meshes, played, 13, Keeps::Seams),
                  played); // The error goes up to 1/32 of the size.
    // Past this, whole parts go missing.
    std::erase_if(lods, [&](const Lod& lod) { return lod.error > size / 25; });

    std::vector<Lod> proxies(proxy != nullptr ? proxy->levels.size() : 0);
    for (std::size_t i = 0; i < proxies.size(); ++i) {
        addPart(proxies[i], static_cast<int>(meshes.size()), proxy->levels[i], played);
    }
    addWorthwhile(untextured, std::move(proxies), played);
    for (Lod& lod : untextured | std::views::drop(1)) {
        lod.error = std::max(lod.error, lod.meanEdge / 2); // A colour is known only at the vertices.
        lods.push_back(std::move(lod));
    }
    std::ranges::stable_sort(lods, std::greater(), &Lod::triangles);
    // A level that is no more exact than a coarser one would never be chosen.
    for (std::size_t i = lods.size() - 1; i > 1; --i) {
        if (lods[i - 1].error >= lods[i].error) {
            lods.erase(lods.begin() + static_cast<std::ptrdiff_t>(i) - 1);
        }
    }
    if (lods.size() > maxLods) {
        lods.erase(lods.begin() + 1, lods.end() - (maxLods - 1));
    }
}

} // namespace

std::vector<Lod> halveRepeatedly(const Vat& vat, int count) {
    std::vector<int> clips(vat.descriptor.clips.size());
    std::ranges::iota(clips, 0);
    const std::vector<Mesh>& meshes = vat.mesh->meshes;
    const PlayedPositions played(vat, clips);
    std::vector<Lod> lods{fullDetail(meshes, played)};
    std::vector<Lod> tried;
    for (MeshTriangles& level : halvedLevels(meshes, played, count)) {
        tried.push_back(lodOf(std::move(level), played));
    }
    addWorthwhile(lods, std::move(tried), played);
    return {lods.begin() + 1, lods.end()};
}

Rig meshOf(const Lod& lod, const Rig& full) {
    Rig rig{.name = full.name, .materials = full.materials, .textures = full.textures};
    for (const LodPart& part : lod.parts) {
        Mesh& mesh = rig.meshes.emplace_back(withMendedSeams(full.meshes[part.mesh], part.indices));
        mesh.node = static_cast<int>(rig.nodes.size());
        bindRigidly(mesh);
        rig.nodes.push_back({.name = mesh.name});
    }
    return rig;
}

std::vector<std::vector<std::uint32_t>> simplifyShape(const Vat& vat, const PlayedPositions& played) {
    std::vector<std::vector<std::uint32_t>> levels;
    // The allowed errors are from 1/181 to 1/64 of the size. Finer levels need textures, and coarser ones lose whole
    // parts.
    for (const Lod& lod : simplifyInSteps(vat.mesh->meshes, played, 11, Keeps::ShapeAlone) | std::views::drop(7)) {
        levels.push_back(allIndices(lod, played));
    }
    return levels;
}

std::vector<Lod> makeLods(const Vat& vat, PlayedPositions played, bool simplify, const CrowdProxy* proxy) {
    if (proxy != nullptr) {
        played.addMesh(vat, proxy->mesh);
    }
    std::vector<Lod> lods{fullDetail(vat.mesh->meshes, played)};
    if (simplify) {
        addCoarser(lods, vat.mesh->meshes, proxy, played);
    }
    measureEdges(lods[0], played);
    return lods;
}

} // namespace rigkiln
