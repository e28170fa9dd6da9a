#pragma once

#include "core/assets/rig/pose.h"
#include "core/playback/crowd/placing.h"
#include "core/playback/lod/impostors.h"
#include "core/playback/lod/lods.h"
#include "core/playback/vat/damage_kinds.h"

#include <set>

namespace rigkiln {

/// How an instance is drawn: skinnedTier, then one for each level of detail from the full one, then impostorTier.
inline constexpr int skinnedTier = 0;
inline constexpr int impostorTier = maxLods + 1;
inline constexpr int tierCount = impostorTier + 1;

/// A baked character, ready to be drawn at any size.
struct CrowdCharacter {
    std::shared_ptr<const Vat> vat;
    std::vector<int> clips; ///< The indices of the baked clips that the character plays.
    std::shared_ptr<const std::vector<MipChain>> textures;
    std::shared_ptr<const Rig> rig; ///< What the bake was made from; null if its joints alone cannot pose it.
    std::vector<int> rigClips;      ///< The rig's clip for each played clip, or restPose.

    std::shared_ptr<const Vat> sound; ///< The bake before `damages` were done to it.
    std::set<Damage> damages;
    std::set<std::string>
        leftOut;            ///< The props that it does not show. Their meshes keep their vertices, with no triangles.
    bool isScenery = false; ///< It is the mesh that the crowd stands on, and counts as no instance.
    Tinting tinting;
    // makeCrowdCharacter fills in the members from here on.
    std::vector<Lod> lods;
    // These two are set only with coarser levels, and the proxy only where one suits. Their meshes follow the bake's
    // own.
    std::optional<CrowdProxy> proxy;
    std::optional<Impostor> impostor;
    Lod impostorLod;
    Box bounds; ///< The box around every frame of the played clips.
    Box restBounds;
    Locomotion locomotion;

    [[nodiscard]] const VatClip& clip(int played) const { return vat->descriptor.clips[clips[played]]; }
    [[nodiscard]] const Lod& lod(int tier) const {
        return tier == impostorTier ? impostorLod : lods[std::max(tier - 1, 0)];
    }
    [[nodiscard]] bool hasTier(int tier) const {
        return tier == impostorTier ? impostor.has_value() : tier <= std::ssize(lods);
    }
    /// The size that counts as the character's height on screen, in its own units: its longest side at rest, or two
    /// thirds of its longest side in motion if that is more.
    [[nodiscard]] float size() const;
    /// The centre and radius of a sphere around it in any frame, with room for exact poses between them.
    [[nodiscard]] glm::vec4 sphere() const { return {bounds.centre(), 0.525f * bounds.diagonal()}; }
    /// The pose of an instance. A cross-fade mixes the joints' matrices, which moves vertices as mixing bakes does.
    [[nodiscard]] Pose pose(const Instance& instance) const;
};

[[nodiscard]] std::shared_ptr<const CrowdCharacter> makeCrowdCharacter(CrowdCharacter given, bool simplify);

/// How much of an instance's tint a mesh takes.
struct MeshTint {
    float weight = 1;
    int mask = -1; ///< A texture whose red is a further factor, or -1.
};
/// The characters of a crowd, with their meshes, materials and textures numbered through as those of one rig.
/// Those that have the same materials and textures share them.
struct CrowdAssets {
    std::vector<std::shared_ptr<const CrowdCharacter>> characters;
    std::vector<int> firstMeshes; ///< The index of each character's first mesh in `rig`.
    std::shared_ptr<const Rig> rig;
    std::shared_ptr<const std::vector<MipChain>> textures;

    std::shared_ptr<const std::vector<MeshTint>> tints; ///< One for each of the rig's meshes.

    /// The impostor whose card a mesh is, or null.
    [[nodiscard]] const Impostor* impostorOf(int mesh) const;
    [[nodiscard]] int characterOf(int mesh) const {
        return static_cast<int>(std::ranges::upper_bound(firstMeshes, mesh) - firstMeshes.begin()) - 1;
    }
    /// A character's meshes in the rig, without its proxy and its impostor.
    [[nodiscard]] std::span<const Mesh> meshesOf(int character) const {
        return std::span(rig->meshes).subspan(firstMeshes[character], characters[character]->vat->mesh->meshes.size());
    }
    /// The first character that plays the very same frames as this one. Packed bakes share none, as a device keeps each
    /// with its character's own lookups.
    [[nodiscard]] int firstWithFramesOf(int character) const;
    /// Each character's `bounds` or `restBounds`.
    [[nodiscard]] std::vector<Box> boxes(Box CrowdCharacter::* which) const;
};

[[nodiscard]] std::shared_ptr<const CrowdAssets>
makeCrowdAssets(std::vector<std::shared_ptr<const CrowdCharacter>> characters);

/// What a crowd's motion needs to know of a character, at its own size and with the whole of the crowd as its share.
[[nodiscard]] CharacterSpec specOf(const CrowdCharacter& character);

/// Gives `spec` the role, share and height of one of the crowd's members: 0 is the main character, whose height in
/// world units is `mainHeight`, and the extras follow.
void assignRole(CharacterSpec& spec, const CrowdSettings& settings, int member, float mainHeight);

/// The crowd of `settings` at time 0, on a lattice, with one character for each member.
/// `size` is the main character's longest side.
[[nodiscard]] Crowd placeCharacters(const CrowdAssets& crowdAssets, const CrowdSettings& settings, float size);

} // namespace rigkiln
