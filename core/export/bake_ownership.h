#pragma once

#include "core/export/manifest.h"
#include "core/vat/plan.h"

namespace rigkiln {

/// What the names of a bake's files start with.
[[nodiscard]] const std::string& bakeName(const Rig& rig, const BakeSettings& settings);

/// The right that the `planned` bake has to the files in `folder`, going by the manifest of its name that is there.
[[nodiscard]] Ownership ownershipFor(const Manifest& planned, const Path& folder, const WritePolicy& policy);

/// Fails if something is in the way of a file of the planned bake, in any of `formats`, or of its decoder.
[[nodiscard]] Result<> claimBake(const Manifest& planned, std::span<const VatFormat> formats,
                                 const Ownership& ownership);

} // namespace rigkiln
