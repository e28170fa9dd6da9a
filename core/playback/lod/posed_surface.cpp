#include "core/playback/lod/posed_surface.h"

#include "core/base/maths.h"
#include "core/base/srgb.h"
#include "core/base/views.h"

namespace rigkiln {
namespace {

glm::vec4 nearestTexel(const QImage& image, const Texture& how, glm::vec2 uv) {
    const auto wrapped = [](float value, Wrap wrap, int size) {
        float within = std::min(value, 1.0f);
        if (wrap == Wrap::Repeat) {
            within = glm::fract(value);
        } else if (wrap == Wrap::Mirror) {
            within = 1 - std::abs(2 * glm::fract(value / 2) - 1);
        }
        return within > 0 ? std::min(static_cast<int>(within * static_cast<float>(size)), size - 1) : 0;
    };
    const uchar* const bytes = image.constScanLine(wrapped(uv.y, how.wrapV, image.height())) +
                               std::ptrdiff_t{4} * wrapped(uv.x, how.wrapU, image.width());
    const std::array<float, 256>& values = byteValues(how.srgb);
    return {values[bytes[0]], values[bytes[1]], values[bytes[2]], byteValues(false)[bytes[3]]};
}

} // namespace

PosedSurface::PosedSurface(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                           const FrameBlend& blend)
    : appearance_(appearance) {
    const Vat& vat = appearance.vat;
    for (int index = 0; index < std::ssize(triangles); ++index) {
        const Mesh& mesh = vat.mesh->meshes[index];
        std::vector<int> places(mesh.positions.size(), -1);
        const auto placeOf = [&](std::uint32_t vertex) {
            if (places[vertex] < 0) {
                places[vertex] = static_cast<int>(positions_.size());
                const PosedVertex posed = vat.play(mesh, static_cast<int>(vertex), blend);
                const glm::vec3 played = vat.descriptor.contents.hasLooks()
                                             ? vat.look(mesh, static_cast<int>(vertex), blend).colour
                                             : glm::vec3(1);
                positions_.push_back(posed.position);
                sources_.push_back({index, vertex, unitOr(posed.normal),
                                    mesh.colours.empty() ? played : played * mesh.colours[vertex]});
            }
            return places[vertex];
        };
        for (const auto corners : chunks(triangles[index], 3)) {
            // Braces evaluate from left to right, so the places are the same with every compiler.
            const glm::uvec3 triangle{placeOf(corners[0]), placeOf(corners[1]), placeOf(corners[2])};
            triangles_.push_back(triangle);
        }
    }
}

const Material& PosedSurface::materialOf(glm::uvec3 triangle) const {
    const Rig& rig = *appearance_.vat.mesh;
    return rig.materials[rig.meshes[sources_[triangle.x].mesh].material];
}

glm::vec4 PosedSurface::uvsAt(glm::uvec3 triangle, glm::vec3 weights) const {
    const Mesh& mesh = appearance_.vat.mesh->meshes[sources_[triangle.x].mesh];
    glm::vec4 uvs(0);
    for (int k = 0; k < 3; ++k) {
        uvs += weights[k] * mesh.uvPairAt(sources_[triangle[k]].vertex);
    }
    return uvs;
}

glm::vec4 PosedSurface::texel(int texture, glm::vec2 uv) const {
    return texture < 0 || appearance_.textures[texture].empty()
               ? glm::vec4(1)
               : nearestTexel(appearance_.textures[texture][0], appearance_.vat.mesh->textures[texture], uv);
}

bool PosedSurface::isSolid(glm::uvec3 triangle, glm::vec3 weights) const {
    const Material& material = materialOf(triangle);
    if (material.alphaCutoff <= 0) {
        return true;
    }
    const std::vector<float>& alphas = appearance_.vat.mesh->meshes[sources_[triangle.x].mesh].alphas;
    float alpha = alphas.empty() ? 1 : 0;
    for (int k = 0; k < 3 && !alphas.empty(); ++k) {
        alpha += weights[k] * alphas[sources_[triangle[k]].vertex];
    }
    // A translucent surface is solid at its share of the points, which the weights' low digits choose.
    const float cutoff =
        material.isBlended ? std::max(glm::fract(977 * weights.x + 613 * weights.y), 1e-3f) : material.alphaCutoff;
    return alpha * material.baseColour.a * texel(material.baseColourTexture, uvsAt(triangle, weights)).a >= cutoff;
}

SurfaceSample PosedSurface::sample(glm::uvec3 triangle, glm::vec3 weights, bool isBack) const {
    SurfaceSample made;
    for (int k = 0; k < 3; ++k) {
        made.position += weights[k] * positions_[triangle[k]];
        made.normal += weights[k] * sources_[triangle[k]].normal;
        made.colour += weights[k] * sources_[triangle[k]].colour;
    }
    const Material& material = materialOf(triangle);
    const glm::vec4 uvs = uvsAt(triangle, weights);
    const glm::vec2 second(uvs.z, uvs.w);
    const glm::vec4 finish = texel(material.metallicRoughnessTexture, uvs);
    const Tinting& tinting = appearance_.tinting;
    made.normal = unitOr(made.normal, {0, 1, 0}) * (isBack ? -1.0f : 1.0f);
    made.colour *= glm::vec3(material.baseColour * texel(material.baseColourTexture, uvs));
    made.emissive = material.emissive *
                    glm::vec3(texel(material.emissiveTexture, material.emissiveOnSecondUvs ? second : glm::vec2(uvs)));
    made.metallic = material.metallic * finish.b;
    made.roughness = material.roughness * finish.g;
    made.occlusion =
        glm::mix(1.0f, texel(material.occlusionTexture, material.occlusionOnSecondUvs ? second : glm::vec2(uvs)).r,
                 material.occlusionStrength);
    made.tint = tinting.weightOf(sources_[triangle.x].mesh) *
                (tinting.mask ? nearestTexel(tinting.mask->front(), {.srgb = false}, uvs).r : 1);
    return made;
}

std::vector<std::optional<SurfaceSample>> PosedSurface::look(const FlatView& view) const {
    const auto shows = [this](const SurfaceHit& hit) {
        return (!hit.isBack || materialOf(hit.triangle).doubleSided) && isSolid(hit.triangle, hit.weights);
    };
    std::vector<std::optional<SurfaceSample>> samples;
    for (const std::optional<SurfaceHit>& hit : nearestHits(view, positions_, triangles_, shows)) {
        samples.push_back(
            hit.transform([this](const SurfaceHit& own) { return sample(own.triangle, own.weights, own.isBack); }));
    }
    return samples;
}

} // namespace rigkiln
