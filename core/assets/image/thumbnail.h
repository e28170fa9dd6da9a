#pragma once

#include "core/base/files.h"

#include <QImage>

namespace rigkiln {

/// A texture of data squeezed into a square, to look at. Values outside 0 to 1 are spread around mid grey.
[[nodiscard]] Result<QImage> thumbnailOf(const Path& file, int side);

} // namespace rigkiln
