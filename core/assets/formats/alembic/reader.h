#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln::alembic {

/// Reads an Alembic file's objects, with one clip if anything changes. Their points stay in the file until they are
/// needed. It rejects (see reject.h) what it cannot read.
[[nodiscard]] Rig read(const Path& file);

} // namespace rigkiln::alembic
