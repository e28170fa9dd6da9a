#include "core/crowd/dot.h"

#include "core/base/srgb.h"

namespace rigkiln {

namespace {

glm::vec3 colourOf(const Mesh& mesh, std::uint32_t vertex, const Material& material,
                   std::span<const MipChain> textures) {
    glm::vec3 colour = glm::vec3(material.baseColour) * (mesh.colours.empty() ? glm::vec3(1) : mesh.colours[vertex]);
    if (material.baseColourTexture >= 0 && !textures[material.baseColourTexture].empty() && !mesh.uvs.empty()) {
        const QImage& image = textures[material.baseColourTexture][0];
        const glm::ivec2 size(image.width(), image.height());
        const glm::ivec2 at =
            glm::clamp(glm::ivec2(glm::fract(mesh.uvs[vertex]) * glm::vec2(size)), glm::ivec2(0), size - 1);
        const QRgb texel = image.pixel(at.x, at.y);
        colour *=
            glm::vec3(byteValues(true)[qRed(texel)], byteValues(true)[qGreen(texel)], byteValues(true)[qBlue(texel)]);
    }
    return colour;
}

/// A coarse picture along one axis, of points from 0 to 1.
class Glimpse {
public:
    static constexpr int side = 32;

    /// The corners' z is towards the viewer.
    void add(const glm::mat3& corners, glm::vec3 colour) {
        glm::mat3 screen = corners;
        screen[0].z = screen[1].z = screen[2].z = 1;
        const glm::mat3 toWeights = glm::inverse(screen);
        const glm::ivec2 low = glm::min(corners[0], glm::min(corners[1], corners[2])) * float{side};
        const glm::ivec2 high =
            glm::min(glm::ivec2(glm::max(corners[0], glm::max(corners[1], corners[2])) * float{side}), side - 1);
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::vec3 weights = toWeights * glm::vec3((glm::vec2(x, y) + 0.5f) / float{side}, 1);
                glm::vec4& cell = cells_[y * side + x];
                if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && 1 + (corners * weights).z > cell.w) {
                    cell = {colour, 1 + (corners * weights).z};
                }
            }
        }
    }

    /// The colour times the covered share, and that share.
    [[nodiscard]] glm::vec4 mean() const {
        glm::vec4 sum(0);
        for (const glm::vec4& cell : cells_) {
            sum += cell.w > 0 ? glm::vec4(glm::vec3(cell), 1) : glm::vec4(0);
        }
        return sum / float{side * side};
    }

private:
    std::array<glm::vec4, std::size_t{side} * side> cells_{};
};

} // namespace

Dot makeDot(const Vat& vat, int frame, std::span<const MipChain> textures) {
    const std::vector<glm::vec3> positions = vat.positionsAt(frame);
    const Box box = boundsOf(positions);
    const glm::vec3 size = glm::max(box.size(), std::max(1e-3f * box.diagonal(), 1e-15f));
    glm::vec4 seen(0); // Colour times area, and area.
    for (int axis = 0; axis < 3; ++axis) {
        const auto along = [axis](glm::vec3 v) { return glm::vec3(v[(axis + 1) % 3], v[(axis + 2) % 3], v[axis]); };
        Glimpse glimpse;
        const glm::vec3* own = positions.data();
        for (const Mesh& mesh : vat.mesh->meshes) {
            for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
                const auto corner = [&](int k) { return along((own[mesh.indices[i + k]] - box.min) / size); };
                glimpse.add({corner(0), corner(1), corner(2)},
                            colourOf(mesh, mesh.indices[i], vat.mesh->materials[mesh.material], textures));
            }
            own += mesh.vertexCount();
        }
        seen += glimpse.mean() * (along(size).x * along(size).y / 3);
    }
    const float tall = std::max(size.y, std::sqrt(seen.w));
    const glm::vec2 half(seen.w / tall / 2, tall / 2);
    return {{.name = vat.mesh->name + " (dot)",
             .indices = {0, 1, 2, 2, 1, 3},
             .positions = std::vector(4, box.centre()),
             .normals = std::vector(4, glm::vec3(0, 0, 1)),
             .uvs = {-half, {half.x, -half.y}, {-half.x, half.y}, half}},
            {.name = "dot",
             .baseColour = {glm::vec3(seen) / std::max(seen.w, 1e-30f), 1},
             .roughness = 1,
             .doubleSided = true}};
}

} // namespace rigkiln
