#pragma once

#include "core/documents/workspace/asset.h"
#include "core/playback/crowd/crowd_assets.h"

namespace rigkiln {

struct Cloth;

/// A character, and the clips that it is to play.
struct CharacterRequest {
    Asset asset; ///< The asset's rig has the scene's choices of skinning.
    std::shared_ptr<const std::vector<MipChain>> textures;
    std::shared_ptr<const Cloth> cloth;
    std::vector<int> clips; ///< Indices of the asset's clips, or restPose.
    BakeSettings bake;
    bool simplify = true;
    std::set<Damage> damages;
    Progress progress;
    std::set<std::string> leftOut; ///< The names of meshes that it does not show.
    bool isScenery = false;
    std::optional<std::set<std::string>> tinted; ///< The names of the meshes that take a tint; all do if it is unset.
    std::shared_ptr<const MipChain> tintMask;
};

using CrowdCharacters = std::vector<std::shared_ptr<const CrowdCharacter>>;

/// The clips of `asset` with these labels, after those in `first`, each once.
[[nodiscard]] Result<std::vector<int>> chooseClips(const Asset& asset, std::vector<int> first,
                                                   std::span<const std::string> labels);

/// Plays from the asset if that is a bake, or else from the first of `bakes` that has the clips with the wanted
/// settings, or else from a new bake in memory. Gives one of `earlier` back if it is just that. `bakes` must be of the
/// same rig.
[[nodiscard]] Result<std::shared_ptr<const CrowdCharacter>>
loadCharacter(const CharacterRequest& wanted, std::span<const std::shared_ptr<const Vat>> bakes,
              std::span<const std::shared_ptr<const CrowdCharacter>> earlier);

/// The files of a further character of a crowd, or of its ground.
struct LoadedExtra {
    std::string source;
    Scene scene; ///< The project that the source is, or else the source's default scene.
    Asset asset; ///< Its rig has that scene's skinning and materials.
    RenderAssets renderAssets;
    std::shared_ptr<const Cloth> cloth;

    /// Asks for it as its own project bakes and shows it, or else with the bake's settings of `host`.
    [[nodiscard]] Result<CharacterRequest> request(const Scene& host, std::span<const std::string> labels,
                                                   const Progress& progress) const;
};

[[nodiscard]] Result<LoadedExtra> loadExtra(const std::string& source, const Progress& progress);

} // namespace rigkiln
