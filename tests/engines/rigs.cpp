#include "tests/engines/rigs.h"

#include "core/assets/formats/cache/particle_cache.h"
#include "core/assets/formats/cache/polygon_cache.h"
#include "core/assets/formats/finish.h"
#include "core/assets/rig/mip_chain.h"
#include "core/base/maths.h"
#include "tests/support/cache_files.h"

namespace rigkiln::test {
namespace {

QImage darkImage() {
    QImage image(4, 4, QImage::Format_RGBA8888);
    image.fill(QColor(80, 80, 80));
    return image;
}
/// An image whose red rises to the right and whose green rises downwards. Its top right corner is clear.
Texture gradient() {
    QImage image(64, 64, QImage::Format_RGBA8888);
    for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 64; ++x) {
            image.setPixelColor(x, y, {100 + 2 * x, 100 + 2 * y, 150, x >= 32 && y < 16 ? 0 : 255});
        }
    }
    return {.name = "gradient", .encoded = encodePng(image), .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};
}

} // namespace

Rig numberedRig(RigSize size, int furtherUvSets) {
    size.vertices = numberedVertices / 2;
    Rig rig = randomRig(30 + size.method, size);
    Random random(1);
    rig.materials = {{.name = "first"}, {.name = "second"}};
    for (int number = 0; Mesh& mesh : rig.meshes) {
        mesh.material = number == 0 ? 0 : 1;
        for (const glm::vec3& normal : mesh.normals) {
            mesh.uvs.emplace_back(number++, 0);
            mesh.tangents.emplace_back(glm::normalize(glm::cross(normal, random.vector())), 1);
        }
        mesh.furtherUvs.assign(furtherUvSets, std::vector(mesh.uvs.size(), glm::vec2(0.25f)));
    }
    rig.clips[1].channels[1].interpolation = Interpolation::Step;
    return rig;
}

Rig numberedDancer() {
    Rig rig = numberedRig({.influences = 4, .morphs = 0});
    for (Node& node : rig.nodes) {
        node.rest.scale = glm::vec3(1);
    }
    for (Clip& clip : rig.clips) {
        clip.channels.clear();
        for (int node = 0; node < 3; ++node) {
            Channel& sway =
                clip.channels.emplace_back(Channel{.target = node, .property = Property::Rotation, .width = 4});
            for (int key = 0; key <= 16; ++key) {
                const float half = 0.03f * std::sin(static_cast<float>(node) + pi * static_cast<float>(key) / 8);
                sway.times.push_back(clip.duration * static_cast<float>(key) / 16);
                sway.values.insert(sway.values.end(), {0, std::sin(half), 0, std::cos(half)});
            }
        }
    }
    return rig;
}

Rig materialSwatches() {
    const Material plain{.baseColour = {0.7f, 0.7f, 0.7f, 1}, .roughness = 1};
    Rig rig = squareRig();
    rig.textures = {gradient()};
    rig.meshes.resize(9, rig.meshes[0]);
    rig.materials.assign(9, plain);
    for (int i = 0; i < 9; ++i) {
        rig.materials[i].name = rig.meshes[i].name = formatted("swatch {}", i);
        rig.meshes[i].material = i;
        for (glm::vec3& position : rig.meshes[i].positions) {
            position = 0.74f * position + 1.7f * glm::vec3(i % 3 - 1, 1 - std::floor(static_cast<float>(i) / 3), 0);
        }
    }
    rig.materials[0].baseColour = {0.6f, 0.3f, 0.1f, 1};
    rig.materials[0].baseColourTexture = 0;
    rig.meshes[1].colours = {{1, 0.2f, 0.2f}, {0.2f, 1, 0.2f}, {0.2f, 0.2f, 1}, {0.5f, 0.5f, 0.5f}};
    rig.materials[2].baseColourTexture = 0;
    rig.materials[2].alphaCutoff = 0.5f;
    rig.materials[3].baseColour = {0.1f, 0.1f, 0.1f, 1};
    rig.materials[3].emissive = {0.6f, 0.2f, 0.4f};
    rig.materials[3].emissiveTexture = 0;
    // Emission above 1 shows on a dark texture.
    rig.textures.push_back({.name = "dark", .encoded = encodePng(darkImage())});
    rig.materials[4].baseColour = {0, 0, 0, 1};
    rig.materials[4].emissive = {8, 4, 2};
    rig.materials[4].emissiveTexture = 1;
    rig.materials[5] = rig.materials[3];
    rig.materials[5].name = "swatch 5";
    rig.materials[5].emissiveOnSecondUvs = true;
    rig.meshes[5].furtherUvs.emplace_back(std::from_range, rig.meshes[5].uvs | std::views::reverse);
    rig.materials[6].isUnlit = true;
    // The last two face away, and only the first of them has two sides.
    rig.materials[7].doubleSided = true;
    for (Mesh& mesh : std::span(rig.meshes).last(2)) {
        std::ranges::reverse(mesh.indices);
        std::ranges::fill(mesh.normals, glm::vec3(0, 0, -1));
    }
    rig.clips = {{"arrive",
                  1,
                  {{.property = Property::Translation,
                    .width = 3,
                    .times = {0, 0.5f, 1},
                    .values = {0, 0, 0, swatchTravel, 0, 0, swatchTravel, 0, 0}}}}};
    return rig;
}

std::vector<Rig> numberedCaches() {
    Random random(1);
    Frames frames(8);
    std::vector<std::uint32_t> strip;
    for (std::uint32_t point = 0; point < 20; ++point) {
        for (std::vector<glm::vec3>& frame : frames) {
            frame.push_back(glm::vec3(point / 2, point % 2, 0) + random.vector(0.05f));
        }
        strip.append_range(point < 18 ? std::vector{point, point + 1 + point % 2, point + 2 - point % 2}
                                      : std::vector<std::uint32_t>());
    }
    std::vector rigs(3, cachedRig(frames, strip));
    for (Rig& rig : std::span(rigs).subspan(1)) {
        rig.meshes.clear();
        rig.clips[0].caches.clear();
    }
    const std::vector<float> times = rigs[0].clips[0].sampleTimes;
    const auto trianglesAt = [=](int index, PolygonSeries::Wanted /*wanted*/) {
        const std::size_t count = index < 3 ? 12 : 20 - index;
        return Polygons{.points = frames[index],
                        .faceSizes = std::vector(count, 3U),
                        .facePoints = {std::from_range, strip | std::views::take(3 * count)}};
    };
    addPolygonCache(rigs[1], rigs[1].clips[0], 0, {"fluid", "fluid", times, trianglesAt, [] { return "fluid"; }});
    const auto particlesAt = [=](int index) {
        const std::uint64_t first = 1 + index / 5;
        return Particles{
            {std::from_range, frames[index] | std::views::take(3)}, {first, first + 1, first + 2}, {0.1f, 0.2f, 0.3f}};
    };
    addParticleCache(rigs[2], rigs[2].clips[0], {"points", "points", times, particlesAt, [] { return "points"; }});
    for (Rig& rig : rigs) {
        rig.meshes[0].uvs.assign_range(std::views::iota(0, rig.meshes[0].vertexCount()) |
                                       std::views::transform([](int number) { return glm::vec2(number, 0); }));
    }
    return rigs;
}
} // namespace rigkiln::test
