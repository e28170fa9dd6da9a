#pragma once

#include "app/options.h"

namespace rigkiln {

// The values of flags. Each error names the flag and what it takes.

/// Strictly: CLI11 would read "2,5" as 25, and "010" as 8. A fraction such as 1/60 is a number too.
template <class T>
[[nodiscard]] Result<T> parseNumber(std::string_view flag, std::string_view text);

/// In metres. It needs its unit, since a bare 1 could as well be a millimetre.
[[nodiscard]] Result<float> parseLength(std::string_view flag, const std::string& text);
[[nodiscard]] Result<SkinningChoice> parseSkinning(const std::string& text);
[[nodiscard]] Result<std::pair<std::string, glm::vec3>> parseTurn(const std::string& text);
[[nodiscard]] Result<std::pair<std::string, float>> parseMorph(const std::string& text);
[[nodiscard]] Result<int> parseSeed(const std::string& text);
/// A file whose own name has a # in it is taken whole.
[[nodiscard]] Extra parseExtra(const std::string& text);
[[nodiscard]] Result<FrameSpan> parseFrames(const std::string& text);
[[nodiscard]] Result<ClipFrames> parseRange(const std::string& text);
[[nodiscard]] Result<Shard> parseShard(const std::string& text);
[[nodiscard]] Result<glm::ivec2> parseSize(const std::string& text);
[[nodiscard]] std::string toleranceNames();
[[nodiscard]] Result<std::pair<float Tolerances::*, float>> parseTolerance(const std::string& text);

} // namespace rigkiln
