#pragma once

#include "core/base/result.h"

#include <cstdint>
#include <span>
#include <string>

namespace rigkiln {

/// "12,345".
[[nodiscard]] std::string grouped(std::int64_t number);

/// "1 clip", "1,200 clips". `plural` is for nouns that take more than an s.
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun, std::string_view plural = {});

/// "3.2 MiB".
[[nodiscard]] std::string byteSize(std::int64_t bytes);

/// The index of `name`. The error calls it a `noun`, and offers the names that are most like it.
[[nodiscard]] Result<int> findName(std::span<const std::string> names, const std::string& name, std::string_view noun);

} // namespace rigkiln
