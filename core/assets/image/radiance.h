#pragma once

#include "core/assets/image/float_image.h"

namespace rigkiln {

/// Opens a Radiance picture (.hdr), whose rows must be read in order from the top.
[[nodiscard]] Result<std::unique_ptr<RowReader>> openRadiance(const Path& file);

} // namespace rigkiln
