#pragma once

#include "core/assets/cloth/settings.h"
#include "core/base/json.h"

// These functions read and write the "cloth" object of a project.
namespace rigkiln {

[[nodiscard]] QJsonObject toJson(const ClothScene& cloth);

/// Rejects (see reject.h) a wrong type or an unknown key.
/// `version` is the project's, which decides what a key that is left out means.
[[nodiscard]] ClothScene readCloth(const Json& json, int version);

} // namespace rigkiln
