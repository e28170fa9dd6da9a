#include "render/model/uniforms.h"

namespace rigkiln::gpu {

FrameUniforms frameUniforms(const Frame& frame, ViewKind viewKind, const glm::mat4& correction) {
    const Lighting& lighting = frame.lighting;
    const glm::mat4& toClip = viewKind == ViewKind::Sun ? lighting.toShadow : frame.view.toClip;
    std::array<glm::vec4, 8> profiles{};
    for (const Material& material : frame.materials) {
        if (material.skin) {
            profiles[0] = {material.skin->distances(), material.skin->transmission};
        }
    }
    return {.toClip = correction * toClip,
            .toShadow = lighting.toShadow,
            .toRay = glm::mat4(frame.view.toRay),
            .viewToClip = toClip,
            .earlierToClip = frame.previous ? frame.previous->toClip : frame.view.toClip,
            .facing = glm::mat4(facingOf(frame, viewKind)),
            .skinProfiles = profiles,
            .eye = frame.view.eye,
            .shadowTexel = lighting.shadowTexel,
            .toSun = lighting.toSun,
            .groundRadius = frame.ground.radius,
            .groundCentre = frame.ground.centre,
            .groundCell = frame.ground.cell,
            .sun = {lighting.sun, 0},
            .sky = {lighting.sky, 0},
            .earth = {lighting.earth, 0},
            .fill = {lighting.fill, 0},
            .groundColour = {frame.ground.colour, 0},
            .lineColour = {frame.ground.lineColour, 0},
            .backdrop = {frame.ground.backdrop, 0},
            .size = viewKind == ViewKind::Sun ? glm::ivec2(Lighting::shadowSize) : frame.size,
            .earlier = frame.previous ? 1 : 0,
            .motionGain = motionGain,
            .focalLength = frame.focalLength(),
            .scattering = static_cast<int>(frame.scattering)};
}

MaterialUniforms materialUniforms(const Frame& frame, int mesh) {
    const Material& material = frame.materials[frame.rig->meshes[mesh].material];
    MaterialUniforms uniforms{.baseColour = material.baseColour,
                              .emissive = material.emissive,
                              .alphaCutoff = material.alphaCutoff,
                              .metallic = material.metallic,
                              .roughness = material.roughness,
                              .normalScale = material.normalScale,
                              .skinProfile = material.skin ? 0 : -1,
                              .mesh = mesh};
    for (int slot = 0; slot < 4; ++slot) {
        uniforms.hasTexture[slot] = frame.texture(textureSlots(material)[slot]) != nullptr ? 1 : 0;
    }
    uniforms.hasTexture.w *= material.emissiveOnSecondUvs ? 2 : 1;
    return uniforms;
}

} // namespace rigkiln::gpu
