#pragma once

#include "core/baking/bake/plan.h"
#include "core/baking/files/manifest.h"

namespace rigkiln {

/// What the names of a bake's files start with.
[[nodiscard]] std::string bakeName(const std::string& rigName, const BakeSettings& settings);

/// The right that the `planned` bake has to the files in `folder`, going by the manifest of its name that is there.
[[nodiscard]] Ownership ownershipFor(const Manifest& planned, const Path& folder, const WritePolicy& policy);

/// Fails if something is in the way of a file of the planned bake, in any of `formats`, or of its decoder.
[[nodiscard]] Result<> claimBake(const Manifest& planned, std::span<const PixelFormat> formats,
                                 const Ownership& ownership);

} // namespace rigkiln
