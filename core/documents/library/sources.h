#pragma once

#include "core/documents/workspace/bake_job.h"
#include "core/documents/workspace/loaded_scene.h"

// A library is any number of rigs and projects that are compared in one run.

namespace rigkiln {

struct LibrarySource {
    std::string source; ///< The source, as it is opened.
    std::string asset;  ///< Its name in reports and among baselines.
    std::optional<Error> error;
    bool isFromFolder = false; ///< It was found in a folder, and not named by the user.
};

/// Returns a path relative to the working folder if it lies under that, so that it holds in another checkout too.
/// Any other text is returned as it is.
[[nodiscard]] std::string relativeIfInside(const std::string& path);

/// A source's path from the working folder, without any steps up at its start.
[[nodiscard]] std::string assetNameOf(const std::string& source);

/// Lists `sources`, with each folder replaced by what it holds. A source that is named twice is listed once.
[[nodiscard]] Result<std::vector<LibrarySource>> listLibrary(std::span<const std::string> sources);

/// Shows another clip, at `time` or else halfway through it, since the first frames of many clips are the same pose.
[[nodiscard]] Result<LoadedScene> withClip(const LoadedScene& loaded, int clip, std::optional<double> time,
                                           const Progress& progress = {});
/// The label of the clip that is shown; it is empty for the rest pose.
[[nodiscard]] std::string clipLabelOf(const LoadedScene& loaded);

/// Where an asset's baselines lie within a folder of baselines.
[[nodiscard]] Path baselineFolderOf(const std::string& asset);
/// Where the baseline of one of an asset's clips lies within a folder of baselines. `clip` may be restPose.
[[nodiscard]] Path baselineFileOf(const std::string& asset, std::span<const std::string> clipLabels, int clip);

} // namespace rigkiln
