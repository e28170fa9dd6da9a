#pragma once

#include "core/rig/rig.h"

namespace rigkiln {

/// Sixteen hexadecimal digits that change when anything in `rig`, or `settings`, does. It guards against chance, not
/// against forgery.
[[nodiscard]] std::string fingerprintOf(const Rig& rig, QByteArrayView settings);

} // namespace rigkiln
