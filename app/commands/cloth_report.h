#pragma once

#include "app/cli/command.h"
#include "core/assets/cloth/cloth.h"

namespace rigkiln {

/// Adds how well the clips that were simulated keep to the floor, the colliders and their lengths: the worst as a line
/// of text, and each clip's as JSON.
void reportCloth(const Cloth& cloth, Report& report);

} // namespace rigkiln
