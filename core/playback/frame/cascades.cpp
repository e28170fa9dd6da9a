#include "core/playback/frame/cascades.h"

#include "core/base/maths.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace rigkiln {
namespace {

/// Returns the corners of the volume in front of all `planes`, whose normals are of length 1.
std::vector<glm::vec3> cornersWithin(std::span<const glm::dvec4> planes, double tolerance) {
    std::vector<glm::vec3> corners;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            for (std::size_t k = 0; k < j; ++k) {
                const glm::dmat3 normals{planes[i], planes[j], planes[k]};
                if (std::abs(glm::determinant(normals)) < 1e-9) {
                    continue;
                }
                const glm::dvec4 point(-glm::dvec3(planes[i].w, planes[j].w, planes[k].w) * glm::inverse(normals), 1);
                if (std::ranges::all_of(planes, [&](glm::dvec4 plane) { return dot(plane, point) > -tolerance; })) {
                    corners.emplace_back(point);
                }
            }
        }
    }
    return corners;
}

/// Returns the corners of the part of `box` that `view` sees, up to a depth.
std::vector<glm::vec3> cornersInView(const View& view, const Box& box, double depth) {
    std::vector<glm::dvec4> planes;
    const glm::dvec3 eye = view.eye;
    const glm::dvec3 forward = view.toRay[2];
    for (int axis = 0; axis < 3; ++axis) {
        glm::dvec3 normal(0);
        normal[axis] = 1;
        planes.insert(planes.end(), {{normal, -box.min[axis]}, {-normal, box.max[axis]}});
    }
    for (const glm::dvec3 side : {view.toRay[0], -view.toRay[0], view.toRay[1], -view.toRay[1]}) {
        const glm::dvec3 normal = glm::normalize(forward * glm::dot(side, side) - side);
        planes.emplace_back(normal, -glm::dot(normal, eye));
    }
    planes.emplace_back(-forward, glm::dot(forward, eye) + depth);
    return cornersWithin(planes, 1e-7 * (box.diagonal() + glm::length(eye)));
}

/// Returns a map of the square around `part`, which is as deep as `all`. Both are in the sun's axes.
ShadowCascade mapOf(const Box& part, const Box& all, const glm::mat4& toSun) {
    // Steps of size and whole texels of place keep a shadow's edge still while the bounds breathe. The margin is for
    // the rim, in which one map fades into the next.
    const float wanted = std::max(0.56f * std::max(part.size().x, part.size().y), 1e-6f);
    const float reach = std::exp2(std::ceil(4 * std::log2(wanted)) / 4);
    const float texel = 2 * reach / Lighting::shadowSize;
    const glm::vec2 centre = glm::round(glm::vec2(part.centre()) / texel) * texel;
    const float margin = 0.05f * reach;
    return {glm::ortho(centre.x - reach, centre.x + reach, centre.y - reach, centre.y + reach, -all.max.z - margin,
                       -all.min.z + margin) *
                toSun,
            texel};
}

} // namespace

std::vector<ShadowCascade> fitCascades(const Frame& frame, const Box& subject, float size) {
    const Lighting& lighting = frame.lighting;
    const glm::vec3 level(lighting.skyTurn.x, 0, -lighting.skyTurn.y);
    const glm::mat4 toSun = glm::lookAt(glm::vec3(0), -lighting.toSun, glm::cross(lighting.toSun, level));
    const Box all = subject.transformed(toSun);

    // Shadows fall on the subject, and on the ground as far as its top throws them.
    Box receivers = subject;
    receivers.min.y = std::min(receivers.min.y, frame.ground.centre.y);
    const glm::vec3 thrown =
        -lighting.toSun * glm::vec3(1, 0, 1) * receivers.size().y / std::max(lighting.toSun.y, 0.05f);
    receivers.add(Box{receivers.min + thrown, receivers.max + thrown});

    float nearest = std::numeric_limits<float>::max();
    for (const glm::vec3 corner : cornersInView(frame.view, receivers, 1e30)) {
        nearest = std::min(nearest, glm::dot(corner - frame.view.eye, frame.view.toRay[2]));
    }
    // Each map reaches to a multiple of the nearest depth in view. Past the last, a character is under a pixel wide.
    std::vector<ShadowCascade> cascades;
    const double unit = std::max(nearest, size / 2);
    for (const double depth : {4 * unit, 20 * unit, std::max(200 * unit, 500.0 * size)}) {
        Box part = boundsOf(cornersInView(frame.view, receivers, depth)).transformed(toSun);
        part = {glm::max(part.min, all.min), glm::min(part.max, all.max)};
        const bool isEmpty = !(part.min.x < part.max.x && part.min.y < part.max.y);
        // Where it costs little, a map covers the whole subject, and so does not change with the camera.
        const ShadowCascade whole = mapOf(all, all, toSun);
        const ShadowCascade own = isEmpty ? whole : mapOf(part, all, toSun);
        if (whole.texel <= 1.5f * own.texel) {
            cascades.push_back(whole);
            break;
        }
        if (!cascades.empty() && own.texel <= 1.5f * cascades.back().texel) {
            cascades.pop_back();
        }
        cascades.push_back(own);
    }
    return cascades;
}

} // namespace rigkiln
