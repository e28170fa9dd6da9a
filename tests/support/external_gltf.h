#pragma once

#include "core/base/files.h"

#include <QColor>

namespace rigkiln::test {

/// Writes a .gltf whose triangle slides `length` along X in a second, and returns its path. Its buffer is a file of its
/// own, and so is its texture, of one colour, unless `texture` is empty. Both are paths from the .gltf's folder.
Path writeExternalGltf(const Path& file, float length, const std::string& buffer, const std::string& texture,
                       QColor colour = Qt::red);

} // namespace rigkiln::test
