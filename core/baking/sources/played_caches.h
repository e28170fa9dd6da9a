#pragma once

#include "core/playback/vat/vat.h"

namespace rigkiln {

/// The mesh of a bake, with a clip for each of the bake's in which its frames are the samples of a cache.
[[nodiscard]] Rig withPlayedCaches(const std::shared_ptr<const Vat>& vat);

} // namespace rigkiln
