#pragma once

#include "core/base/box.h"
#include "core/base/progress.h"
#include "core/rig/rig.h"

namespace rigkiln {

/// For a rig with these bounds at rest.
[[nodiscard]] std::optional<Finding> findImplausibleScale(const Box& rest);

/// What is likely to go wrong with a rig in an engine, beyond what its import found; docs/inspecting.md has the codes.
[[nodiscard]] Result<std::vector<Finding>> checkRig(const Rig& rig, const Progress& progress = {});

} // namespace rigkiln
