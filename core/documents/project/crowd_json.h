#pragma once

#include "core/base/json.h"
#include "core/playback/crowd/settings.h"

namespace rigkiln {

// These functions read and write the "crowd" object of a project. `convert` turns a character's source
// between how a scene and how the file holds it.

using SourceConverter = std::function<std::string(const std::string&)>;

[[nodiscard]] QJsonObject toJson(const CrowdSettings& crowd, const SourceConverter& convert);
[[nodiscard]] CrowdSettings readCrowd(const Json& json, const SourceConverter& convert);

} // namespace rigkiln
