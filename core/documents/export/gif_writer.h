#pragma once

#include "core/assets/image/gif.h"
#include "core/documents/export/frame_writer.h"

namespace rigkiln {

/// Writes each frame to the disk as it comes.
[[nodiscard]] OpenWriter writeGif(const Path& file, GifEncoder encoder);

} // namespace rigkiln
