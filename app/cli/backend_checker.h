#pragma once

#include <optional>

namespace rigkiln {

/// If this process was started by checkBackend, does the check and returns the exit code.
[[nodiscard]] std::optional<int> serveAsBackendChecker(int argc, char** argv);

} // namespace rigkiln
