#pragma once

#include "core/base/json.h"
#include "core/cloth/settings.h"

// The "cloth" object of a project.
namespace rigkiln {

[[nodiscard]] QJsonObject toJson(const ClothScene& cloth);

/// Rejects (see reject.h) a wrong type or an unknown key.
[[nodiscard]] ClothScene readCloth(const Json& json);

} // namespace rigkiln
