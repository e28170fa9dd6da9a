#include "render/uniforms.h"

namespace rigkiln::gpu {

FrameUniforms frameUniforms(const Frame& frame, const glm::mat4& toClip, int vatFramesPerLayer) {
    const Lighting& lighting = frame.lighting;
    const Crowd crowd = frame.crowd ? frame.crowd->crowd : Crowd();
    std::array<glm::vec4, Skin::profileCount> profiles{};
    for (const Material& material : frame.materials) {
        if (material.skin) {
            profiles[material.skin->profile] = {material.skin->distances(), material.skin->transmission};
        }
    }
    return {.toClip = toClip,
            .toShadow = lighting.toShadow,
            .toRay = glm::mat4(frame.view.toRay),
            .motionToClip = {frame.view.toClip, frame.previous ? frame.previous->toClip : frame.view.toClip},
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
            .crowdOrigin = crowd.origin(),
            .crowdSpacing = crowd.spacing,
            .crowdPhase = crowd.phase,
            .crowdPhaseSpread = crowd.phaseSpread,
            .crowdSeed = crowd.seed,
            .crowdColumns = crowd.columns,
            .vatFrames = frame.crowd ? frame.crowd->vat->shape.clips[frame.crowd->clip].frames.count : 0,
            .vatFramesPerLayer = vatFramesPerLayer,
            .size = frame.size,
            .vatRowsPerFrame = frame.crowd ? frame.crowd->vat->shape.layout.rowsPerFrame : 0,
            .previousCrowdPhase = frame.previous ? frame.previous->crowdPhase : 0,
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
                              .skinProfile = material.skin ? material.skin->profile : -1,
                              .mesh = mesh};
    for (int slot = 0; slot < 4; ++slot) {
        uniforms.hasTexture[slot] = frame.texture(textureSlots(material)[slot]) != nullptr ? 1 : 0;
    }
    return uniforms;
}

} // namespace rigkiln::gpu
