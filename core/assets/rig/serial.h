#pragma once

#include "core/assets/rig/rig.h"

#include <functional>

namespace rigkiln {

/// Hands `take` the bytes of all that a rig holds, piece by piece. They are for this build of the program alone, to
/// pass a rig between its processes.
void serialise(const Rig& rig, const std::function<void(std::string_view)>& take);

/// Rebuilds a rig from the bytes of `serialise`. It rejects (see core/base/reject.h) bytes that end too soon.
[[nodiscard]] Rig deserialise(std::string_view bytes);

/// A hash that changes when anything in the rig does, but not when its files are moved.
[[nodiscard]] std::string digestOf(const Rig& rig);

} // namespace rigkiln
