#include "core/playback/lod/impostors.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/srgb.h"

#include <meshoptimizer.h>

namespace rigkiln {
namespace {

constexpr float azimuthStep = 2 * pi / Impostor::azimuths;
constexpr float elevationStep = pi / 10;
constexpr float lowestElevation = pi / 2 - (Impostor::elevations - 1) * elevationStep;
constexpr int viewCount = Impostor::azimuths * Impostor::elevations;

float elevationOf(int row) {
    return lowestElevation + static_cast<float>(row) * elevationStep;
}

glm::vec2 halfSizeOf(glm::vec2 extent, int row) {
    return {extent.x, extent.y * std::cos(elevationOf(row)) + extent.x * std::abs(std::sin(elevationOf(row)))};
}

FlatView viewOfTile(const Impostor& impostor, int tile) {
    const int row = tile / Impostor::azimuths % Impostor::elevations;
    const float azimuth = static_cast<float>(tile % Impostor::azimuths) * azimuthStep;
    // The axes come from the level direction, since straight down has no right of its own.
    const glm::mat3 level = cardAxes({std::sin(azimuth), 0, std::cos(azimuth)});
    const glm::vec3 towards = level[2] * std::cos(elevationOf(row)) + level[1] * std::sin(elevationOf(row));
    const glm::mat3 axes(level[0], glm::cross(towards, level[0]), towards);
    // Each tile samples its texels at another place, so that no thin part is missed by all of them, or hit by all.
    const glm::vec2 halfSize = halfSizeOf(impostor.extent, row);
    const glm::vec2 shift = (glm::vec2(instanceNoise(tile)) - 0.5f) * halfSize * (2.0f / Impostor::tileSide);
    return {impostor.centre + axes * glm::vec3(shift, 0), axes, halfSize, Impostor::tileSide};
}

/// Writes a tile through `texels`, which has the start of each map.
void drawTile(const Impostor& impostor, const PosedSurface& surface, int tile,
              const std::array<glm::u8vec4*, 5>& texels) {
    const FlatView view = viewOfTile(impostor, tile);
    const auto bytes = [](glm::vec3 v) { return glm::u8vec4(toByte(v.x), toByte(v.y), toByte(v.z), 255); };
    const auto srgb = [&](glm::vec3 v) { return bytes({linearToSrgb(v.x), linearToSrgb(v.y), linearToSrgb(v.z)}); };
    for (int i = 0; const std::optional<SurfaceSample>& seen : surface.look(view)) {
        const glm::ivec2 place = Impostor::originOf(tile) + glm::ivec2(i % Impostor::tileSide, i / Impostor::tileSide);
        const int at = place.y * Impostor::tileSide * Impostor::tilesAcross + place.x;
        ++i;
        if (!seen) {
            continue;
        }
        const float height = glm::dot(seen->position - impostor.centre, view.axes[2]) / impostor.depth();
        texels[Impostor::Colour][at] = srgb(seen->colour);
        texels[Impostor::Finish][at] = bytes({seen->occlusion, seen->roughness, seen->metallic});
        texels[Impostor::Shape][at] = bytes(seen->normal * view.axes / 2.0f + 0.5f);
        texels[Impostor::Shape][at].a =
            static_cast<std::uint8_t>(128 + std::lround(127 * std::clamp(height, -1.0f, 1.0f)));
        texels[Impostor::Tint][at] = bytes(glm::vec3(seen->tint));
        if (impostor.brightestGlow > 0) {
            texels[Impostor::Glow][at] = srgb(seen->emissive / impostor.brightestGlow);
        }
    }
}

/// The furthest that a vertex moves from a pose within the part of its clip that the pose stands for.
float poseError(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                const VatClip& clip, int pose, int poses, const PosedSurface& shown) {
    // A long part is sampled more often, since it may move away and back.
    const int steps = std::clamp(clip.frames.count / poses, 1, 8);
    float error = 0;
    for (int step = 0; step <= steps; ++step) {
        const float within = static_cast<float>(step) / static_cast<float>(steps);
        const PosedSurface other(appearance, triangles,
                                 clip.framesAt((static_cast<float>(pose) + within) / static_cast<float>(poses)));
        for (const auto [a, b] : std::views::zip(shown.positions(), other.positions())) {
            error = std::max(error, glm::distance(a, b));
        }
    }
    return error;
}

} // namespace

glm::mat3 cardAxes(glm::vec3 towards) {
    const glm::vec3 right = unitOr({towards.z, 0, -towards.x}, {1, 0, 0});
    return {right, glm::cross(towards, right), towards};
}

glm::vec3 instanceNoise(int index) {
    std::uint32_t bits = (static_cast<std::uint32_t>(index) + 1) * 0x9e3779b9U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    bits ^= bits >> 13;
    return (glm::vec3(bits >> 24, bits >> 16 & 255, bits >> 8 & 255) + 0.5f) / 256.0f;
}

Impostor::Card Impostor::cardFor(int pose, glm::vec3 towards, glm::vec2 noise) const {
    const glm::vec2 angles(std::atan2(towards.x, towards.z), std::atan2(towards.y, std::hypot(towards.x, towards.z)));
    const glm::vec2 steps =
        glm::vec2(angles.x / azimuthStep + azimuths, (angles.y - lowestElevation) / elevationStep) + noise;
    const glm::ivec2 whole = isFinite(steps) ? glm::ivec2(steps) : glm::ivec2(0);
    const int row = std::clamp(whole.y, 0, elevations - 1);
    return {(pose * elevations + row) * azimuths + whole.x % azimuths, halfSizeOf(extent, row)};
}

std::vector<std::vector<std::uint32_t>> coarseTriangles(const Vat& vat) {
    constexpr std::int64_t fewTriangles = 10'000;
    std::vector<std::vector<std::uint32_t>> all;
    for (const Mesh& mesh : vat.mesh->meshes) {
        std::vector<std::uint32_t>& indices = all.emplace_back(mesh.indices);
        if (vat.mesh->triangleCount() > fewTriangles && !indices.empty()) {
            indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &mesh.positions[0].x,
                                            mesh.positions.size(), sizeof(glm::vec3), 0, 0.002f, 0, nullptr));
        }
    }
    return all;
}

Impostor makeImpostor(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                      std::span<const int> clips) {
    constexpr int maxPoses = 24;
    Impostor made{.posesPerClip = std::clamp(maxPoses / static_cast<int>(clips.size()), 1, 12)};
    std::vector<std::optional<PosedSurface>> poses(clips.size() * made.posesPerClip);
    std::vector<float> errors(poses.size());
    parallelEach(poses.size(), [&](std::size_t i) {
        const VatClip& clip = appearance.vat.descriptor.clips[clips[i / made.posesPerClip]];
        const auto pose = static_cast<int>(i % made.posesPerClip);
        const float phase = (static_cast<float>(pose) + 0.5f) / static_cast<float>(made.posesPerClip);
        const PosedSurface& shown = poses[i].emplace(appearance, triangles, clip.framesAt(phase));
        errors[i] = poseError(appearance, triangles, clip, pose, made.posesPerClip, shown);
    });
    Box box;
    for (const std::optional<PosedSurface>& pose : poses) {
        box.add(boundsOf(pose->positions()));
    }
    made.centre = isFinite(box.centre()) ? box.centre() : glm::vec3(0);
    made.extent = glm::vec2(1e-15f);
    for (const std::optional<PosedSurface>& pose : poses) {
        for (const glm::vec3 position : pose->positions()) {
            const glm::vec3 away = position - made.centre;
            made.extent = glm::max(made.extent, {std::sqrt(away.x * away.x + away.z * away.z), std::abs(away.y)});
        }
    }
    made.error = std::max({std::ranges::max(errors), made.extent.x * azimuthStep, made.extent.y * elevationStep});
    for (const Material& material : appearance.vat.mesh->materials) {
        made.brightestGlow =
            std::max({made.brightestGlow, material.emissive.r, material.emissive.g, material.emissive.b});
    }

    const auto tiles = static_cast<int>(poses.size()) * viewCount;
    std::array<glm::u8vec4*, 5> texels{};
    for (auto [map, start] : std::views::zip(made.maps, texels)) {
        map = QImage(Impostor::tileSide * Impostor::tilesAcross, Impostor::originOf(tiles).y, QImage::Format_RGBA8888);
        map.fill(0);
        start = reinterpret_cast<glm::u8vec4*>(map.bits());
    }
    parallelEach(tiles,
                 [&](std::size_t tile) { drawTile(made, *poses[tile / viewCount], static_cast<int>(tile), texels); });
    if (made.brightestGlow == 0) {
        made.maps[Impostor::Glow] = {};
    }
    if (appearance.tinting == Tinting()) {
        made.maps[Impostor::Tint] = {};
    }
    return made;
}

Mesh cardMesh(const Impostor& impostor, std::string name) {
    return {.name = std::move(name),
            .indices = {0, 1, 2},
            .positions = std::vector(3, impostor.centre),
            .normals = std::vector(3, glm::vec3(0, 0, 1)),
            .uvs = {{0, 0}, {0, 2}, {2, 0}},
            .furtherUvs = {std::vector(3, impostor.extent)}};
}

} // namespace rigkiln
