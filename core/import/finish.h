#pragma once

#include "core/rig/rig.h"

namespace rigkiln {

/// Turns what a reader produced into a rig that the rest of the program can trust: it rejects (see reject.h) bad
/// indices and numbers, normalises weights, makes missing normals, and puts mirrored meshes the right way out.
/// Readers leave `joints` empty on a rigid mesh, and `material` at -1 for the default.
void finishRig(Rig& rig);

/// Rejects a rig of more than maxVertices. Readers call it before they allocate.
void checkVertexCount(std::int64_t count);

/// Rejects keys that are not finite, or whose times fall.
void checkKeys(const Channel& channel, std::string_view where);

} // namespace rigkiln
