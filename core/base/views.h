#pragma once

#include <algorithm>
#include <ranges>
#include <span>

// Two of C++23's views that libc++, the Mac's standard library, does not have.

namespace rigkiln {

/// Pairs each item with its index.
[[nodiscard]] auto enumerate(std::ranges::viewable_range auto&& items) {
    return std::views::zip(std::views::iota(std::ptrdiff_t{0}), std::forward<decltype(items)>(items));
}

/// Cuts `items` into spans of `size` each, of which the last may be shorter.
[[nodiscard]] auto chunks(std::ranges::borrowed_range auto&& items, std::size_t size) {
    const std::span all(std::ranges::data(items), std::ranges::size(items));
    return std::views::iota(0U, static_cast<unsigned>(all.empty() ? 0 : (all.size() - 1) / size + 1)) |
           std::views::transform(
               [all, size](std::size_t i) { return all.subspan(i * size, std::min(size, all.size() - i * size)); });
}

} // namespace rigkiln
