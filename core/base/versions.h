#pragma once

#include <string>
#include <vector>

namespace rigkiln {

[[nodiscard]] std::string programVersion();

/// Names and versions of the program, its main libraries and the system: what a bug report needs.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> componentVersions();

} // namespace rigkiln
