#include "core/playback/lod/proxy.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/playback/lod/impostors.h"

#include <meshoptimizer.h>

#include <set>

namespace rigkiln {
namespace {

/// A bake's meshes as one, in one frame.
struct Whole {
    const Vat& vat;
    FrameBlend blend;
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
    std::vector<std::pair<const Mesh*, std::uint32_t>> sources; ///< The mesh and index that each vertex came from.

    Whole(const Vat& bake, const VatClip& clip) : vat(bake), blend(clip.framesAt(0)) {
        for (const Mesh& mesh : vat.mesh->meshes) {
            for (const std::uint32_t index : mesh.indices) {
                indices.push_back(static_cast<std::uint32_t>(sources.size()) + index);
            }
            for (std::uint32_t i = 0; i < mesh.positions.size(); ++i) {
                sources.emplace_back(&mesh, i);
            }
            vat.appendPositions(mesh, clip.frames.first, positions);
        }
    }
};

/// What shows of a surface from all around, and mostly from above, as crowds are seen.
std::vector<SurfaceSample> lookAround(const PosedSurface& surface) {
    constexpr int views = 24;
    const Box box = boundsOf(surface.positions());
    std::vector<SurfaceSample> samples;
    for (int turn = 0; turn < views; ++turn) {
        const float azimuth = 2.39996f * static_cast<float>(turn); // The golden angle spreads them evenly.
        const float up = std::lerp(-0.1f, 0.9f, static_cast<float>(turn) / (views - 1));
        const float level = std::sqrt(1 - up * up);
        const FlatView view{box.centre(), cardAxes({level * std::sin(azimuth), up, level * std::cos(azimuth)}),
                            glm::vec2(box.diagonal() / 2), 48};
        for (const std::optional<SurfaceSample>& seen : surface.look(view)) {
            if (seen) {
                samples.push_back(*seen);
            }
        }
    }
    return samples;
}

/// Returns the normal at rest that a vertex must have, to be played as `wanted`. Playing is affine in the normal, so
/// four trials tell all of it.
glm::vec3 restNormalFor(const Vat& vat, const Mesh& mesh, std::uint32_t vertex, const FrameBlend& blend,
                        glm::vec3 wanted) {
    const Mesh trials{.positions = std::vector(4, mesh.positions[vertex]),
                      .normals = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}},
                      .lookups = std::vector(4, mesh.lookups[vertex])};
    const auto played = [&](int trial) { return vat.play(trials, trial, blend).normal; };
    const glm::mat3 turn(played(0) - played(3), played(1) - played(3), played(2) - played(3));
    const glm::vec3 normal = glm::inverse(turn) * (unitOr(wanted) - played(3));
    return isFinite(normal) && wanted != glm::vec3(0) ? normal : mesh.normals[vertex];
}
/// Keeps one of the triangles that have the same corners. A thin part collapses into two that lie back to back.
std::vector<std::uint32_t> withoutTwins(std::span<const std::uint32_t> indices) {
    std::set<std::array<std::uint32_t, 3>> seen;
    std::vector<std::uint32_t> kept;
    for (const auto corners : indices | std::views::chunk(3)) {
        std::array sorted{corners[0], corners[1], corners[2]};
        std::ranges::sort(sorted);
        if (seen.insert(sorted).second) {
            kept.append_range(corners);
        }
    }
    return kept;
}
/// Adds vertices of its own to `proxy`, and returns their triangles. A vertex that nothing shows near takes `mean`.
std::vector<std::uint32_t> addLevel(Mesh& proxy, const Whole& whole, std::span<const SurfaceSample> samples,
                                    const SurfaceSample& mean, std::size_t triangles) {
    std::vector<std::uint32_t> indices(whole.indices.size());
    indices.resize(meshopt_simplifySloppy(indices.data(), whole.indices.data(), indices.size(), &whole.positions[0].x,
                                          whole.positions.size(), sizeof(glm::vec3), nullptr,
                                          std::min(3 * triangles, indices.size()), 1, nullptr));
    indices = withoutTwins(indices);
    std::vector<std::uint32_t> kept = indices;
    std::ranges::sort(kept);
    kept.erase(std::ranges::unique(kept).begin(), kept.end());
    for (std::uint32_t& index : indices) {
        index =
            static_cast<std::uint32_t>(proxy.vertexCount() + (std::ranges::lower_bound(kept, index) - kept.begin()));
    }
    std::vector<glm::vec4> sums(kept.size(), glm::vec4(mean.colour, mean.tint) * 1e-3f);
    std::vector<float> counts(kept.size(), 1e-3f);
    std::vector<glm::vec3> normals(kept.size());
    for (const SurfaceSample& sample : kept.empty() ? std::span<const SurfaceSample>() : samples) {
        const auto squaredDistance = [&](std::uint32_t vertex) {
            return glm::dot(whole.positions[vertex] - sample.position, whole.positions[vertex] - sample.position);
        };
        const auto nearest = std::ranges::min_element(kept, {}, squaredDistance) - kept.begin();
        sums[nearest] += glm::vec4(sample.colour, sample.tint);
        ++counts[nearest];
        normals[nearest] += sample.normal;
    }
    for (std::size_t i = 0; i < kept.size(); ++i) {
        const auto [mesh, vertex] = whole.sources[kept[i]];
        proxy.positions.push_back(mesh->positions[vertex]);
        proxy.normals.push_back(restNormalFor(whole.vat, *mesh, vertex, whole.blend, normals[i]));
        proxy.lookups.push_back(mesh->lookups[vertex]);
        // A patch that faces many ways catches less light than a flat one that faces its mean way.
        const float flatness = std::min(glm::length(normals[i]) / counts[i], 1.0f);
        proxy.colours.emplace_back(sums[i] / counts[i] * std::lerp(0.6f, 1.0f, flatness));
        proxy.uvs.emplace_back(sums[i].w / counts[i], 0);
    }
    return indices;
}

} // namespace

CrowdProxy makeProxy(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                     const VatClip& clip) {
    const std::vector<SurfaceSample> samples = lookAround(PosedSurface(appearance, triangles, clip.framesAt(0)));
    SurfaceSample mean;
    for (const float weight = 1 / static_cast<float>(samples.size()); const SurfaceSample& sample : samples) {
        mean.colour += weight * sample.colour;
        mean.metallic += weight * sample.metallic;
        mean.roughness += weight * sample.roughness;
        mean.tint += weight * sample.tint;
    }
    CrowdProxy made{.mesh = {.name = appearance.vat.mesh->name + " (proxy)"},
                    .material = {.name = "proxy",
                                 .baseColour = glm::vec4(1),
                                 .metallic = mean.metallic,
                                 .roughness = mean.roughness,
                                 .doubleSided = true}};
    const Whole whole(appearance.vat, clip);
    for (const std::size_t count : {480, 220, 100}) {
        made.levels.push_back(addLevel(made.mesh, whole, samples, mean, count));
    }
    // One solid material cannot stand for parts that glow or let light through. Such a character keeps its own meshes
    // until it is an impostor.
    if (samples.empty() || std::ranges::any_of(appearance.vat.mesh->materials, [](const Material& material) {
            return material.isBlended || material.emissive != glm::vec3(0);
        })) {
        made.levels.clear();
    }
    return made;
}

} // namespace rigkiln
