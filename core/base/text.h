#pragma once

#include "core/base/result.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace rigkiln {

/// "12,345".
[[nodiscard]] std::string grouped(std::int64_t number);

/// "1 clip", "1,200 clips". `plural` is for nouns that take more than an s.
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun, std::string_view plural = {});

/// `"a", "b" and 3 more`, with the first dozen.
[[nodiscard]] std::string listed(std::span<const std::string> names);

/// "3.2 MiB".
[[nodiscard]] std::string byteSize(std::int64_t bytes);

/// "0.42 mm" for 0.00042, to three digits: world units are taken for metres.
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
