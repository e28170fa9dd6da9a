#pragma once

#include "core/base/reject.h"

#include <bit>
#include <cstring>

namespace rigkiln {

/// Reads little-endian values from a file in memory, and rejects (see reject.h) any read past its end.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes, std::uint64_t at = 0) : bytes_(bytes), at_(at) {
        static_assert(std::endian::native == std::endian::little);
    }

    [[nodiscard]] std::uint64_t at() const { return at_; }
    [[nodiscard]] std::uint64_t left() const { return bytes_.size() - std::min<std::uint64_t>(at_, bytes_.size()); }

    /// Returns the bytes of the next `count` things of `size` bytes each, and moves past them.
    std::string_view take(std::uint64_t count, std::uint64_t size = 1) {
        if (size > 0 && count > left() / size) {
            reject("it is cut short or damaged: {} values are wanted at byte {} of {}", count, at_, bytes_.size());
        }
        const char* first = bytes_.data() + (bytes_.size() - left());
        at_ += count * size;
        return {first, count * size};
    }

    template <class T>
    T read() {
        T value{};
        const std::string_view raw = take(sizeof(T));
        std::memcpy(&value, raw.data(), raw.size());
        return value;
    }

    template <class T>
    std::vector<T> readAll(std::uint64_t count) {
        const std::string_view raw = take(count, sizeof(T));
        std::vector<T> values(count);
        std::ranges::copy(raw, reinterpret_cast<char*>(values.data()));
        return values;
    }

private:
    std::string_view bytes_;
    std::uint64_t at_;
};

} // namespace rigkiln
