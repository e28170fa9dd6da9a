#pragma once

#include "core/base/platform.h"
#include "core/base/text.h"

namespace rigkiln {

/// Fails if the process cannot have `bytes` more. Call it before a large allocation, which the system might otherwise
/// grant and then end the process for using. The message reads "`what` would take ...; `wayOut`".
[[nodiscard]] inline Result<> checkMemory(std::int64_t bytes, std::string_view what, std::string_view wayOut) {
    constexpr std::int64_t small = 32 << 20; // Asking the system costs more than it can save below this.
    if (const std::int64_t left = bytes < small ? bytes : memoryLeft(); bytes > left) {
        return fail("{} would take {} of memory, and {} is available; {}", what, byteSize(bytes), byteSize(left),
                    wayOut);
    }
    return {};
}

} // namespace rigkiln
