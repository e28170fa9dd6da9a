#pragma once

#include "core/base/json.h"
#include "core/playback/frame/look.h"

namespace rigkiln {

/// Paths are written and read as they are.
[[nodiscard]] QJsonObject toJson(const Look& look);
[[nodiscard]] Look readLook(const Json& json);

} // namespace rigkiln
