#pragma once

#include "core/documents/workspace/crowd_loading.h"
#include "core/playback/crowd/staged_crowd.h"

namespace rigkiln {

/// A scene's crowd with its files loaded, its characters baked and its instances placed. It is cheap to copy.
struct LoadedCrowd {
    struct ListFile {
        std::string path;
        std::filesystem::file_time_type changed;
        PlaceList list;
    };

    /// The files of the further characters and of the ground, each once.
    std::vector<LoadedExtra> extras;
    /// A character for each combination of props of each member, the main one's first, and then the ground's.
    std::shared_ptr<const CrowdAssets> assets;
    std::vector<std::string> sources; ///< The source of each of those; empty for the scene's own.
    std::shared_ptr<const Terrain> terrain;
    std::shared_ptr<const ListFile> listFile;
    std::map<std::string, std::shared_ptr<const MipChain>> tintMasks; ///< By their paths.
    CrowdSettings settings;                                           ///< What `staged` was made from.
    StagedCrowd staged;
};

/// Loads the crowd of `scene`, and reuses from `earlier` what is still valid. `main` asks for the scene's own character
/// with the shown clip, `bakes` are some of that rig, and `size` is its longest side. `isSameRig` says whether
/// `earlier` was of that rig too.
[[nodiscard]] Result<LoadedCrowd> loadCrowd(const Scene& scene, const CharacterRequest& main,
                                            std::vector<std::shared_ptr<const Vat>> bakes, float size,
                                            const LoadedCrowd& earlier, bool isSameRig);

/// The props that are left out of each combination that takes one from every set.
[[nodiscard]] std::vector<std::set<std::string>> propCombinations(const Role& role);

} // namespace rigkiln
