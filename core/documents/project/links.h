#pragma once

#include "core/documents/project/scene.h"

namespace rigkiln {

/// The files and folders that a scene is loaded from.
[[nodiscard]] std::vector<Path> linkedFiles(const Scene& scene);

/// Returns the first linked file or folder that does not exist, if any.
[[nodiscard]] std::optional<Path> firstMissingFile(const Scene& scene);

/// Points the scene at `found` in place of `missing`. Other missing files follow, where they moved with it.
void relink(Scene& scene, const Path& missing, const Path& found);

/// Takes a file other than the source out of the scene, with what cannot do without it.
void dropLink(Scene& scene, const Path& missing);
/// Relinks each missing file for which there is exactly one of its name in `folder`, or a little below it. Returns a
/// finding for each.
std::vector<Finding> relinkNear(Scene& scene, const Path& folder);

} // namespace rigkiln
