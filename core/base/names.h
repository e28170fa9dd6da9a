#pragma once

#include "core/base/result.h"

#include <array>
#include <string_view>

namespace rigkiln {

/// The words for an enum's values, as files and the command line spell them, in the order of the values.
template <class Enum, std::size_t Count>
struct Names {
    std::array<std::string_view, Count> words;

    [[nodiscard]] constexpr std::string_view operator[](Enum value) const {
        return words[static_cast<std::size_t>(value)];
    }

    [[nodiscard]] std::string list() const {
        std::string all;
        for (const std::string_view word : words) {
            all.append(all.empty() ? "" : ", ").append(word);
        }
        return all;
    }

    /// The value that `word` stands for. `what` names the setting in the error.
    [[nodiscard]] Result<Enum> parse(std::string_view word, std::string_view what) const {
        for (std::size_t i = 0; i < Count; ++i) {
            if (words[i] == word) {
                return static_cast<Enum>(i);
            }
        }
        return fail("{} cannot be \"{}\"; choose from {}", what, word, list());
    }
};

} // namespace rigkiln
