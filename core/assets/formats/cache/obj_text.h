#pragma once

#include "core/assets/formats/cache/polygons.h"

#include <functional>
#include <string>

namespace rigkiln {

/// Reads the text of a Wavefront OBJ as one object, with its points in the file's order, which Assimp does not keep.
/// `materialOf` numbers a material's name. It rejects (see reject.h) a damaged line.
[[nodiscard]] Polygons parseObj(std::string_view text, const std::function<int(std::string_view)>& materialOf);

} // namespace rigkiln
