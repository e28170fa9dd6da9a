#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace rigkiln {

/// Up to `wanted` numbers below `count`, spread evenly from the first to the last.
[[nodiscard]] inline std::vector<std::uint32_t> spreadOver(std::int64_t count, std::int64_t wanted) {
    std::vector<std::uint32_t> numbers(std::min(count, wanted));
    for (std::int64_t i = 1; i < std::ssize(numbers); ++i) {
        numbers[i] = static_cast<std::uint32_t>(i * (count - 1) / (std::ssize(numbers) - 1));
    }
    return numbers;
}

} // namespace rigkiln
