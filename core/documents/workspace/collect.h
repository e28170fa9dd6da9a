#pragma once

#include "core/base/progress.h"
#include "core/documents/project/scene.h"

namespace rigkiln {

/// A project that was copied with all that it uses.
struct CollectedProject {
    Path project;
    std::vector<Path> files;       ///< The other files that were written.
    std::int64_t bytes = 0;        ///< The size of those files.
    std::vector<Finding> findings; ///< There is one for each texture or cache that was missing from the original too.

    /// Says what was written, in one sentence without its full stop.
    [[nodiscard]] std::string describe() const;
};

/// Writes `scene` into `folder` as NAME.rigkiln, and copies every file that it uses into NAME_files beside that. If
/// either name is taken, both get a number, so nothing is replaced. The copy bakes into NAME_baked, and never into the
/// original's folder. If it fails or is cancelled, it leaves no file behind.
[[nodiscard]] Result<CollectedProject> collectProject(const Scene& scene, const std::string& name, const Path& folder,
                                                      const Progress& progress = {});

} // namespace rigkiln
