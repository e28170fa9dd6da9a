#include "render/model/uniforms.h"

#include "core/base/srgb.h"

namespace rigkiln::gpu {

FrameUniforms frameUniforms(const Frame& frame, ViewKind viewKind, const glm::mat4& correction) {
    const Lighting& lighting = frame.lighting;
    const Look& look = frame.look;
    const bool isCamera = viewKind == ViewKind::Camera;
    const glm::mat4& toClip = toClipOf(frame, viewKind);
    const std::array<float, 256>& linear = byteValues(true);
    FrameUniforms made{
        .toClip = correction * toClip,
        .toRay = glm::mat4(frame.view.toRay),
        .viewToClip = toClip,
        .earlierToClip = frame.previous ? frame.previous->toClip : frame.view.toClip,
        .facing = glm::mat4(facingOf(frame, viewKind)),
        .viewer = viewerOf(frame, viewKind),
        .eye = frame.view.eye,
        .exposure = std::exp2(look.exposure),
        .toSun = lighting.toSun,
        .groundRadius = frame.ground.radius,
        .groundCentre = frame.ground.centre,
        .groundCell = frame.ground.cell,
        .sun = lighting.sun,
        .skyStrength = lighting.skyStrength,
        .floorColour = {linear[look.floorColour.r], linear[look.floorColour.g], linear[look.floorColour.b]},
        .backgroundColour = glm::vec3(look.backgroundColour) / 255.0f,
        .fogDistance = look.fog,
        .skyTurn = lighting.skyTurn,
        .depthRange = frame.view.depthRange,
        .size = isCamera ? frame.size : glm::ivec2(Lighting::shadowSize),
        .occlusion = look.occlusion,
        .occlusionRadius = lighting.occlusionRadius,
        .motionGain = motionGain,
        .focalLength = frame.focalLength(),
        .earlier = frame.previous ? 1 : 0,
        .enlargement = frame.enlargement,
        .cascadeCount = static_cast<int>(lighting.cascades.size()),
        .blends = frame.blends() ? 1 : 0,
        .scattering = frame.scattering,
        .toneMapping = look.toneMapping,
        .background = look.background,
        .floorKind = look.floor};
    for (int i = 0; i < made.cascadeCount; ++i) {
        made.toShadow[i] = lighting.cascades[i].toShadow;
        made.shadowTexels[i] = lighting.cascades[i].texel;
    }
    if (lighting.sky) { // A frame that is only posed has none.
        std::ranges::transform(lighting.sky->diffuse, made.skyDiffuse.begin(),
                               [](glm::vec3 factor) { return glm::vec4(factor, 0); });
        made.roughestLevel = static_cast<float>(lighting.sky->roughestLevel());
    }
    return made;
}

MaterialUniforms materialUniforms(const Frame& frame, int mesh) {
    const Material& material = frame.materials[frame.rig->meshes[mesh].material];
    const MeshMaps maps = mapsOf(material, frame.tintOf(mesh));
    MeshMaps uvSets{1, 1, 1, material.emissiveOnSecondUvs ? 2 : 1, material.occlusionOnSecondUvs ? 2 : 1, 1};
    const bool isImpostor = frame.impostorOf(mesh) != nullptr;
    if (isImpostor) {
        uvSets.fill(3);
    }
    for (std::size_t i = 0; i < maps.size(); ++i) {
        uvSets[i] *= frame.texture(maps[i]) != nullptr ? 1 : 0;
    }
    return {.baseColour = material.baseColour,
            .emissive = material.emissive,
            .alphaCutoff = material.alphaCutoff,
            .skin = material.skin ? glm::vec4(material.skin->distances(), material.skin->transmission)
                                  : glm::vec4(0, 0, 0, -1),
            .uvSets = uvSets,
            .metallic = material.metallic,
            .roughness = material.roughness,
            .normalScale = material.normalScale,
            .occlusionStrength = material.occlusionStrength,
            .tintWeight = frame.tintOf(mesh).weight,
            .isBlended = material.isBlended ? 1 : 0,
            .mesh = mesh,
            .isImpostor = isImpostor ? 1 : 0};
}

} // namespace rigkiln::gpu
