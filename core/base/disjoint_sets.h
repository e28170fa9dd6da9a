#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace rigkiln {

/// Numbered things in sets that can be joined. Each starts in a set of its own.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) { std::ranges::iota(parents_, 0U); }

    void join(std::uint32_t a, std::uint32_t b) {
        const auto [low, high] = std::minmax({firstOf(a), firstOf(b)});
        parents_[high] = low;
    }
    [[nodiscard]] bool areJoined(std::uint32_t a, std::uint32_t b) { return firstOf(a) == firstOf(b); }
    /// The number of each thing's set. Sets are counted from 0 in the order of their first members.
    [[nodiscard]] std::vector<std::uint32_t> numbered() const {
        std::vector<std::uint32_t> numbers(parents_.size());
        for (std::uint32_t i = 0, count = 0; i < numbers.size(); ++i) {
            numbers[i] = parents_[i] == i ? count++ : numbers[parents_[i]];
        }
        return numbers;
    }

private:
    std::uint32_t firstOf(std::uint32_t member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }

    std::vector<std::uint32_t> parents_; ///< Each thing's parent, which never comes after it.
};

} // namespace rigkiln
