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
    // A pose takes some ten microseconds, so waking other threads for a few dozen would cost more than it saves.
    parallelRuns(indices.size(), 32, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Instance instance = crowd.instance(indices[i]);
            skinned[i] = {indices[i], instance.character,
                          std::make_shared<Pose>(crowdAssets->characters[instance.character]->pose(instance))};
        }
    });
}

Frame Frame::enlarged() const {
    Frame frame = *this;
    if (samples > 1) {
        frame.samples = 1;
        frame.enlargement = 2;
        frame.size *= 2;
    }
    return frame;
}

bool Frame::hasSkin() const {
    return std::ranges::any_of(materials, [](const Material& material) { return material.skin.has_value(); });
}

bool Frame::blends() const {
    return !showsMotion && std::ranges::any_of(materials, &Material::isBlended);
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
            .toRay = {axes[0] * slope * aspect, axes[1] * slope, -axes[2]},
            .depthRange = {nearest, furthest}};
}

Ground makeGround(const Look& look, float level, const Box& character, const Box& subject) {
    const float size = std::max(character.diagonal(), smallestSize);
    const float decade = std::pow(10.0f, std::floor(std::log10(size / 2)));
    return {.centre = {subject.centre().x, level, subject.centre().z},
            // Under a sky the floor runs on towards the horizon.
            .radius = (2.5f * size + subject.diagonal()) * (look.background == Background::Sky ? 30.0f : 1.0f),
            .cell = decade * (size > 10 * decade ? 5.0f : std::min(std::ceil(size / (4 * decade)), 2.0f))};
}

} // namespace rigkiln
