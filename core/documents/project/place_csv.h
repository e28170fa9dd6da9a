#pragma once

#include "core/base/files.h"
#include "core/playback/crowd/place_list.h"

#include <span>

// Lists of places, as spreadsheets save them. docs/crowds.md has the columns.
namespace rigkiln {

/// Parses a list of at most `maxRows` places. `file` names it in errors.
[[nodiscard]] Result<PlaceList> parsePlaces(const QByteArray& bytes, const Path& file, int maxRows);
[[nodiscard]] Result<PlaceList> readPlaces(const Path& file, int maxRows);

/// Reads the points of a crowd's path from such a list.
[[nodiscard]] Result<std::vector<glm::vec3>> readPath(const Path& file);

/// Parses points as "X,Y,Z" or "X,Z", with semicolons or line breaks between them.
[[nodiscard]] Result<std::vector<glm::vec3>> parsePoints(std::string_view text);
/// Writes points as parsePoints reads them, without losing a digit.
[[nodiscard]] std::string pointsText(std::span<const glm::vec3> points);

} // namespace rigkiln
