#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"
#include "core/base/progress.h"

namespace rigkiln {

/// Reads a rig from any supported format. What had to be mended or left out is in Rig::findings.
[[nodiscard]] Result<Rig> importRig(const Path& file);

/// Adds the clips of `file` to `rig`, matching nodes by name. Clips with no name of their own take the file's.
[[nodiscard]] Result<> importClips(const Path& file, Rig& rig);

/// Adds the clips of every file in and under `folder` that can hold clips, except the rig's `own`. A file that
/// fails becomes a finding, unless all do.
[[nodiscard]] Result<> importClipFolder(const Path& folder, const Path& own, Rig& rig, const Progress& progress = {});

/// Whether a file that was found in a folder is to be read as a rig: its format can hold clips, and it is not the mesh
/// of a bake.
[[nodiscard]] bool isAnimatedRigFile(const Path& file);

/// Whether Rigkiln wrote the file as a bake's mesh, whatever it is called now.
[[nodiscard]] bool isBakedMesh(const Path& file);

/// Adds the clips that belong to the rig in `file` by lying beside it, as MD5's do. Returns their files.
std::vector<Path> importClipsBeside(const Path& file, Rig& rig);

/// Whether files of this kind hold only clips.
[[nodiscard]] bool isClipFile(const Path& file);

} // namespace rigkiln
