#pragma once

#include "core/base/json.h"
#include "core/documents/project/scene.h"

namespace rigkiln {

inline constexpr std::string_view projectExtension = ".rigkiln";

[[nodiscard]] bool isProject(const Path& file);

/// Saves a scene as JSON, with paths relative to the file; docs/project-format.md describes it.
[[nodiscard]] Result<> writeProject(const Scene& scene, const Path& file);
/// Returns the text that writeProject would save, for a file in `folder`.
[[nodiscard]] QByteArray encodeProject(const Scene& scene, const Path& folder);
[[nodiscard]] Result<Scene> readProject(const Path& file);

// Other formats share these parts. The readers reject bad input (see core/base/reject.h).
[[nodiscard]] QJsonObject toJson(const Camera& camera);
[[nodiscard]] QJsonObject toJson(const PictureSettings& picture);
[[nodiscard]] QJsonObject toJson(const Tolerances& tolerances);
[[nodiscard]] Camera readCamera(const Json& json);
[[nodiscard]] PictureSettings readPicture(const Json& json);

} // namespace rigkiln
