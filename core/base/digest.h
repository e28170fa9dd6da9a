#pragma once

#include <QByteArrayView>

#include <cstdint>
#include <memory>
#include <string>

namespace rigkiln {

/// The 128-bit XXH3 hash of bytes that come piece by piece. It guards against chance, not against forgery.
class Digest {
public:
    Digest();

    void add(QByteArrayView bytes);
    /// The hash of all bytes so far, as 32 hexadecimal digits.
    [[nodiscard]] std::string text() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

[[nodiscard]] std::string digestOf(QByteArrayView bytes);

/// A 64-bit hash of an earlier one and some bytes, for many short histories that are told apart side by side.
[[nodiscard]] std::uint64_t mixedHash(std::uint64_t earlier, QByteArrayView bytes);
/// The CRC-32 that zlib and PNG use. `earlier` is that of the bytes before these.
[[nodiscard]] std::uint32_t crc32Of(QByteArrayView bytes, std::uint32_t earlier = 0);

} // namespace rigkiln
