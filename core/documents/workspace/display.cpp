#include "core/documents/workspace/display.h"

#include "core/base/text.h"

#include <numeric>

namespace rigkiln {

namespace {

QImage paint(int side, auto colourAt) {
    QImage image(side, side, QImage::Format_RGB32);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            image.setPixel(x, y, colourAt((glm::vec2(x, y) + 0.5f) / static_cast<float>(side)));
        }
    }
    return image;
}

/// Returns a checker of sixteen squares across, redder along u and greener along v.
QImage checker() {
    return paint(512, [](glm::vec2 uv) {
        const glm::ivec2 square = 16.0f * uv;
        const int shade = (square.x + square.y) % 2 == 0 ? 16 : 9;
        return qRgb(shade * (6 + square.x * 9 / 15), shade * (6 + square.y * 9 / 15), shade * 11);
    });
}

/// The edges of the triangle (0, 0), (1, 0), (0, 1).
QImage edges() {
    return paint(256, [](glm::vec2 uv) {
        return std::min({uv.x, uv.y, 1 - uv.x - uv.y}) < 0.035f ? qRgb(12, 14, 20) : qRgb(200, 204, 212);
    });
}

/// Gives each triangle its own corners.
void separateTriangles(Mesh& mesh) {
    const std::vector<std::uint32_t> corners = mesh.indices;
    keepVertices(mesh, corners);
    std::ranges::iota(mesh.indices, 0U);
    mesh.uvs.resize(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        mesh.uvs[i] = {i % 3 == 1 ? 1 : 0, i % 3 == 2 ? 1 : 0};
    }
}

} // namespace

Result<Display> makeDisplay(const std::shared_ptr<const Rig>& rig, const Scene& scene) {
    const bool wires = scene.display == ViewMode::Wireframe;
    const bool textured = wires || scene.display == ViewMode::Uvs;
    if (!textured && scene.hidden.empty()) {
        return Display{rig};
    }
    auto shown = std::make_shared<Rig>(Rig{.name = rig->name,
                                           .nodes = rig->nodes,
                                           .meshes = rig->meshes,
                                           .materials = rig->materials,
                                           .textures = rig->textures});
    for (const std::string& name : scene.hidden) {
        RK_TRY(index, findName(namesOf(rig->meshes), name, "mesh"));
        shown->meshes[index].indices = {0, 0, 0}; // It stays, so that the others keep their numbers.
    }
    if (!textured) {
        return Display{shown};
    }
    shown->textures = {{.name = "view",
                        .encoded = encodePng(wires ? edges() : checker()),
                        .wrapU = wires ? Wrap::Clamp : Wrap::Repeat,
                        .wrapV = wires ? Wrap::Clamp : Wrap::Repeat}};
    for (Material& material : shown->materials) {
        material = {
            .baseColour = glm::vec4(1), .roughness = 1, .doubleSided = material.doubleSided, .baseColourTexture = 0};
    }
    std::vector<std::vector<std::uint32_t>> sourceVertices;
    for (Mesh& mesh : shown->meshes) {
        mesh.colours.clear();
        if (wires) {
            sourceVertices.push_back(mesh.indices);
            separateTriangles(mesh);
        }
    }
    RK_TRY(levels, makeMipChain(shown->textures[0]));
    return Display{shown, std::make_shared<std::vector<MipChain>>(1, levels), std::move(sourceVertices)};
}

void Display::renumber(Pose& pose) const {
    for (auto [own, vertices] : std::views::zip(pose, sourceVertices)) {
        if (own.cached) {
            CacheSample gathered;
            for (const std::uint32_t vertex : vertices) {
                gathered.positions.push_back(own.cached->positions[vertex]);
                gathered.normals.push_back(own.cached->normals[vertex]);
            }
            own.cached = std::make_shared<CacheSample>(std::move(gathered));
        }
    }
}

} // namespace rigkiln
