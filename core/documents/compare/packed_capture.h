#pragma once

#include "core/playback/frame/capture.h"
#include "core/playback/frame/tolerances.h"

#include <functional>
#include <map>

// A baseline's form of the stages that have a value for each pixel. docs/qa.md describes it.

namespace rigkiln {

/// Rounding moves a value by at most this fraction of its tolerance.
inline constexpr float roundingOfTolerance = 1.0f / 16;

/// Returns a block for each such stage, by name. Without `roundedFor`, no value that is compared is changed.
[[nodiscard]] std::map<std::string, QByteArray> packPixels(const Capture& capture, const Frame& frame,
                                                           const std::optional<Tolerances>& roundedFor);

/// Fills in those stages of `capture`, and their rounding. It rejects (see reject.h) a block that is damaged.
void unpackPixels(const std::function<QByteArray(const std::string& name)>& readBlock, glm::ivec2 size,
                  Capture& capture);

} // namespace rigkiln
