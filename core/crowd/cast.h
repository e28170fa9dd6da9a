#pragma once

#include "core/crowd/crowd.h"

#include "core/crowd/lods.h"
#include "core/rig/pose.h"
#include "core/verify/damage.h"

namespace rigkiln {

/// How an instance is drawn: skinnedTier, then one for each level of detail from the full one, then dotTier.
inline constexpr int skinnedTier = 0;
inline constexpr int dotTier = mostLods + 1;
inline constexpr int tierCount = dotTier + 1;

/// A baked character, ready to be drawn at any size.
struct Performer {
    std::shared_ptr<const Vat> vat;
    std::vector<int> clips; ///< Those of the bake that it plays.
    std::shared_ptr<const std::vector<MipChain>> textures;
    std::shared_ptr<const Rig> rig; ///< What the bake was made from; null if its joints alone cannot pose it.
    std::vector<int> rigClips;      ///< For each clip, the rig's, or restPose.

    std::shared_ptr<const Vat> sound; ///< The bake before `damages` were done to it.
    std::set<Damage> damages;
    // From here on, makePerformer fills them in.
    std::vector<Lod> lods;
    std::optional<StandIns> standIns; ///< Only with coarser levels. The proxy and the dot follow the bake's own meshes.
    Lod dotLod;
    Box bounds; ///< Over its clips.
    Box restBounds;

    [[nodiscard]] const VatClip& clip(int played) const { return vat->shape.clips[clips[played]]; }
    [[nodiscard]] const Lod& lod(int tier) const { return tier == dotTier ? dotLod : lods[std::max(tier - 1, 0)]; }
    [[nodiscard]] bool hasTier(int tier) const {
        return tier == dotTier ? standIns.has_value() : tier <= std::ssize(lods);
    }
    /// Its longest side, at rest or in motion if there it is half as long again: what counts as its height on screen.
    [[nodiscard]] float size() const;
    /// The centre and radius of a sphere around it in any frame, with room for exact poses between them.
    [[nodiscard]] glm::vec4 sphere() const { return {bounds.centre(), 0.525f * bounds.diagonal()}; }
    /// The pose of an instance. A cross-fade mixes the joints' matrices, which moves vertices as mixing bakes does.
    [[nodiscard]] Pose pose(const Instance& instance) const;
};

[[nodiscard]] std::shared_ptr<const Performer> makePerformer(Performer given, bool simplify);

/// The characters of a crowd, with their meshes, materials and textures numbered through as those of one rig.
struct Cast {
    std::vector<std::shared_ptr<const Performer>> performers;
    std::vector<int> firstMeshes; ///< For each performer.
    std::shared_ptr<const Rig> rig;
    std::shared_ptr<const std::vector<MipChain>> textures;

    [[nodiscard]] int characterOf(int mesh) const {
        return static_cast<int>(std::ranges::upper_bound(firstMeshes, mesh) - firstMeshes.begin()) - 1;
    }
    /// A character's meshes in the rig, without its stand-ins.
    [[nodiscard]] std::span<const Mesh> meshesOf(int character) const {
        return std::span(rig->meshes).subspan(firstMeshes[character], performers[character]->vat->mesh->meshes.size());
    }
    /// Each performer's `bounds` or `restBounds`.
    [[nodiscard]] std::vector<Box> boxes(Box Performer::* which) const;
};

[[nodiscard]] std::shared_ptr<const Cast> makeCast(std::vector<std::shared_ptr<const Performer>> performers);

} // namespace rigkiln
