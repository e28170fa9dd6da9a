#pragma once

#include "core/documents/library/baseline_folder.h"

namespace rigkiln {

/// One clip of a library, loaded. If the asset did not open, this stands for all its clips.
struct LibraryClip {
    const LibrarySource& source;
    std::string label;
    Result<LoadedScene> loaded;

    /// Its baseline within a folder of them; empty if it did not load.
    [[nodiscard]] Path baselineFile() const {
        return loaded ? BaselineFolder::fileOf(source.asset, loaded->asset().clipLabels, loaded->clip()) : Path();
    }
};

/// Goes through the clips of a library that belong to one shard.
struct LibraryWalk {
    std::vector<LibrarySource> sources;
    std::function<Result<LoadedScene>(const LibrarySource&)> load;
    bool allClips = false;
    std::optional<double> time; ///< The time at which to show each of all clips; halfway through if unset.
    Shard shard;
    /// It is told of each source that loads, and of each that is passed over because it holds only clips.
    std::function<void(const LibrarySource&, const Result<LoadedScene>&)> onLoaded;

    /// Shards take whole sources, unless there are too few of those to go round.
    [[nodiscard]] bool splitsClips() const { return allClips && std::cmp_less(sources.size(), shard.count); }

    /// Calls `visit` for each clip, and stops at its first error.
    [[nodiscard]] Result<> forEachClip(const std::function<Result<>(const LibraryClip&)>& visit,
                                       const Progress& progress) const;
};

} // namespace rigkiln
