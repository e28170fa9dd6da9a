#pragma once

#include "core/scene/scene.h"

namespace rigkiln {

inline constexpr std::string_view projectExtension = ".rigkiln";

[[nodiscard]] bool isProject(const Path& file);

/// Saves a scene as JSON, with paths relative to the file; docs/project-format.md describes it.
[[nodiscard]] Result<> writeProject(const Scene& scene, const Path& file);
[[nodiscard]] Result<Scene> readProject(const Path& file);

} // namespace rigkiln
