#pragma once

#include "core/documents/workspace/bake_job.h"
#include "core/playback/vat/settings.h"

namespace rigkiln {

// These functions parse the values of flags. Each error names the flag and what it takes.

/// Parses a number strictly, where CLI11 would read "2,5" as 25, and "010" as 8. A fraction such as 1/60 is
/// a number too.
template <class T>
[[nodiscard]] Result<T> parseNumber(std::string_view flag, std::string_view text);

/// Parses a length and returns it in metres. The text needs its unit, since a bare 1 could as well be a
/// millimetre.
[[nodiscard]] Result<float> parseLength(std::string_view flag, const std::string& text);
/// Parses a size with its unit, such as "2MB" or "1.5 MiB", into bytes.
[[nodiscard]] Result<std::int64_t> parseByteSize(std::string_view flag, const std::string& text);
/// Parses "CLIP=NAME@SECONDS".
[[nodiscard]] Result<std::pair<std::string, ClipEvent>> parseEvent(std::string_view flag, const std::string& text);
/// Parses "CLIP=on" or "CLIP=off".
[[nodiscard]] Result<std::pair<std::string, bool>> parseClipSwitch(std::string_view flag, const std::string& text);
/// Parses "X,Y,Z".
[[nodiscard]] Result<glm::vec3> parseVector(std::string_view flag, const std::string& text);
[[nodiscard]] Result<SkinningChoice> parseSkinning(const std::string& text);
[[nodiscard]] Result<std::pair<std::string, glm::vec3>> parseTurn(const std::string& text);
[[nodiscard]] Result<std::pair<std::string, float>> parseMorph(const std::string& text);
[[nodiscard]] Result<int> parseSeed(const std::string& text);
/// Makes a path absolute, and leaves a sample's name or an empty text as it is.
[[nodiscard]] std::string parseSource(const std::string& text);
/// Parses a further character of a crowd. A file whose own name has a # in it is taken whole, and "#CLIP"
/// alone is the scene's own character.
[[nodiscard]] Extra parseExtra(const std::string& text);
[[nodiscard]] Result<FrameSpan> parseFrames(const std::string& text);
/// Parses a range of frames, with the name of its clip or an empty one.
[[nodiscard]] Result<std::pair<std::string, FrameSpan>> parseRange(const std::string& text);
/// Parses "NAME=FIRST-LAST" or "NAME=CLIP:FIRST-LAST".
[[nodiscard]] Result<ClipCut> parseCut(const std::string& text);
[[nodiscard]] Result<Shard> parseShard(const std::string& text);
[[nodiscard]] Result<glm::ivec2> parseSize(const std::string& text);
[[nodiscard]] std::string toleranceNames();
[[nodiscard]] Result<std::pair<float Tolerances::*, float>> parseTolerance(const std::string& text);

} // namespace rigkiln
