#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/result.h"

namespace rigkiln {

/// Appends the clips of `donor` to `rig`. Nodes, meshes and morph targets match by name, repeated names in their order;
/// those with no match become a finding. Fails, with `rig` unchanged, where the donor has no clip or hardly anything
/// matches.
[[nodiscard]] Result<> mergeClips(const Rig& donor, Rig& rig);

} // namespace rigkiln
