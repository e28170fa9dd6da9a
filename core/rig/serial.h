#pragma once

#include "core/rig/rig.h"
#include <functional>

namespace rigkiln {

/// Hands `take` the bytes of all that a rig holds, piece by piece. They are for this build of the program alone: to
/// pass a rig between its processes, or to tell whether one has changed.
void serialise(const Rig& rig, const std::function<void(std::string_view)>& take);

/// The reverse. It rejects (see core/base/reject.h) bytes that end too soon.
[[nodiscard]] Rig deserialise(std::string_view bytes);

} // namespace rigkiln
