#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/box.h"
#include "core/base/progress.h"

namespace rigkiln {

/// A finding if a rig with these bounds at rest is so large or so small that its unit is probably wrong.
[[nodiscard]] std::optional<Finding> findImplausibleScale(const Box& rest);

/// What is likely to go wrong with a rig in an engine, beyond what its import found; docs/inspecting.md has the codes.
[[nodiscard]] Result<std::vector<Finding>> checkRig(const Rig& rig, const Progress& progress = {});

} // namespace rigkiln
