#pragma once

#include <format>
#include <string>

namespace rigkiln {

[[nodiscard]] std::string formatArguments(std::string_view pattern, std::format_args arguments);

/// Gives what std::format does. That function is inline with all that it calls, and takes a compiler two seconds in
/// each file that uses it; this one is compiled once.
template <class... Args>
[[nodiscard]] std::string formatted(std::format_string<const Args&...> pattern, const Args&... args) {
    return formatArguments(pattern.get(), std::make_format_args(args...));
}

} // namespace rigkiln
