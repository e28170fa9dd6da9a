#include "core/playback/reference/pixel_shader.h"

#include "core/base/srgb.h"

namespace rigkiln::reference {

const Surface& PixelShader::surface(TriangleId id) {
    if (!surface_ || surface_->id() != id) {
        surface_.emplace(in_.frame, in_.geometry, in_.target, id, in_.curvatures);
    }
    return *surface_;
}

float PixelShader::depthOf(glm::vec3 position) const {
    return glm::dot(position - in_.frame.view.eye, in_.frame.view.toRay[2]);
}

glm::u8vec4 PixelShader::solidAt(glm::ivec2 pixel, TriangleId id) {
    if (in_.frame.showsMotion) {
        const glm::vec2 moved = 0.5f + motionGain * motion(pixel, surface(id));
        return {toByte(moved.x), toByte(moved.y), toByte(0.5f), 255};
    }
    const auto [direct, ambient] = lit(pixel, surface(id).at(pixel), true);
    const glm::vec3 shown = toDisplay(direct + ambient, in_.frame.look);
    return {toByte(shown.r), toByte(shown.g), toByte(shown.b),
            toByte(brightnessOf(direct) / (brightnessOf(direct + ambient) + 1e-6f))};
}

glm::vec4 PixelShader::blend(std::span<const Fragment> fragments) {
    std::vector<Fragment> left(std::from_range, fragments);
    const glm::ivec2 pixel = left[0].pixel;
    const glm::vec3 ray = in_.surroundings.rayAt(glm::vec2(pixel) + 0.5f);
    glm::vec4 sum(0);
    for (int layer = 0; !left.empty(); ++layer) {
        const float furthest =
            layer < sortedLayers ? std::ranges::min(left, {}, &Fragment::depth).depth + depthRounding : 1;
        const auto isInLayer = [furthest](const Fragment& fragment) { return fragment.depth <= furthest; };
        for (const Fragment& fragment : left | std::views::filter(isInLayer)) {
            const SurfacePoint point = surface(fragment.triangle).at(pixel);
            const auto [direct, ambient] = lit(pixel, point, false);
            sum += (1 - sum.a) * point.alpha *
                   in_.surroundings.fogged(toDisplay(direct + ambient, in_.frame.look), ray, depthOf(point.position));
        }
        std::erase_if(left, isInLayer);
    }
    return sum;
}

SkinTexel PixelShader::skinAt(glm::ivec2 pixel, TriangleId id) {
    if (id.draw == TriangleId::none ||
        !in_.frame.materials[in_.frame.rig->meshes[in_.geometry.meshIndex(id.draw)].material].skin) {
        return {};
    }
    const SurfacePoint point = surface(id).at(pixel);
    const float sun = sunlight(in_.frame.lighting, in_.shadow, point.position, point.smoothNormal);
    return {diffuseSun(point, in_.frame.lighting, sun, Scattering::ScreenSpace), depthOf(point.position), point.skin};
}

std::uint8_t PixelShader::tiesAt(glm::ivec2 pixel, TriangleId id) {
    if (id.draw == TriangleId::none) {
        return 0;
    }
    return (surface(id).turnPerSubpixel(pixel) > glm::radians(1.0f) ? tie::steep : 0) |
           (surface(id).isBetweenTexels(pixel) ? tie::onEdge : 0);
}
void PixelShader::capture(glm::ivec2 pixel, TriangleId id, Capture& into) {
    const Frame& frame = in_.frame;
    const std::size_t at = static_cast<std::size_t>(pixel.y) * frame.size.x + pixel.x;
    if (id.draw == TriangleId::none) {
        into.shadow[at] = in_.surroundings.floorSunlight(glm::vec2(pixel) + 0.5f);
        return;
    }

    const SurfacePoint point = surface(id).at(pixel);
    into.ids[at] = surface(id).source();
    into.depths[at] = depthOf(point.position);
    into.normals[at] = point.normal;
    into.shadow[at] = sunlight(frame.lighting, in_.shadow, point.position, point.smoothNormal);
    if (point.skin != nullptr) {
        into.skin[at] = diffuseSun(point, frame.lighting, into.shadow[at], frame.scattering);
    }
    if (frame.previous) {
        into.motion[at] = motion(pixel, surface(id)) * glm::vec2(frame.size.x, -frame.size.y);
    }
}

Radiance PixelShader::lit(glm::ivec2 pixel, const SurfacePoint& point, bool isSolid) const {
    const Frame& frame = in_.frame;
    const float sun = sunlight(frame.lighting, in_.shadow, point.position, point.smoothNormal);
    glm::vec3 diffuse = diffuseSun(point, frame.lighting, sun, frame.scattering);
    if (point.skin != nullptr && isSolid && !in_.scattered.empty()) {
        diffuse = in_.scattered[static_cast<std::size_t>(pixel.y) * frame.size.x + pixel.x].light;
    }
    return shade(point, frame.lighting, frame.view.eye, sun, diffuse);
}

glm::vec2 PixelShader::motion(glm::ivec2 pixel, const Surface& surface) const {
    const glm::vec4 now =
        in_.frame.view.toClip * glm::vec4(surface.positionIn(in_.geometry, Geometry::When::Now, pixel), 1);
    const glm::vec4 before =
        in_.frame.previous->toClip * glm::vec4(surface.positionIn(in_.geometry, Geometry::When::Earlier, pixel), 1);
    return now.w > 0 && before.w > 0 ? (glm::vec2(before) / before.w - glm::vec2(now) / now.w) / 2.0f : glm::vec2(0);
}

} // namespace rigkiln::reference
