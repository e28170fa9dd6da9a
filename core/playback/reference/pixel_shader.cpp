#include "core/playback/reference/pixel_shader.h"

#include "core/playback/reference/shading.h"

namespace rigkiln::reference {

const Surface& PixelShader::surface(TriangleId id) {
    if (!surface_ || surface_->id() != id) {
        surface_.emplace(in_.frame, in_.geometry, in_.target, id);
    }
    return *surface_;
}

float PixelShader::depthOf(glm::vec3 position) const {
    return glm::dot(position - in_.frame.view.eye, in_.frame.view.toRay[2]);
}

glm::vec3 PixelShader::resolve(glm::ivec2 pixel, std::span<const TriangleId> samples) {
    const auto shown = [&](TriangleId id) {
        if (id.draw == TriangleId::none) {
            return toDisplay(shadeGround(in_.frame, in_.shadow, pixel));
        }
        return in_.frame.showsMotion
                   ? glm::vec3(glm::clamp(0.5f + motionGain * motion(pixel, surface(id)), 0.0f, 1.0f), 0.5f)
                   : toDisplay(lit(pixel, surface(id)));
    };
    if (samples.size() == 1) {
        return shown(samples[0]);
    }

    glm::vec3 sum(0);
    for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
        if (std::find(samples.begin(), sample, *sample) == sample) {
            sum += glm::floor(255.0f * shown(*sample) + 0.5f) / 255.0f *
                   static_cast<float>(std::count(sample, samples.end(), *sample));
        }
    }
    return sum / static_cast<float>(samples.size());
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

void PixelShader::capture(glm::ivec2 pixel, TriangleId id, Capture& into) {
    const Frame& frame = in_.frame;
    const std::size_t at = static_cast<std::size_t>(pixel.y) * frame.size.x + pixel.x;
    if (id.draw == TriangleId::none) {
        into.shadow[at] = groundSunlight(frame, in_.shadow, pixel);
        return;
    }

    const SurfacePoint point = surface(id).at(pixel);
    into.ids[at] = surface(id).source();
    into.depths[at] = depthOf(point.position);
    into.normals[at] = point.normal;
    into.ties[at] |= surface(id).turnPerSubpixel(pixel) > glm::radians(1.0f) ? tie::steep : 0;
    into.shadow[at] = sunlight(frame.lighting, in_.shadow, point.position, point.smoothNormal);
    if (point.skin != nullptr) {
        into.skin[at] = diffuseSun(point, frame.lighting, into.shadow[at], frame.scattering);
    }
    if (frame.previous) {
        into.motion[at] = motion(pixel, surface(id)) * glm::vec2(frame.size.x, -frame.size.y);
    }
}

glm::vec3 PixelShader::lit(glm::ivec2 pixel, const Surface& surface) const {
    const Frame& frame = in_.frame;
    const SurfacePoint point = surface.at(pixel);
    const float sun = sunlight(frame.lighting, in_.shadow, point.position, point.smoothNormal);
    glm::vec3 diffuse = diffuseSun(point, frame.lighting, sun, frame.scattering);
    if (point.skin != nullptr && !in_.scattered.empty()) {
        // At an edge, a sample may show other skin than the pixel's centre does, and keeps its own light.
        const SkinTexel& texel = in_.scattered[static_cast<std::size_t>(pixel.y) * frame.size.x + pixel.x];
        if (texel.skin != nullptr && std::abs(texel.depth - depthOf(point.position)) < 4 * point.skin->widest()) {
            diffuse = texel.light;
        }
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
