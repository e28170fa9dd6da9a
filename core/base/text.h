#pragma once

#include "core/base/result.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace rigkiln {

/// A number with its digits in groups of three, such as "12,345".
[[nodiscard]] std::string grouped(std::int64_t number);

/// A count with its noun, such as "1 clip" or "1,200 clips". `plural` is for nouns that take more than an s.
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun, std::string_view plural = {});

/// Lists up to `maximum` names, as in `"a", "b" and 3 more`.
[[nodiscard]] std::string listed(std::span<const std::string> names, std::size_t maximum = 60);

/// A size in binary units, such as "3.2 MiB".
[[nodiscard]] std::string byteSize(std::int64_t bytes);

/// A length in millimetres to three digits, such as "0.42 mm" for 0.00042. World units are taken for metres.
[[nodiscard]] std::string millimetres(double length);

/// `name` with all that a file's name cannot hold on some system replaced by an underscore.
[[nodiscard]] std::string fileNamePart(std::string name);

/// The index of `name`. The error calls it a `noun`, and offers the names that are most like it.
[[nodiscard]] Result<int> findName(std::span<const std::string> names, const std::string& name, std::string_view noun);

/// `names` made all different: "NOUN N" for an empty one, and "name (2)" where an earlier one is the same.
[[nodiscard]] std::vector<std::string> uniqueLabels(std::vector<std::string> names, std::string_view noun);

template <class Things>
[[nodiscard]] std::vector<std::string> namesOf(const Things& things) {
    std::vector<std::string> names(things.size());
    std::ranges::transform(things, names.begin(), &Things::value_type::name);
    return names;
}

} // namespace rigkiln
