#pragma once

#include "core/assets/rig/rig.h"

namespace rigkiln {

/// Two pots with the same joints and weights, one joint of which makes half a turn. Ordinary skinning wrings the
/// right one shut. The left one is a point skin whose points disagree at rest, and becomes a vase.
[[nodiscard]] Rig makePots();

} // namespace rigkiln
