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
};

/// The clips of `asset` with these labels, after those in `first`, each once.
[[nodiscard]] Result<std::vector<int>> chooseClips(const Asset& asset, std::vector<int> first,
                                                   std::span<const std::string> labels);

/// Plays from the asset if that is a bake, or else from the first of `bakes` that has the clips with the wanted
/// settings, or else from a new bake in memory. Gives `earlier` back if it is just that. `bakes` must be of the same
/// rig.
[[nodiscard]] Result<std::shared_ptr<const CrowdCharacter>>
loadCharacter(const CharacterRequest& wanted, std::span<const std::shared_ptr<const Vat>> bakes,
              const std::shared_ptr<const CrowdCharacter>& earlier);

/// A further character of a crowd, loaded.
struct LoadedExtra {
    std::string source;
    Asset asset;
    RenderAssets renderAssets;
    std::shared_ptr<const Cloth> cloth; ///< A sample's own cloth, or null.
    std::shared_ptr<const CrowdCharacter> character;
};

/// Loads the crowd's further characters, and reuses from `earlier` what is still valid.
[[nodiscard]] Result<std::vector<LoadedExtra>> loadExtras(const Scene& scene, std::span<const LoadedExtra> earlier,
                                                          const Progress& progress);

} // namespace rigkiln
