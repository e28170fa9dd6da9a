#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rigkiln {

struct HuffmanCode {
    std::uint16_t bits = 0;   ///< The code in the order of writing, with its first bit lowest.
    std::uint16_t length = 0; ///< The length in bits; 0 for a symbol that is not used.
};

/// A complete canonical code (RFC 1951, 3.2.2) for symbols with these counts, none longer than `maxLength`.
[[nodiscard]] std::vector<HuffmanCode> huffmanCodes(std::span<const std::uint32_t> counts, int maxLength);

} // namespace rigkiln
