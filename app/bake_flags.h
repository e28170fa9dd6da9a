#pragma once

#include "core/vat/settings.h"

#include <functional>
#include <span>

namespace rigkiln {

/// A flag that sets a part of the bake settings.
struct BakeFlag {
    std::string name;
    std::string kind; ///< Of its value; empty for a flag that takes none.
    std::string help;
    /// Given every value that the flag had.
    std::function<Result<>(std::span<const std::string> values, BakeSettings& settings)> apply;
    bool onlyForFiles = false; ///< It changes nothing that a preview shows.
};

/// In the order that they apply: the preset first, so that the others override it.
[[nodiscard]] std::span<const BakeFlag> bakeFlags();

} // namespace rigkiln
