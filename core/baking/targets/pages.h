#pragma once

#include "core/playback/vat/descriptor.h"

namespace rigkiln {

/// How a target fills its pages with clips.
struct PageRules {
    bool splitsClips = false; ///< A clip that is too long for a page may span several.
    bool oneClipAPage = false;
    bool fullRows = false; ///< A frame that wraps has rows of the maximum size, and not the most even ones.
};

/// Lays frames out down pages, each frame's rows together.
[[nodiscard]] Result<> layOutPages(VatDescriptor& descriptor, const BakeSettings& settings, const PageRules& rules);

/// The least power of two that is not below `size`, up to 2^30.
[[nodiscard]] int powerOfTwoFrom(std::int64_t size);

} // namespace rigkiln
