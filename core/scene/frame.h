#pragma once

#include "core/cloth/track.h"
#include "core/crowd/cast.h"
#include "core/rig/mip_chain.h"
#include "core/rig/pose.h"
#include "core/scene/heat.h"
#include "core/scene/scene.h"
#include "core/vat/vat.h"

namespace rigkiln {

/// The eye for one picture. Clip space has y up and depth from 0 to 1.
struct View {
    glm::mat4 toClip{1};
    glm::vec3 eye{0};
    /// From normalised device (x, y, 1) to the direction of its ray, scaled to reach a depth of 1.
    glm::mat3 toRay{1};
};

/// Colours are linear.
struct Lighting {
    static constexpr int shadowSize = 2048; ///< Texels across the sun's depth map.

    glm::vec3 toSun = glm::normalize(glm::vec3(-0.42f, 0.78f, 0.58f));
    glm::vec3 sun{0.78f, 0.73f, 0.66f};   ///< What a white surface that faces the sun sends back.
    glm::vec3 sky{0.38f, 0.40f, 0.45f};   ///< Ambient light from above...
    glm::vec3 earth{0.17f, 0.15f, 0.14f}; ///< ...and from below.
    glm::vec3 fill{0.16f};                ///< A soft light at the eye, so that the shaded side keeps its form.
    glm::mat4 toShadow{1};                ///< From the world to the sun's clip space.
    float shadowTexel = 0;                ///< World units.
    bool shadows = true;
};

/// The floor and the backdrop, which lie behind everything else.
struct Ground {
    glm::vec3 centre{0};
    float radius = 1; ///< Where it has faded into the backdrop.
    float cell = 1;   ///< Between grid lines.
    glm::vec3 colour{0.135f, 0.138f, 0.146f};
    glm::vec3 lineColour{0.19f, 0.195f, 0.208f};
    glm::vec3 backdrop{0.05f, 0.053f, 0.06f};
};

/// An instance that is posed from its joints, not from its bake.
struct SkinnedInstance {
    int index = 0;
    int character = 0;
    Pose pose; ///< In the character's own space.
};

/// Instances of baked characters.
struct CrowdFrame {
    std::shared_ptr<const Cast> cast;
    Crowd crowd;
    float lodError = 0;    ///< Pixels; 0 is full detail.
    float focalLength = 1; ///< Of the picture that those pixels are of.
    std::optional<float> crossover;
    bool showsTiers = false;
    std::vector<SkinnedInstance> skinned;

    /// Null for an instance that is not skinned.
    [[nodiscard]] const SkinnedInstance* poseOf(int index) const {
        const auto found = std::ranges::find(skinned, index, &SkinnedInstance::index);
        return found == skinned.end() ? nullptr : &*found;
    }
    /// Makes these the skinned instances, at the crowd's time.
    void skin(std::span<const int> indices);
};

/// Cloth at one time. A device runs its own simulation of the track's run.
struct ClothFrame {
    std::shared_ptr<ClothTrack> track;
    double time = 0;
    /// If set, a renderer draws from these instead of its own, as a comparison of later stages needs.
    std::shared_ptr<const std::vector<glm::vec3>> particles;
};

/// What differed a frame earlier.
struct PreviousFrame {
    glm::mat4 toClip{1};
    Pose pose;
    std::optional<CrowdFrame> crowd;
    std::optional<ClothFrame> cloth;
};

/// The motion view's red and green are a half, plus this times the motion: half the change of a point's normalised
/// device coordinates, from now back to the previous frame.
inline constexpr float motionGain = 16;

/// All that a renderer needs for one picture. The shared parts never change, so a renderer may keep what it made
/// from them for as long as it is handed the same pointers.
struct Frame {
    double time = 0; ///< Seconds. It only labels the frame.
    glm::ivec2 size{1};
    int samples = 1; ///< A pixel: 1 or 4.
    View view;
    Lighting lighting;
    Ground ground;

    std::shared_ptr<const Rig> rig;
    std::vector<Material> materials;                       ///< In place of the rig's own.
    std::shared_ptr<const std::vector<MipChain>> textures; ///< Empty chains for those that could not be decoded.
    Pose pose;                                             ///< Of the rig, unless there is a crowd.
    std::shared_ptr<const Rig> posed;                      ///< Whose pose that is, before a view changed its meshes.
    std::vector<glm::mat4> nodes;                          ///< In the world, in that pose.
    std::optional<CrowdFrame> crowd;                       ///< Then the rig is its cast's.

    std::optional<ClothFrame> cloth;
    std::shared_ptr<const VertexColours> colours; ///< If set, in place of the meshes' own.
    Scattering scattering = Scattering::ScreenSpace;
    std::optional<PreviousFrame> previous;
    bool showsMotion = false; ///< Instead of light; it needs `previous`.
    /// Lets a renderer leave out meshes that are still on their way to the device, rather than wait for them.
    bool progressive = false;

    [[nodiscard]] bool hasSkin() const;
    [[nodiscard]] bool scattersOnScreen() const {
        return scattering == Scattering::ScreenSpace && !showsMotion && hasSkin();
    }
    /// The pixels that one unit spans at a depth of one.
    [[nodiscard]] float focalLength() const { return static_cast<float>(size.y) / (2 * glm::length(view.toRay[1])); }
    /// A crowd's triangles are too small for multisampling, which would shade them far outside their edges. So its
    /// four samples are the pixels of a picture twice as wide and tall: this one. Other frames stay as they are.
    [[nodiscard]] Frame enlarged() const;
    /// This frame with its previous pose.
    [[nodiscard]] Frame earlier() const;

    /// The levels of a material's texture; null where it has none.
    [[nodiscard]] const MipChain* texture(int index) const {
        return index >= 0 && !(*textures)[index].empty() ? &(*textures)[index] : nullptr;
    }
};

/// Fails unless the frame's poses and colours fit its rig.
[[nodiscard]] Result<> validate(const Frame& frame);

/// A view whose depth range holds `subject`.
[[nodiscard]] View makeView(const Camera& camera, glm::ivec2 size, const Box& subject);

/// Lighting whose shadow map covers `subject`, or the part of it that a close camera looks at.
[[nodiscard]] Lighting makeLighting(const Camera& camera, const Box& subject);

/// A ground under `subject`, with a grid that suits one `character` at rest.
[[nodiscard]] Ground makeGround(const Box& character, const Box& subject);

} // namespace rigkiln
