#include "core/documents/samples/simulations.h"

#include "core/assets/formats/cache/particle_cache.h"
#include "core/assets/formats/cache/polygon_cache.h"
#include "core/assets/formats/finish.h"
#include "core/base/box.h"
#include "core/base/maths.h"

#include <map>

namespace rigkiln {
namespace {

constexpr int sampleIntervals = 48;
constexpr float simulatedSeconds = sampleIntervals / usualSourceFps;

/// A rig whose one clip `add` fills.
Rig simulated(const char* name, const std::function<void(Rig&, Clip&)>& add) {
    Rig rig{.nodes = {{.name = name}}};
    Clip clip{.name = name, .duration = simulatedSeconds};
    for (int index = 0; index <= sampleIntervals; ++index) {
        clip.sampleTimes.push_back(static_cast<float>(index) / usualSourceFps);
    }
    add(rig, clip);
    rig.clips = {std::move(clip)};
    finishRig(rig);
    return rig;
}

Rig simulatedSurface(const char* name, Polygons (*polygonsAt)(float time)) {
    return simulated(name, [=](Rig& rig, Clip& clip) {
        const auto read = [=](int index, PolygonSeries::Wanted /*wanted*/) {
            return polygonsAt(static_cast<float>(index) / usualSourceFps);
        };
        addPolygonCache(rig, clip, 0, {name, name, clip.sampleTimes, read, [name] { return name; }});
    });
}

/// Three numbers from 0 to 1 that fill the cube evenly as `index` counts.
glm::vec3 evenlySpread(int index) {
    return glm::fract(0.5 + static_cast<double>(index) * glm::dvec3(0.8191725, 0.6710436, 0.5497005));
}

Polygons flagAt(float time) {
    constexpr std::uint32_t across = 31;
    constexpr std::uint32_t down = 19;
    Polygons flag{.colours = {.scope = PolygonAttribute::Scope::Point}};
    for (std::uint32_t i = 0; i < across * down; ++i) {
        const glm::vec2 uv = glm::vec2(i % across, i / across) / glm::vec2(across - 1, down - 1);
        const float phase = 2 * pi * (1.4f * uv.x + 0.25f * uv.y - time);
        const float wave = uv.x * (0.16f * std::sin(phase) + 0.04f * std::sin(2 * phase + pi * time - 5 * uv.y));
        flag.points.emplace_back(1.5f * uv.x - 0.75f - 0.4f * wave * wave,
                                 0.4f + 0.9f * uv.y - 0.12f * uv.x * uv.x + 0.2f * wave, wave);
        flag.colours.values.push_back(std::abs(uv.y - 0.5f) < 0.18f ? glm::vec3(0.9f, 0.55f, 0.1f)
                                                                    : glm::vec3(0.03f, 0.3f, 0.3f));
        if (i % across > 0 && i >= across) {
            flag.faceSizes.push_back(4);
            flag.facePoints.insert(flag.facePoints.end(), {i - across - 1, i - across, i, i - 1});
        }
    }
    return flag;
}

Polygons shatterAt(float time) {
    const glm::vec3 half(0.14f, 0.07f, 0.07f);
    Polygons wall{.colours = {.scope = PolygonAttribute::Scope::Face}};
    for (int brick = 0; brick < 40; ++brick) {
        const glm::vec3 any = evenlySpread(brick);
        const glm::vec3 start =
            glm::vec3(2 * (brick % 5) - 4 + brick / 5 % 2, 2 * (brick / 5) + 1, 0) * (half + 0.003f);
        // Each brick is thrown so as to land flat, after a whole number of quarter turns about its length.
        const float flight = 0.7f + 0.5f * any.x;
        const float done = glm::clamp((time - 0.25f - 0.3f * glm::abs(start.x)) / flight, 0.0f, 1.0f);
        const glm::vec3 landing(1.7f * start.x + 0.3f * any.y, half.y, 1.6f * (any.z - 0.5f));
        const glm::vec3 centre =
            glm::mix(start, landing, done) + glm::vec3(0, 2 * flight * flight * done * (1 - done), 0);
        const glm::quat turn = glm::angleAxis(4 * (any.y - 0.5f) * done, glm::vec3(0, 1, 0)) *
                               glm::angleAxis(std::floor(2 + 8 * any.z) * pi / 2 * done, glm::vec3(1, 0, 0));
        for (const std::uint32_t corner : {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6}) {
            wall.facePoints.push_back(8 * brick + corner);
        }
        for (int corner = 0; corner < 8; ++corner) {
            wall.points.push_back(centre + turn * Box{-half, half}.corner(corner));
        }
        wall.faceSizes.insert(wall.faceSizes.end(), 6, 4);
        wall.colours.values.insert(wall.colours.values.end(), 6, glm::vec3(0.5f, 0.16f, 0.08f) * (0.6f + 0.7f * any.x));
    }
    return wall;
}

/// Meshes the surface on which the fields of a few drops add up to 1, with a point in each cell that it crosses.
class DropMesher {
public:
    explicit DropMesher(float time) {
        for (int drop = 0; drop < std::ssize(centres_); ++drop) {
            const float angle = 2 * pi * static_cast<float>(drop) / static_cast<float>(centres_.size());
            const float out = 0.27f - 0.27f * std::cos(pi * time + angle);
            centres_[drop] = glm::vec3(0, 0.75f, 0) +
                             out * glm::vec3(std::cos(2 * angle), 0.8f * std::sin(3 * angle + 1), std::sin(2 * angle));
        }
    }

    Polygons mesh() {
        for (int index = 0; index < cells * cells * cells; ++index) {
            const glm::ivec3 corner(index % cells, index / cells % cells, index / cells / cells);
            const bool isInside = fieldAt(placeOf(corner)).w > 1;
            for (int axis = 0; axis < 3; ++axis) {
                const auto step = [axis](int turn) { return glm::ivec3(glm::mat3(1)[(axis + turn) % 3]); };
                if (isInside != (fieldAt(placeOf(corner + step(0))).w > 1)) {
                    const glm::ivec3 second = step(isInside ? 1 : 2);
                    const glm::ivec3 last = step(isInside ? 2 : 1);
                    surface_.facePoints.insert(surface_.facePoints.end(),
                                               {pointIn(corner), pointIn(corner - second),
                                                pointIn(corner - second - last), pointIn(corner - last)});
                    surface_.faceSizes.push_back(4);
                }
            }
        }
        return std::move(surface_);
    }

private:
    static constexpr int cells = 30;

    static glm::vec3 placeOf(glm::vec3 corner) { return corner * (1.7f / cells) - glm::vec3(0.85f, 0.1f, 0.85f); }

    /// The field's gradient, and then its value.
    [[nodiscard]] glm::vec4 fieldAt(glm::vec3 place) const {
        glm::vec4 sum(0);
        for (const glm::vec3& centre : centres_) {
            const float squared = glm::dot(place - centre, place - centre) + 1e-6f;
            sum += glm::vec4(4.0f * (centre - place) / squared, 1) * (0.0009f / (squared * squared));
        }
        return sum;
    }

    std::uint32_t pointIn(glm::ivec3 cell) {
        const auto [entry, isNew] = points_.try_emplace({cell.x, cell.y, cell.z}, points_.size());
        if (isNew) {
            glm::vec3 place = placeOf(glm::vec3(cell) + 0.5f);
            for (int step = 0; step < 3; ++step) { // Newton's method, held back where the field is flat.
                const glm::vec4 field = fieldAt(place);
                place += glm::vec3(field) * (1 - field.w) / (glm::dot(glm::vec3(field), glm::vec3(field)) + 20);
            }
            surface_.points.push_back(place);
            surface_.normals.values.push_back(-glm::vec3(fieldAt(place)));
            surface_.colours.values.push_back(
                glm::mix(glm::vec3(0.02f, 0.15f, 0.6f), glm::vec3(0.2f, 0.75f, 0.8f), place.y / 1.5f));
        }
        return entry->second;
    }

    std::array<glm::vec3, 5> centres_{};
    std::map<std::array<int, 3>, std::uint32_t> points_;
    Polygons surface_{.normals = {.scope = PolygonAttribute::Scope::Point},
                      .colours = {.scope = PolygonAttribute::Scope::Point}};
};

Particles sparksAt(int index) {
    constexpr int count = 240;
    constexpr float life = 1.1f;
    Particles sparks;
    for (int spark = 0; spark < count; ++spark) {
        const float since = static_cast<float>(index % sampleIntervals) / usualSourceFps -
                            simulatedSeconds * (static_cast<float>(spark) + 0.5f) / count;
        if (const float age = since < 0 ? since + simulatedSeconds : since; age < life) {
            const glm::vec3 any = evenlySpread(spark);
            const glm::vec3 speed =
                glm::vec3(std::cos(2 * pi * any.x), 0, std::sin(2 * pi * any.x)) * (0.2f + 0.6f * any.y) +
                glm::vec3(0, 3.4f + 0.9f * any.z, 0);
            sparks.positions.push_back(speed * age + glm::vec3(0, 0.05f - 3 * age * age, 0));
            sparks.ids.push_back(spark + 1);
            sparks.radii.push_back(0.045f - 0.03f * age / life);
            sparks.colours.push_back(glm::mix(glm::vec3(1, 0.8f, 0.2f), glm::vec3(0.7f, 0.04f, 0.02f), age / life));
        }
    }
    return sparks;
}

} // namespace

Rig makeFlag() {
    return simulatedSurface("wave", flagAt);
}

Rig makeShatter() {
    return simulatedSurface("burst", shatterAt);
}

Rig makeDrops() {
    return simulatedSurface("merge", [](float time) { return DropMesher(std::fmod(time, simulatedSeconds)).mesh(); });
}

Rig makeSparks() {
    return simulated("spray", [](Rig& rig, Clip& clip) {
        addParticleCache(rig, clip, {"sparks", "sparks", clip.sampleTimes, sparksAt, [] { return "sparks"; }});
    });
}

} // namespace rigkiln
