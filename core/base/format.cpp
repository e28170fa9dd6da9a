#include "core/base/format.h"

namespace rigkiln {

std::string formatArguments(std::string_view pattern, std::format_args arguments) {
    return std::vformat(pattern, arguments);
}

} // namespace rigkiln
