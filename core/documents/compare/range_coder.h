#pragma once

#include <cstdint>
#include <span>
#include <vector>

// An adaptive binary arithmetic coder, after Witten, Neal and Cleary, "Arithmetic Coding for Data Compression", 1987.
// The encoder and the decoder have one interface, so that a format is written down once for both directions.

namespace rigkiln {

/// The learnt chance that a bit is set.
class BitModel {
public:
    /// The chance, out of 65,536. It is never 0 or all.
    [[nodiscard]] std::uint32_t chance() const { return (chance_ >> 16) | 1; }

    /// Learns quickly from the first bits, and then follows the last few hundred.
    void learn(bool bit) {
        count_ += count_ < 255 ? 1 : 0;
        chance_ = bit ? chance_ + ~chance_ / count_ : chance_ - chance_ / count_;
    }

private:
    std::uint32_t chance_ = 1U << 31;
    std::uint32_t count_ = 1;
};

/// The interval that the bits so far have left, which both directions narrow alike.
class CodeInterval {
protected:
    [[nodiscard]] std::uint32_t split(std::uint32_t chance) const {
        return low_ + static_cast<std::uint32_t>((std::uint64_t{high_ - low_} * chance) >> 16);
    }

    /// Keeps the bit's part of the interval, and calls `shift` with each leading byte that is then settled.
    void narrow(bool bit, std::uint32_t middle, auto shift) {
        (bit ? high_ : low_) = bit ? middle : middle + 1;
        for (; (low_ ^ high_) >> 24 == 0; low_ <<= 8, high_ = high_ << 8 | 255) {
            shift(static_cast<std::uint8_t>(low_ >> 24));
        }
    }

    [[nodiscard]] std::uint32_t low() const { return low_; }

private:
    std::uint32_t low_ = 0;
    std::uint32_t high_ = ~0U;
};

class BitEncoder : CodeInterval {
public:
    /// Writes `bit`, whose chance of being set is out of 65,536, and returns it.
    bool code(bool bit, std::uint32_t chance) {
        narrow(bit, split(chance), [this](std::uint8_t byte) { bytes_.push_back(byte); });
        return bit;
    }

    [[nodiscard]] std::vector<std::uint8_t> finish() {
        for (int shift = 24; shift >= 0; shift -= 8) {
            bytes_.push_back(static_cast<std::uint8_t>(low() >> shift));
        }
        return std::move(bytes_);
    }

private:
    std::vector<std::uint8_t> bytes_;
};

/// Any bytes decode to some bits, so a format needs a checksum of its own.
class BitDecoder : CodeInterval {
public:
    explicit BitDecoder(std::span<const std::uint8_t> bytes) : bytes_(bytes) {
        for (int i = 0; i < 4; ++i) {
            readByte();
        }
    }

    /// Reads a bit. The first argument is there only to match the encoder's.
    bool code(bool /*unknown*/, std::uint32_t chance) {
        const std::uint32_t middle = split(chance);
        const bool bit = value_ <= middle;
        narrow(bit, middle, [this](std::uint8_t) { readByte(); });
        return bit;
    }

private:
    void readByte() { value_ = value_ << 8 | (next_ < bytes_.size() ? bytes_[next_++] : 0); }

    std::span<const std::uint8_t> bytes_;
    std::size_t next_ = 0;
    std::uint32_t value_ = 0;
};

} // namespace rigkiln
