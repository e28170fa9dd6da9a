#include "core/playback/frame/frame.h"

#include "core/assets/rig/skinning.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace rigkiln {
namespace {

/// Keeps a subject that has shrunk to a point from dividing by zero.
constexpr float smallestSize = 1e-6f;

} // namespace

void CrowdFrame::skin(std::span<const int> indices) {
    skinned.resize(indices.size());
    parallelEach(indices.size(), [&](std::size_t i) {
        const Instance instance = crowd.instance(indices[i]);
        skinned[i] = {indices[i], instance.character, crowdAssets->characters[instance.character]->pose(instance)};
    });
}

Frame Frame::enlarged() const {
    Frame frame = *this;
    if (isCrowd() && samples > 1) {
        frame.samples = 1;
        frame.size *= 2 * std::max(size.x, size.y) <= maxPictureSize ? 2 : 1;
    }
    return frame;
}

bool Frame::hasSkin() const {
    return std::ranges::any_of(materials, [](const Material& material) { return material.skin.has_value(); });
}

Frame Frame::earlier() const {
    Frame frame = *this;
    frame.subject = previous->subject;
    frame.previous.reset();
    frame.showsMotion = false;
    return frame;
}

Result<> validate(const Frame& frame) {
    for (std::size_t i = 0; frame.colours && i < frame.rig->meshes.size(); ++i) {
        const std::size_t given = i < frame.colours->size() ? (*frame.colours)[i].size() : 0;
        if (given != frame.rig->meshes[i].positions.size()) {
            return fail("{} colours were given for a mesh of {} vertices", given, frame.rig->meshes[i].vertexCount());
        }
    }
    if (frame.isCrowd()) {
        return {};
    }
    RK_CHECK(validate(*frame.rig, frame.character().pose));
    return frame.previous ? validate(*frame.rig, frame.previous->character().pose) : Result<>();
}

View makeView(const Camera& camera, glm::ivec2 size, const Box& subject) {
    const glm::mat3 axes = camera.axes();
    const glm::mat4 toView = glm::translate(glm::mat4(glm::transpose(axes)), -camera.eye());
    const Box seen = subject.transformed(toView);
    const float nearest = std::max(0.9f * -seen.max.z, 0.02f * camera.distance);
    const float furthest = std::max(1.1f * -seen.min.z, 2 * nearest);
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    const float slope = std::tan(camera.fieldOfView / 2);
    return {.toClip = glm::perspective(camera.fieldOfView, aspect, nearest, furthest) * toView,
            .eye = camera.eye(),
            .toRay = {axes[0] * slope * aspect, axes[1] * slope, -axes[2]}};
}

Lighting makeLighting(const Camera& camera, const Box& subject) {
    Lighting lighting;
    const glm::mat4 toSun = glm::lookAt(glm::vec3(0), -lighting.toSun, glm::vec3(0, 1, 0));
    const Box all = subject.transformed(toSun);
    glm::vec2 centre = all.centre();
    float reach = std::max(0.51f * std::max(all.size().x, all.size().y), smallestSize);
    if (const float near = std::max(2 * camera.distance, subject.size().y); near < reach) {
        centre = transformPoint(toSun, camera.target);
        reach = near;
    }
    // Steps of size and whole texels of place keep the shadow's edge still while the bounds breathe.
    reach = std::exp2(std::ceil(4 * std::log2(reach)) / 4);
    lighting.shadowTexel = 2 * reach / Lighting::shadowSize;
    centre = glm::round(centre / lighting.shadowTexel) * lighting.shadowTexel;
    const float margin = 0.05f * reach;
    lighting.toShadow = glm::ortho(centre.x - reach, centre.x + reach, centre.y - reach, centre.y + reach,
                                   -all.max.z - margin, -all.min.z + margin) *
                        toSun;
    return lighting;
}

Ground makeGround(const Box& character, const Box& subject) {
    const float size = std::max(character.diagonal(), smallestSize);
    // A character that stands on the origin, give or take its soles, has the ground there.
    const float level = std::abs(character.min.y) < 0.03f * size ? 0 : character.min.y;
    const float decade = std::pow(10.0f, std::floor(std::log10(size / 2)));
    return {.centre = {subject.centre().x, level, subject.centre().z},
            .radius = 2.5f * size + subject.diagonal(),
            .cell = decade * (size > 10 * decade ? 5.0f : std::min(std::ceil(size / (4 * decade)), 2.0f))};
}

} // namespace rigkiln
