#include "core/playback/lod/lods.h"

#include "core/base/parallel.h"
#include "core/playback/lod/surface_distance.h"
#include "core/playback/lod/uv_seams.h"

#include <meshoptimizer.h>

#include <numeric>

namespace rigkiln {

namespace {

/// The clips' frames, with the vertices of all meshes numbered through.
struct Animation {
    std::vector<std::uint32_t> starts{0};       ///< Each mesh's first vertex, then the end.
    std::vector<std::uint32_t> twins;           ///< The mesh's first vertex that is in the same place in every frame.
    std::vector<std::vector<glm::vec3>> frames; ///< The positions in each frame; evenly thinned if there are too many.
    float stray = 0;                            ///< The furthest that a vertex moves to a frame that was left out.

    Animation(const Vat& vat, std::span<const int> clips, std::span<const Mesh* const> meshes) {
        for (const Mesh* mesh : meshes) {
            for (const std::uint32_t twin : firstAtSamePlace(mesh->positions)) {
                twins.push_back(starts.back() + twin);
            }
            starts.push_back(static_cast<std::uint32_t>(twins.size()));
        }
        for (const int clip : clips) {
            constexpr std::size_t budget =
                2'000'000; // The unit is vertex-frames; this many take a few seconds to measure.
            const FrameRange range = vat.descriptor.clips[clip].frames;
            const std::size_t step = 1 + range.count * clips.size() * twins.size() / budget;
            for (int frame = 0; frame < range.count; ++frame) {
                std::vector<glm::vec3> positions;
                positions.reserve(twins.size());
                for (const Mesh* mesh : meshes) {
                    vat.appendPositions(*mesh, range.first + frame, positions);
                }
                add(std::move(positions), frame % step == 0);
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

/// A level's indices, with the vertices numbered through all meshes.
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

/// The points that a surface is probed at, each the mean of the different vertices among three: every corner once, and
/// the centre and the middles of the edges of each triangle with an edge over `small`.
std::vector<glm::uvec3> probesOf(std::span<const std::uint32_t> indices, const Animation& animation, float small) {
    std::vector<std::array<std::uint32_t, 3>> probes;
    const std::vector<glm::vec3>& at = animation.frames[0];
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        std::array corners{animation.twins[indices[i]], animation.twins[indices[i + 1]],
                           animation.twins[indices[i + 2]]};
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
float measureError(const Lod& lod, const Lod& full, const Animation& animation) {
    const std::array indices{allIndices(full, animation), allIndices(lod, animation)};
    const float size = boundsOf(animation.frames[0]).diagonal();
    float error = 0;
    for (const int from : {0, 1}) {
        // No point of a triangle is further from a corner than its longest edge, so small ones add little.
        const std::vector<glm::uvec3> probes =
            probesOf(indices[from], animation, from == 0 ? std::min(lod.meanEdge, size / 30) : error);
        std::vector<glm::vec3> points(probes.size());
        SurfaceDistance surface(indices[1 - from], animation.frames[0]);
        for (const std::vector<glm::vec3>& at : animation.frames) {
            std::ranges::transform(probes, points.begin(), [&](glm::uvec3 p) {
                return p.y == p.z ? (at[p.x] + at[p.y]) / 2.0f : (at[p.x] + at[p.y] + at[p.z]) / 3.0f;
            });
            error = surface.furthest(points, at, error);
        }
    }
    return error;
}

/// What a simplified mesh keeps besides its shape.
enum class Keeps {
    Seams,      ///< Its normals, colours and UVs, and no triangle crosses a seam of those.
    Attributes, ///< The same where that costs little. Its seams must be mended afterwards.
    ShapeAlone,
};

/// Simplifies one mesh. Its places in other poses go in as attributes, so that edges stay where joints bend.
class Simplifier {
public:
    Simplifier(const Mesh& mesh, const Animation& animation, std::uint32_t start, float size, Keeps keeps)
        : indices_(mesh.indices), flags_(keeps == Keeps::Seams ? protectSeams(mesh) : std::vector<unsigned char>()) {
        const std::vector<glm::vec3>& first = animation.frames[0];
        positions_.assign(&first[start], &first[start] + mesh.vertexCount());
        // Weights are against positions that meshoptimizer has scaled to a unit box.
        const float extent =
            std::max(meshopt_simplifyScale(&positions_[0].x, positions_.size(), sizeof(glm::vec3)), 1e-6f * size);
        weights_.fill(0.1f / extent);
        std::fill_n(weights_.begin(), 3, 0.01f * size / extent);    // These weigh the normals.
        std::fill_n(weights_.begin() + 3, 5, 0.1f * size / extent); // These weigh the colours and UVs.
        if (keeps == Keeps::ShapeAlone) {
            std::fill_n(weights_.begin(), 8, 0.0f);
            std::ranges::transform(indices_, indices_.begin(),
                                   [&](std::uint32_t index) { return animation.twins[start + index] - start; });
        }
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

    /// Goes on from the last call's result, which is much quicker than from the start.
    const std::vector<std::uint32_t>& simplify(float error) {
        indices_.resize(meshopt_simplifyWithAttributes(
            indices_.data(), indices_.data(), indices_.size(), &positions_[0].x, positions_.size(), sizeof(glm::vec3),
            attributes_.data(), sizeof(weights_), weights_.data(), weights_.size(),
            flags_.empty() ? nullptr : flags_.data(), 0, error,
            meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPermissive | meshopt_SimplifyPrune, nullptr));
        return indices_;
    }

private:
    static constexpr std::size_t poses = 6;

    std::vector<std::uint32_t> indices_;
    std::vector<unsigned char> flags_;
    std::vector<glm::vec3> positions_;
    std::vector<float> attributes_;
    std::array<float, 8 + 3 * poses> weights_{};
};

/// Appends the `tried` levels that save a quarter of the triangles or more, with their errors.
void addWorthwhile(std::vector<Lod>& lods, std::vector<Lod> tried, const Animation& animation) {
    const std::size_t first = lods.size();
    for (Lod& lod : tried) {
        if (lod.triangles > 0 && 4 * std::int64_t{lod.triangles} <= 3 * std::int64_t{lods.back().triangles}) {
            lods.push_back(std::move(lod));
        }
    }
    parallelEach(lods.size() - first, [&](std::size_t i) {
        measureEdges(lods[first + i], animation);
        lods[first + i].error = measureError(lods[first + i], lods[0], animation);
    });
}

std::vector<const Mesh*> pointersTo(std::span<const Mesh> meshes) {
    std::vector<const Mesh*> pointers(meshes.size());
    std::ranges::transform(meshes, pointers.begin(), [](const Mesh& mesh) { return &mesh; });
    return pointers;
}

Lod fullDetail(std::span<const Mesh> meshes, const Animation& animation) {
    Lod lod;
    for (int i = 0; i < std::ssize(meshes); ++i) {
        addPart(lod, i, meshes[i].indices, animation);
    }
    return lod;
}

/// Levels whose allowed error starts at 1/2048 of the character's size, and doubles every `perOctave` of them.
std::vector<Lod> simplifyInSteps(std::span<const Mesh> meshes, const Animation& animation, float perOctave, int count,
                                 Keeps keeps) {
    const float size = boundsOf(animation.frames[0]).diagonal();
    std::vector<Simplifier> simplifiers;
    simplifiers.reserve(meshes.size());
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        simplifiers.emplace_back(meshes[i], animation, animation.starts[i], size, keeps);
    }
    std::vector<Lod> tried(size > 0 ? count : 0);
    for (std::size_t step = 0; step < tried.size(); ++step) {
        std::vector<std::vector<std::uint32_t>> parts(meshes.size());
        parallelEach(parts.size(), [&](std::size_t i) {
            parts[i] = simplifiers[i].simplify(size * std::exp2(static_cast<float>(step) / perOctave - 11));
        });
        for (int i = 0; i < std::ssize(parts); ++i) {
            addPart(tried[step], i, std::move(parts[i]), animation);
        }
    }
    return tried;
}

void addCoarser(std::vector<Lod>& lods, std::span<const Mesh> meshes, const CrowdProxy& proxy,
                const Animation& animation) {
    const float size = boundsOf(animation.frames[0]).diagonal();
    std::vector<Lod> untextured{lods[0]};
    addWorthwhile(lods, simplifyInSteps(meshes, animation, 2, 13, Keeps::Seams),
                  animation); // The error goes up to 1/32 of the size.
    // Past this, whole parts go missing.
    std::erase_if(lods, [&](const Lod& lod) { return lod.error > size / 25; });

    std::vector<Lod> proxies(proxy.levels.size());
    for (std::size_t i = 0; i < proxies.size(); ++i) {
        addPart(proxies[i], static_cast<int>(meshes.size()), proxy.levels[i], animation);
    }
    addWorthwhile(untextured, std::move(proxies), animation);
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
    const Animation animation(vat, clips, pointersTo(vat.mesh->meshes));
    std::vector<Lod> lods{fullDetail(vat.mesh->meshes, animation)};
    // One error for all meshes keeps a small part's triangles as long as they matter more than a large part's.
    int maximum = lods[0].triangles / 2;
    std::vector<Lod> kept;
    for (Lod& lod : simplifyInSteps(vat.mesh->meshes, animation, 8, 8 * 11, Keeps::Attributes)) {
        if (lod.triangles <= maximum && std::ssize(kept) < count) {
            maximum = lod.triangles / 2;
            kept.push_back(std::move(lod));
        }
    }
    addWorthwhile(lods, std::move(kept), animation);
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

std::vector<std::vector<std::uint32_t>> simplifyShape(const Vat& vat, std::span<const int> clips) {
    const Animation animation(vat, clips, pointersTo(vat.mesh->meshes));
    std::vector<std::vector<std::uint32_t>> levels;
    // The allowed errors are from 1/181 to 1/64 of the size. Finer levels need textures, and coarser ones lose whole
    // parts.
    for (const Lod& lod :
         simplifyInSteps(vat.mesh->meshes, animation, 2, 11, Keeps::ShapeAlone) | std::views::drop(7)) {
        levels.push_back(allIndices(lod, animation));
    }
    return levels;
}

std::vector<Lod> makeLods(const Vat& vat, std::span<const int> clips, const CrowdProxy* proxy) {
    const std::vector<Mesh>& meshes = vat.mesh->meshes;
    std::vector<const Mesh*> played = pointersTo(meshes);
    if (proxy != nullptr) {
        played.push_back(&proxy->mesh);
    }
    const Animation animation(vat, clips, played);
    std::vector<Lod> lods{fullDetail(meshes, animation)};
    if (proxy != nullptr) {
        addCoarser(lods, meshes, *proxy, animation);
    }
    measureEdges(lods[0], animation);
    return lods;
}

} // namespace rigkiln
