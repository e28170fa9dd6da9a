#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln {

/// Runs readWithAssimp in a child process, so that a crash, a hang or a huge allocation of Assimp's is only a
/// rejection (see core/base/reject.h). The child is this same program, whose `main` must start with
/// serveAsImportWorker.
[[nodiscard]] Rig readInWorker(const Path& file);

/// If this process is a child that readInWorker started, does its job and returns the exit code.
[[nodiscard]] std::optional<int> serveAsImportWorker(int argc, char** argv);

} // namespace rigkiln
