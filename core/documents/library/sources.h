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

/// The label of the clip that is shown; it is empty for the rest pose.
[[nodiscard]] std::string clipLabelOf(const LoadedScene& loaded);

} // namespace rigkiln
