#include "core/playback/lod/proxy.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/views.h"
#include "core/playback/lod/impostors.h"

#include <meshoptimizer.h>

#include <set>

namespace rigkiln {
namespace {

/// A bake's meshes as one, in one frame.
struct Whole {
    const Vat& vat;
    FrameBlend blend;
    float size = 0; ///< The diagonal of its box.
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
        size = boundsOf(positions).diagonal();
    }
};

/// What shows of a character in one view.
struct Portrait {
    FlatView view;
    std::vector<std::optional<SurfaceSample>> samples;
};

/// Looks from all around, and mostly from above, as crowds are seen.
std::vector<Portrait> lookAround(const PosedSurface& surface) {
    std::vector<Portrait> portraits(24);
    const Box box = boundsOf(surface.positions());
    parallelEach(portraits.size(), [&](std::size_t turn) {
        const float azimuth = 2.39996f * static_cast<float>(turn); // The golden angle spreads them evenly.
        const float up = std::lerp(-0.1f, 0.9f, static_cast<float>(turn) / static_cast<float>(portraits.size() - 1));
        const float level = std::sqrt(1 - up * up);
        const FlatView view{box.centre(), cardAxes({level * std::sin(azimuth), up, level * std::cos(azimuth)}),
                            glm::vec2(box.diagonal() / 2), 64};
        portraits[turn] = {view, surface.look(view)};
    });
    return portraits;
}

/// Returns the rest position and normal that a vertex must have, to be played as `wanted`. Playing is affine in both,
/// so four trials tell all of it. Where a bake ignores the rest mesh, they stay as they are.
PosedVertex restFor(const Vat& vat, const Mesh& mesh, std::uint32_t vertex, const FrameBlend& blend,
                    const PosedVertex& wanted, float size) {
    const glm::vec3 rest = mesh.positions[vertex];
    const glm::mat3 steps(size);
    const Mesh trials{.positions = {rest + steps[0], rest + steps[1], rest + steps[2], rest},
                      .normals = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}},
                      .lookups = std::vector(4, mesh.lookups[vertex])};
    const auto solve = [&](glm::vec3 PosedVertex::* member, glm::vec3 target) {
        const auto played = [&](int trial) { return vat.play(trials, trial, blend).*member; };
        const glm::mat3 change(played(0) - played(3), played(1) - played(3), played(2) - played(3));
        return glm::inverse(change) * (target - played(3));
    };
    const glm::vec3 offset = size * solve(&PosedVertex::position, wanted.position);
    const glm::vec3 normal = solve(&PosedVertex::normal, unitOr(wanted.normal));
    // A longer offset than in the pose would be that of a bone that is scaled to nearly nothing there.
    return {glm::length(offset) <= 1.01f * CrowdProxy::maxGrowth * size ? rest + offset : rest,
            isFinite(normal) && wanted.normal != glm::vec3(0) ? normal : mesh.normals[vertex]};
}

/// Keeps one of the triangles that have the same corners. A thin part collapses into two that lie back to back.
std::vector<std::uint32_t> withoutTwins(std::span<const std::uint32_t> indices) {
    std::set<std::array<std::uint32_t, 3>> seen;
    std::vector<std::uint32_t> kept;
    for (const auto corners : chunks(indices, 3)) {
        std::array sorted{corners[0], corners[1], corners[2]};
        std::ranges::sort(sorted);
        if (seen.insert(sorted).second) {
            kept.append_range(corners);
        }
    }
    return kept;
}

/// Returns at most so many `triangles`, by merging the vertices in each cell of a grid.
std::vector<std::uint32_t> clustered(const Whole& whole, std::size_t triangles) {
    std::vector<std::uint32_t> indices(whole.indices.size());
    indices.resize(meshopt_simplifySloppy(indices.data(), whole.indices.data(), indices.size(), &whole.positions[0].x,
                                          whole.positions.size(), sizeof(glm::vec3), nullptr,
                                          std::min(3 * triangles, indices.size()), 1, nullptr));
    return indices;
}

/// One level of a proxy while it is fitted to the character, in the pose of the portraits.
class Level {
public:
    Level(const Whole& whole, std::span<const std::uint32_t> triangles)
        : whole_(whole), kept_(withoutTwins(triangles)) {
        const std::vector<std::uint32_t> indices = kept_;
        std::ranges::sort(kept_);
        kept_.erase(std::ranges::unique(kept_).begin(), kept_.end());
        const auto placeOf = [&](std::uint32_t index) {
            return std::ranges::lower_bound(kept_, index) - kept_.begin();
        };
        for (const auto corners : chunks(indices, 3)) {
            triangles_.emplace_back(placeOf(corners[0]), placeOf(corners[1]), placeOf(corners[2]));
        }
        for (const std::uint32_t vertex : kept_) {
            positions_.push_back(whole.positions[vertex]);
        }
    }

    /// A vertex that nothing shows near takes `mean`.
    void fit(std::span<const Portrait> portraits, const SurfaceSample& mean) {
        gather(portraits, mean);
        grow(portraits);
        gather(portraits, mean);
    }

    /// Adds its vertices to `proxy`, and returns their triangles.
    std::vector<std::uint32_t> appendTo(Mesh& proxy) const {
        std::vector<std::uint32_t> indices;
        for (const glm::uvec3 triangle : triangles_) {
            const glm::uvec3 own = triangle + static_cast<std::uint32_t>(proxy.vertexCount());
            indices.insert(indices.end(), {own.x, own.y, own.z});
        }
        for (const auto [kept, position, seen] : std::views::zip(kept_, positions_, seen_)) {
            const auto [mesh, vertex] = whole_.sources[kept];
            const PosedVertex rest =
                restFor(whole_.vat, *mesh, vertex, whole_.blend, {position, seen.normal}, whole_.size);
            proxy.positions.push_back(rest.position);
            proxy.normals.push_back(rest.normal);
            proxy.lookups.push_back(mesh->lookups[vertex]);
            // A patch that faces many ways catches less light than a flat one that faces its mean way: in proportion
            // under the sun, and hardly so under the sky.
            const float flatness = std::clamp(glm::length(seen.normal) / seen.weight, 0.5f, 1.0f);
            const glm::vec3 root = seen.colourAndTint / seen.weight;
            proxy.colours.push_back(root * root * std::pow(flatness, 0.75f));
            proxy.uvs.emplace_back(seen.colourAndTint.w / seen.weight, 0);
        }
        return indices;
    }

private:
    /// Weighted sums of the character's samples. Colours go in as their square roots: a pixel's samples are averaged as
    /// they are displayed, where dark details count for more than they do in light.
    struct Seen {
        glm::vec4 colourAndTint{0};
        glm::vec3 normal{0};
        float weight = 0;
    };

    /// Gives each sample of the character to the corners of the triangle that the level shows in its place.
    void gather(std::span<const Portrait> portraits, const SurfaceSample& mean) {
        constexpr float little = 1e-3f;
        seen_.assign(kept_.size(), {glm::vec4(glm::sqrt(mean.colour), mean.tint) * little, glm::vec3(0), little});
        for (const Portrait& portrait : portraits) {
            for (const auto& [hit, sample] :
                 std::views::zip(nearestHits(portrait.view, positions_, triangles_), portrait.samples)) {
                for (int k = 0; k < 3 && hit && sample; ++k) {
                    Seen& own = seen_[hit->triangle[k]];
                    own.colourAndTint +=
                        hit->weights[k] * glm::vec4(glm::sqrt(glm::max(sample->colour, 0.0f)), sample->tint);
                    own.normal += hit->weights[k] * sample->normal;
                    own.weight += hit->weights[k];
                }
            }
        }
    }

    /// Moves the vertices along their normals until the level covers as much as the character. Its triangles cut
    /// through every curve, so that it would otherwise be thinner, and hide and shade less.
    void grow(std::span<const Portrait> portraits) {
        const std::vector<glm::vec3> start = positions_;
        const auto has = [](const auto& point) { return point.has_value(); };
        std::ptrdiff_t wanted = 0;
        for (const Portrait& portrait : portraits) {
            wanted += std::ranges::count_if(portrait.samples, has);
        }
        float distance = 0;
        for (int halving = 1; halving <= 5; ++halving) {
            std::ptrdiff_t covered = 0;
            for (const Portrait& portrait : portraits) {
                covered += std::ranges::count_if(nearestHits(portrait.view, positions_, triangles_), has);
            }
            const float step = std::ldexp(CrowdProxy::maxGrowth * whole_.size, -halving);
            distance = std::max(covered < wanted ? distance + step : distance - step, 0.0f);
            for (std::size_t i = 0; i < start.size(); ++i) {
                positions_[i] = start[i] + distance * unitOr(seen_[i].normal);
            }
        }
    }

    const Whole& whole_;
    std::vector<std::uint32_t> kept_; ///< The whole's vertex that each of the level's comes from.
    std::vector<glm::uvec3> triangles_;
    std::vector<glm::vec3> positions_;
    std::vector<Seen> seen_;
};

} // namespace

bool suitsProxy(const Rig& character) {
    return std::ranges::none_of(character.meshes, [&](const Mesh& mesh) {
        const Material& material = character.materials[mesh.material];
        return !mesh.indices.empty() && (material.isBlended || material.emissive != glm::vec3(0));
    });
}

CrowdProxy makeProxy(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                     const VatClip& clip, std::vector<std::vector<std::uint32_t>> finer) {
    const std::vector<Portrait> portraits = lookAround(PosedSurface(appearance, triangles, clip.framesAt(0)));
    std::vector<SurfaceSample> samples;
    for (const Portrait& portrait : portraits) {
        for (const std::optional<SurfaceSample>& sample : portrait.samples) {
            if (sample) {
                samples.push_back(*sample);
            }
        }
    }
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
        finer.push_back(clustered(whole, count));
    }
    std::vector<std::optional<Level>> levels(finer.size());
    parallelEach(levels.size(), [&](std::size_t i) { levels[i].emplace(whole, finer[i]).fit(portraits, mean); });
    for (const std::optional<Level>& level : levels) {
        made.levels.push_back(level->appendTo(made.mesh));
    }
    if (samples.empty()) { // Nothing showed, so the levels have no colours.
        made.levels.clear();
    }
    return made;
}

} // namespace rigkiln
