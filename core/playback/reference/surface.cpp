#include "core/playback/reference/surface.h"

#include "core/base/maths.h"
#include "core/base/srgb.h"
#include "core/playback/reference/clipping.h"

namespace rigkiln::reference {
namespace {

/// A corner as (x, y, 1) in pixels, times w. That stays finite behind the eye, so clipping need not be repeated.
glm::dvec3 homogeneous(const glm::vec4& clip, glm::ivec2 size) {
    if (needsClipping(clip)) {
        return {0.5 * size.x * (double{clip.w} + clip.x), 0.5 * size.y * (double{clip.w} - clip.y), clip.w};
    }
    return glm::dvec3(glm::dvec2(toScreen(clip, size).at) / double{subpixels}, 1) * double{clip.w};
}

} // namespace

Surface::Surface(const Frame& frame, const Geometry& geometry, const Target& target, TriangleId id,
                 std::span<const std::vector<float>> curvatures)
    : frame_(&frame), material_(&frame.materials[frame.rig->meshes[geometry.meshIndex(id.draw)].material]), id_(id) {
    const Draw draw = geometry.draw(id.draw);
    const Mesh& mesh = frame.rig->meshes[draw.mesh];
    const std::vector<glm::vec3>& colours = frame.colours ? (*frame.colours)[draw.mesh] : mesh.colours;
    const bool plain = colours.empty() || (frame.isCrowd() && frame.crowd().showsTiers);
    source_ = {draw.mesh, draw.instance, static_cast<int>(draw.indices[3 * id.index])};
    tint_ = frame.tintOf(draw.mesh);
    card_ = draw.card;
    glm::dmat3 screen;
    for (int k = 0; k < 3; ++k) {
        const std::uint32_t index = draw.indices[3 * id.index + k];
        const PosedVertex vertex = draw.vertex(index);
        positions_[k] = vertex.position;
        normals_[k] = vertex.normal;
        const glm::vec4 uvs = mesh.uvPairAt(index);
        uvs_[k] = {uvs.x, uvs.y};
        secondUvs_[k] = {uvs.z, uvs.w};
        const glm::vec3 own = frame.isCrowd() && frame.crowd().showsTiers ? glm::vec3(1) : draw.look(index).colour;
        colours_[k] = plain ? own : own * colours[index];
        tintedColours_[k] = colours_[k] * draw.tint;
        alphas_[k] = mesh.alphas.empty() ? 1 : mesh.alphas[index];
        curvatures_[k] = material_->skin && !curvatures.empty() ? curvatures[draw.mesh][index] : 0;
        screen[k] = homogeneous(target.toClip * glm::vec4(vertex.position, 1), target.size);
    }
    const glm::dmat3 facing(glm::cross(screen[1], screen[2]), glm::cross(screen[2], screen[0]),
                            glm::cross(screen[0], screen[1]));
    toWeights_ = glm::transpose(facing);
    frontFacing_ = glm::dot(screen[0], facing[0]) < 0;
}

glm::vec3 Surface::weightsAt(glm::dvec2 pixel) const {
    const glm::dvec3 weights = toWeights_ * glm::dvec3(pixel.x + 0.5, pixel.y + 0.5, 1);
    return weights * (1 / (weights.x + weights.y + weights.z));
}

Surface::Weights Surface::weightsAround(glm::ivec2 pixel) const {
    if (tint_.mask < 0 &&
        std::ranges::all_of(textureSlots, [this](const auto& slot) { return material_->*slot.first < 0; })) {
        return {weightsAt(pixel), {}, {}};
    }
    const glm::ivec2 corner = pixel & ~1;
    const glm::vec3 first = weightsAt(corner);
    return {weightsAt(pixel), weightsAt(corner + glm::ivec2(1, 0)) - first,
            weightsAt(corner + glm::ivec2(0, 1)) - first};
}

glm::vec4 Surface::sample(int texture, const Weights& weights, bool onSecondUvs) const {
    const MipChain* levels = frame_->texture(texture);
    if (levels != nullptr && isImpostor()) {
        return impostorTexel(texture, weights.here);
    }
    const glm::mat3x2& uvs = onSecondUvs ? secondUvs_ : uvs_;
    return levels == nullptr ? glm::vec4(1)
                             : sampleTexture(frame_->rig->textures[texture], *levels,
                                             {uvs * weights.here, uvs * weights.perX, uvs * weights.perY});
}

glm::vec4 Surface::impostorTexel(int texture, glm::vec3 weights) const {
    const glm::ivec2 at = Impostor::originOf(card_.own.tile) +
                          glm::clamp(glm::ivec2(uvs_ * weights * float{Impostor::tileSide}), 0, Impostor::tileSide - 1);
    const uchar* const bytes = frame_->texture(texture)->front().constScanLine(at.y) + std::ptrdiff_t{4} * at.x;
    const std::array<float, 256>& values = byteValues(frame_->rig->textures[texture].srgb);
    return {values[bytes[0]], values[bytes[1]], values[bytes[2]], byteValues(false)[bytes[3]]};
}

std::optional<glm::vec3> Surface::impostorAt(glm::dvec2 pixel) const {
    const glm::vec3 weights = weightsAt(pixel);
    const glm::vec2 uv = uvs_ * weights;
    if (!(uv.x >= 0 && uv.y >= 0 && uv.x < 1 && uv.y < 1)) {
        return std::nullopt;
    }
    const float stored = std::round(255 * impostorTexel(material_->normalTexture, weights).a);
    const float height = (stored - 128) / 127 * card_.impostor->depth() * card_.scale;
    return stored > 0 ? std::optional(positions_ * weights + card_.axes[2] * height) : std::nullopt;
}

bool Surface::isBetweenTexels(glm::ivec2 pixel) const {
    const auto texelAt = [&](glm::dvec2 step) {
        return glm::floor(uvs_ * weightsAt(glm::dvec2(pixel) + step / double{subpixels}) * float{Impostor::tileSide});
    };
    return isImpostor() && (texelAt({-1, -1}) != texelAt({1, 1}) || texelAt({-1, 1}) != texelAt({1, -1}));
}
float Surface::alphaAt(glm::ivec2 pixel) const {
    const Weights weights = weightsAround(pixel);
    return material_->baseColour.a * sample(material_->baseColourTexture, weights).a * glm::dot(alphas_, weights.here);
}

glm::vec3 Surface::mappedNormal(glm::vec3 normal, const Weights& weights) const {
    // The directions of u and v come from the posed triangle, so they follow any kind of deformation.
    const glm::vec3 e1 = positions_[1] - positions_[0];
    const glm::vec3 e2 = positions_[2] - positions_[0];
    const glm::vec2 d1 = uvs_[1] - uvs_[0];
    const glm::vec2 d2 = uvs_[2] - uvs_[0];
    const float side = glm::sign(d1.x * d2.y - d2.x * d1.y);
    const auto flattened = [&](glm::vec3 v) { return unitOr(side * (v - normal * glm::dot(normal, v))); };
    const glm::vec3 alongU = flattened(e1 * d2.y - e2 * d1.y);
    const glm::vec3 alongV = flattened(e2 * d1.x - e1 * d2.x);
    const glm::vec3 tilt = 2.0f * glm::vec3(sample(material_->normalTexture, weights)) - 1.0f;
    // Green points up the image, against v.
    return unitOr(material_->normalScale * (tilt.x * alongU - tilt.y * alongV) + tilt.z * normal, normal);
}

SurfacePoint Surface::at(glm::ivec2 pixel) const {
    const Weights weights = weightsAround(pixel);
    const glm::vec3 normal =
        isImpostor()
            ? card_.axes * unitOr(2.0f * glm::vec3(sample(material_->normalTexture, weights)) - 1.0f, {0, 0, 1})
            : unitOr(normals_ * weights.here, {0, 1, 0});
    const bool mapped = frame_->texture(material_->normalTexture) != nullptr && !isImpostor();
    const float side = frontFacing_ || isImpostor() ? 1 : -1;
    const glm::vec4 finish = sample(material_->metallicRoughnessTexture, weights);
    const glm::vec3 tint = glm::max(
        glm::mix(colours_ * weights.here, tintedColours_ * weights.here, tint_.weight * sample(tint_.mask, weights).r),
        0.0f);
    const glm::vec4 base = material_->baseColour * sample(material_->baseColourTexture, weights);
    const float occlusion = sample(material_->occlusionTexture, weights, material_->occlusionOnSecondUvs).r;
    return {.position = (isImpostor() ? impostorAt(pixel) : std::nullopt).value_or(positions_ * weights.here),
            .smoothNormal = side * normal,
            .normal = side * (mapped ? mappedNormal(normal, weights) : normal),
            .colour = tint * glm::vec3(base),
            .alpha = base.a * glm::dot(alphas_, weights.here),
            .occlusion = glm::mix(1.0f, occlusion, material_->occlusionStrength),
            .emissive = material_->emissive *
                        glm::vec3(sample(material_->emissiveTexture, weights, material_->emissiveOnSecondUvs)),
            .metallic = material_->metallic * finish.b,
            .roughness = material_->roughness * finish.g,
            .skin = material_->skin ? &*material_->skin : nullptr,
            .curvature = std::max(glm::dot(curvatures_, weights.here), 0.0f)};
}

glm::vec3 Surface::positionIn(const Geometry& geometry, Geometry::When when, glm::ivec2 pixel) const {
    const Draw draw = geometry.draw(id_.draw, when);
    glm::mat3 corners;
    for (int k = 0; k < 3; ++k) {
        corners[k] = draw.vertex(draw.indices[3 * id_.index + k]).position;
    }
    return corners * weightsAt(pixel);
}

float Surface::turnPerSubpixel(glm::ivec2 pixel) const {
    const auto normalAt = [&](glm::dvec2 step) {
        return unitOr(normals_ * weightsAt(glm::dvec2(pixel) + step / double{subpixels}));
    };
    return glm::distance(normalAt({1, 0}), normalAt({0, 0})) + glm::distance(normalAt({0, 1}), normalAt({0, 0}));
}

} // namespace rigkiln::reference
