#pragma once

#include <string>
#include <vector>

namespace rigkiln {

[[nodiscard]] std::string programVersion();

/// The instruction set that the tuned kernels run with on this processor, such as "AVX2".
[[nodiscard]] std::string_view simdName();

/// Names and versions of the program, its main libraries and the system: what a bug report needs.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> componentVersions();

} // namespace rigkiln
