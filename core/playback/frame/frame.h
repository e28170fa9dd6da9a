#pragma once

#include "core/assets/cloth/track.h"
#include "core/assets/rig/mip_chain.h"
#include "core/assets/rig/pose.h"
#include "core/playback/crowd/crowd_assets.h"
#include "core/playback/frame/camera.h"
#include "core/playback/frame/heat.h"
#include "core/playback/frame/lighting.h"
#include "core/playback/frame/picture.h"
#include "core/playback/vat/vat.h"

#include <variant>

namespace rigkiln {

/// The viewpoint and projection of one picture. Clip space has y up and depth from 0 to 1.
struct View {
    glm::mat4 toClip{1};
    glm::vec3 eye{0};
    /// The matrix from normalised device (x, y, 1) to the direction of its ray, scaled to reach a depth of 1.
    glm::mat3 toRay{1};
    glm::vec2 depthRange{1, 2}; ///< The depths of the near and far planes, in world units.
};

/// Where the floor is. It lies behind everything else.
struct Ground {
    glm::vec3 centre{0};
    float radius = 1; ///< The radius at which the floor has faded into the background.
    float cell = 1;   ///< The distance between grid lines, in world units.
};

/// An instance that is posed from its joints, not from its bake.
struct SkinnedInstance {
    int index = 0;
    int character = 0;
    std::shared_ptr<const Pose> pose; ///< In the character's own space. It is shared, since frames are often copied.
};

/// Instances of baked characters.
struct CrowdFrame {
    std::shared_ptr<const CrowdAssets> crowdAssets;
    Crowd crowd;
    float lodError = 0;    ///< The error allowed in pixels; 0 is full detail.
    float focalLength = 1; ///< The focal length, in pixels, of the picture that lodError refers to.
    std::optional<float> crossover;
    bool showsTiers = false;
    bool culls =
        true; ///< Whether a device skips whole cells, and hidden instances. The picture is the same either way.
    std::vector<SkinnedInstance> skinned;

    /// The skinned instance of this index, or null if that instance is not skinned.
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
    /// If set, a renderer draws from these instead of its own: those of a bake, or for a comparison those of the
    /// reference.
    std::shared_ptr<const std::vector<glm::vec3>> particles;
};

/// One character, posed from its rig.
struct CharacterFrame {
    Pose pose;
    std::shared_ptr<const Rig> posed; ///< The rig that `pose` belongs to, before a view changed its meshes.
    std::vector<glm::mat4> nodes;     ///< The nodes' matrices to the world, in `pose`.
    std::optional<ClothFrame> cloth;
};

/// What a frame shows. Asking for the kind that it is not is an error.
struct FrameSubject {
    std::variant<CharacterFrame, CrowdFrame> subject;

    [[nodiscard]] bool isCrowd() const { return std::holds_alternative<CrowdFrame>(subject); }
    [[nodiscard]] bool hasCloth() const { return !isCrowd() && character().cloth.has_value(); }
    [[nodiscard]] const CrowdFrame& crowd() const { return std::get<CrowdFrame>(subject); }
    [[nodiscard]] CrowdFrame& crowd() { return std::get<CrowdFrame>(subject); }
    [[nodiscard]] const CharacterFrame& character() const { return std::get<CharacterFrame>(subject); }
    [[nodiscard]] CharacterFrame& character() { return std::get<CharacterFrame>(subject); }
    [[nodiscard]] const ClothFrame& cloth() const { return character().cloth.value(); }
    [[nodiscard]] ClothFrame& cloth() { return character().cloth.value(); }
};

/// What differed a frame earlier.
struct PreviousFrame : FrameSubject {
    glm::mat4 toClip{1};
};

/// The motion view's red and green are a half, plus this times the motion: half the change of a point's normalised
/// device coordinates, from now back to the previous frame.
inline constexpr float motionGain = 16;

/// A translucent surface is solid from this alpha on, and absent under one minus it.
inline constexpr float solidAlpha = 0.998f;
/// This many of a pixel's translucent layers are blended in order of depth, and any behind them in order of drawing.
inline constexpr int sortedLayers = 4;
/// All that a renderer needs for one picture. The shared parts never change, so a renderer may keep what it made
/// from them for as long as it is handed the same pointers.
struct Frame : FrameSubject {
    double time = 0; ///< The time in seconds, which only labels the frame.
    glm::ivec2 size{1};
    int samples = 1;     ///< The number of samples a pixel: 1 or 4.
    int enlargement = 1; ///< How many times as wide as the picture this frame is; see `enlarged`.
    View view;
    Lighting lighting;
    Ground ground;
    Look look;

    std::shared_ptr<const Rig> rig;                        ///< For a crowd, this is the rig of its CrowdAssets.
    std::vector<Material> materials;                       ///< The materials to draw with, in place of the rig's own.
    std::shared_ptr<const std::vector<MipChain>> textures; ///< Each texture's levels; none if it could not be decoded.
    std::shared_ptr<const VertexColours> colours;          ///< If set, these colours replace the meshes' own.
    std::shared_ptr<const std::vector<MeshTint>> tints;    ///< Each mesh's, for as long as `textures`; null tints all.
    Scattering scattering = Scattering::ScreenSpace;
    std::optional<PreviousFrame> previous;
    bool showsMotion = false; ///< Whether to draw motion instead of light; it needs `previous`.
    /// Lets a renderer leave out meshes that are still on their way to the device, rather than wait for them.
    bool progressive = false;

    [[nodiscard]] bool hasSkin() const;
    /// Whether any material is blended over what lies behind it.
    [[nodiscard]] bool blends() const;
    [[nodiscard]] MeshTint tintOf(int mesh) const { return tints && !crowd().showsTiers ? (*tints)[mesh] : MeshTint(); }
    /// The impostor whose card a mesh is, or null.
    [[nodiscard]] const Impostor* impostorOf(int mesh) const {
        return isCrowd() ? crowd().crowdAssets->impostorOf(mesh) : nullptr;
    }
    /// Whether the picture has an alpha channel, which is straight and not premultiplied.
    [[nodiscard]] bool isTransparent() const { return look.background == Background::Transparent; }
    [[nodiscard]] bool scattersOnScreen() const {
        return scattering == Scattering::ScreenSpace && !showsMotion && hasSkin();
    }
    /// The pixels that one unit spans at a depth of one.
    [[nodiscard]] float focalLength() const { return static_cast<float>(size.y) / (2 * glm::length(view.toRay[1])); }
    /// Four samples a pixel are the pixels of a frame twice as wide and tall: this one. Multisampling would shade a
    /// crowd's small triangles far outside their edges, and leave cut-outs jagged.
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

/// A view whose depth range contains `subject`.
[[nodiscard]] View makeView(const Camera& camera, glm::ivec2 size, const Box& subject);

/// A ground at `level` under `subject`, with a grid that suits one `character` at rest.
[[nodiscard]] Ground makeGround(const Look& look, float level, const Box& character, const Box& subject);

} // namespace rigkiln
