#pragma once

#include "core/playback/reference/rasteriser.h"

namespace rigkiln::reference {

/// Sets tie::onEdge for the pixels whose centres lie within 1/256 pixel of an edge that is not hidden. Corners snap to
/// that step, so there two right rasterisers may choose different triangles. `seen` is of the same target, with one
/// sample a pixel.
[[nodiscard]] std::vector<std::uint8_t> findEdgeTies(const Geometry& geometry, const Target& target,
                                                     const Visibility& seen);

} // namespace rigkiln::reference
