#pragma once

#include "core/base/json.h"
#include "core/vat/settings.h"

namespace rigkiln {

// The "bake" of a project, but for its folder.

[[nodiscard]] QJsonObject toJson(const BakeSettings& bake);
[[nodiscard]] BakeSettings readBake(const Json& json);

} // namespace rigkiln
