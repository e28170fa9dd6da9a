#pragma once

#include "core/documents/export/frame_writer.h"

#include <glm/glm.hpp>

namespace rigkiln {

/// The user's ffmpeg.
struct Ffmpeg {
    QString program;
    bool hasX264 = false;
};

/// Finds the program that RIGKILN_FFMPEG names, or else the one on the PATH, and checks that it runs.
[[nodiscard]] Result<Ffmpeg> findFfmpeg();

/// Writes an MP4 by piping the pictures to ffmpeg. Their sides must be even, and `rate` is in frames a second.
[[nodiscard]] OpenWriter writeVideo(const Path& file, const Ffmpeg& ffmpeg, glm::ivec2 size, double rate);

} // namespace rigkiln
