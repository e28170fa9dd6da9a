#pragma once

#include "core/documents/workspace/bake_job.h"

namespace rigkiln {

/// What a job's folder holds of an earlier bake.
struct LastBake {
    enum class State {
        Missing,
        UpToDate,
        OutOfDate,    ///< The rig, the settings or the program have changed since.
        FilesChanged, ///< One of the bake's own files is missing, or is not as it was written.
        OfAnotherRig, ///< A bake of this name is there, but another rig or project made it.
        Labs,         ///< Labs' files are there. They do not record what they were made from.
    };

    State state = State::Missing;
    Path manifestFile;
    Manifest manifest;                     ///< It is empty if the bake is missing, or is Labs'.
    std::vector<std::string> changedFiles; ///< The names of the files that are missing or changed.
};

/// Looks for the bake that `job` would replace in `folder`. It fails if that one's manifest cannot be read.
[[nodiscard]] Result<LastBake> findLastBake(const BakeJob& job, const Path& folder);

/// All the files that a bake has in its folder: the manifest, the mesh and textures, and those for its engine.
[[nodiscard]] std::vector<Path> filesOfBake(const Path& manifestFile, const Manifest& manifest);

} // namespace rigkiln
