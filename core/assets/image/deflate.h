#pragma once

#include <QByteArray>

#include <cstdint>
#include <span>

namespace rigkiln {

/// A zlib stream of `bytes`, made by whichever of two encoders suits them: deflateQuickly, or libdeflate where a
/// sample shows that its search for repeats pays. `period` is the distance in bytes from one frame to the next.
[[nodiscard]] QByteArray zlibCompress(std::span<const std::uint8_t> bytes, std::size_t period);

/// A zlib stream that looks for repeats only in the byte before and `period` bytes before, and is otherwise pure
/// Huffman coding. That is nearly all that moving vertices allow, at several times the speed of a general search.
/// Each half of `bytes` gets its own codes, since an EXR chunk has its low bytes in one and its high in the other.
[[nodiscard]] QByteArray deflateQuickly(std::span<const std::uint8_t> bytes, std::size_t period);

/// libdeflate's zlib stream of `bytes`.
[[nodiscard]] QByteArray deflateWithSearch(std::span<const std::uint8_t> bytes);

} // namespace rigkiln
