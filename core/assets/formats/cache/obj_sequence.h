#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln {

/// OBJ files in one folder whose names differ only in their last number.
struct ObjSequence {
    std::string name;                    ///< What the names have in common.
    std::map<std::int64_t, Path> frames; ///< The files by their numbers.
};

/// The sequence that a file belongs to. That takes two files whose numbers follow each other, or any three.
[[nodiscard]] std::optional<ObjSequence> findObjSequence(const Path& file);

/// Reads the files as one object, with a clip if there are several. One file alone keeps the numbers of its points, for
/// a point cache.
[[nodiscard]] Result<Rig> importObjSequence(const ObjSequence& sequence);

} // namespace rigkiln
