// The stream's layout is that of RFC 1950 and RFC 1951.
#include "core/assets/image/deflate.h"
#include "core/assets/image/huffman.h"
#include "core/base/aligned.h"

#include <libdeflate.h>

#include <QtEndian>

#include <array>
#include <bit>

namespace rigkiln {
namespace {

constexpr int endOfBlock = 256;
constexpr int literalSymbols = 286;
constexpr int distanceSymbols = 30;
constexpr std::size_t window = 32768;
constexpr std::size_t longestMatch = 258;
constexpr std::size_t word = sizeof(std::uint64_t); ///< Repeats are sought a word at a time.
/// Four codes of this length fit a word beside the seven bits that may be waiting.
constexpr int longestCode = 14;

std::uint64_t wordAt(const std::uint8_t* at) {
    return qFromLittleEndian<quint64>(at);
}

struct BitWriter {
    std::uint8_t* out = nullptr; ///< The write position, which needs a word of room past the end.
    std::uint64_t waiting = 0;
    std::uint64_t count = 0;

    void add(std::uint64_t bits, std::uint64_t length) {
        waiting |= bits << count;
        count += length;
    }
    void add(HuffmanCode code) { add(code.bits, code.length); }

    /// Leaves at most seven bits waiting.
    void flush() {
        qToLittleEndian<quint64>(waiting, out);
        out += count / 8;
        waiting >>= count & ~std::uint64_t{7};
        count %= 8;
    }
};

/// A length or a distance: a symbol, and bits that follow it as they are.
struct Coded {
    std::uint32_t symbol = 0;
    std::uint32_t extra = 0;
    std::uint32_t extraBits = 0;
};

/// Both alphabets give `1 << precision` symbols to each power of two.
Coded logarithmic(std::size_t value, int precision) {
    const auto v = static_cast<std::uint32_t>(value);
    const auto shift = static_cast<std::uint32_t>(std::max(0, std::bit_width(v) - 1 - precision));
    return {(shift << precision) + (v >> shift), v & ((1U << shift) - 1), shift};
}

Coded codeLength(std::size_t length) {
    Coded coded = length == longestMatch ? Coded{28} : logarithmic(length - 3, 2);
    coded.symbol += endOfBlock + 1;
    return coded;
}

Coded codeDistance(std::size_t distance) {
    return logarithmic(distance - 1, 1);
}

struct Match {
    const std::uint8_t* at;
    std::uint16_t length;
    std::uint16_t distance;
};

class Block {
public:
    /// Matches may reach back as far as `start`.
    Block(const std::uint8_t* start, std::span<const std::uint8_t> bytes, std::size_t period) : bytes_(bytes) {
        const std::uint8_t* const end = bytes.data() + bytes.size();
        const std::uint8_t* at = bytes.data();
        if (at == start && at != end) {
            ++literalCounts_[0][*at++];
        }
        const std::size_t far = period > 0 && period <= window ? period : 1;
        at = scan(at, start + std::min<std::size_t>(far, end - start), 1);
        for (at = scan(at, end, far); at != end; ++at) {
            ++literalCounts_[0][*at];
        }
    }

    void write(BitWriter& writer, bool last) {
        for (int symbol = 0; symbol < endOfBlock; ++symbol) {
            literalCounts_[0][symbol] +=
                literalCounts_[1][symbol] + literalCounts_[2][symbol] + literalCounts_[3][symbol];
        }
        literalCounts_[0][endOfBlock] = 1;
        const std::vector<HuffmanCode> literals = huffmanCodes(literalCounts_[0], longestCode);
        const std::vector<HuffmanCode> distances = huffmanCodes(distanceCounts_, longestCode);
        BitWriter bits = writer; // A local copy stays in registers.
        writeHeader(bits, literals, distances, last);
        const std::uint8_t* at = bytes_.data();
        for (const Match& match : matches_) {
            writeLiterals(bits, at, match.at, literals.data());
            const Coded length = codeLength(match.length);
            const Coded distance = codeDistance(match.distance);
            bits.add(literals[length.symbol]);
            bits.add(length.extra, length.extraBits);
            bits.add(distances[distance.symbol]);
            bits.add(distance.extra, distance.extraBits);
            bits.flush();
            at = match.at + match.length;
        }
        writeLiterals(bits, at, bytes_.data() + bytes_.size(), literals.data());
        bits.add(literals[endOfBlock]);
        bits.flush();
        writer = bits;
    }

private:
    /// Counts literals and finds matches for the words that start before `until`. Returns where it stopped.
    const std::uint8_t* scan(const std::uint8_t* at, const std::uint8_t* until, std::size_t far) {
        const std::uint8_t* const end = bytes_.data() + bytes_.size();
        while (at < until && end - at >= std::ptrdiff_t{word}) {
            const std::uint64_t here = wordAt(at);
            const bool run = here == wordAt(at - 1);
            if (run || here == wordAt(at - far)) [[unlikely]] {
                at += addMatch(at, run ? 1 : far, std::min<std::size_t>(longestMatch, end - at));
                continue;
            }
            // Four tables, so that equal bytes do not wait on each other's counts.
            [&]<std::size_t... I>(std::index_sequence<I...>) {
                (++literalCounts_[I % 4][here >> (8 * I) & 0xff], ...);
            }(std::make_index_sequence<word>());
            at += word;
        }
        return at;
    }

    std::size_t addMatch(const std::uint8_t* at, std::size_t distance, std::size_t maximum) {
        std::size_t length = word;
        for (std::uint64_t difference = 0; difference == 0 && length + word <= maximum;) {
            difference = wordAt(at + length) ^ wordAt(at + length - distance);
            length += std::countr_zero(difference) / 8;
        }
        matches_.push_back({at, static_cast<std::uint16_t>(length), static_cast<std::uint16_t>(distance)});
        ++literalCounts_[0][codeLength(length).symbol];
        ++distanceCounts_[codeDistance(distance).symbol];
        return length;
    }

    /// The code lengths go out in a flat four-bit code: 160 bytes, which a block of this size does not notice.
    static void writeHeader(BitWriter& bits, std::span<const HuffmanCode> literals,
                            std::span<const HuffmanCode> distances, bool last) {
        constexpr int lengthSymbols = 19;
        constexpr int repeatSymbols = 3; // Listed first, and not used.
        bits.add(last ? 1 : 0, 1);
        bits.add(2, 2); // Dynamic codes.
        bits.add(literalSymbols - 257, 5);
        bits.add(distanceSymbols - 1, 5);
        bits.add(lengthSymbols - 4, 4);
        for (int i = 0; i < lengthSymbols; ++i) {
            bits.add(i < repeatSymbols ? 0 : 4, 3);
            bits.flush();
        }
        for (const std::span<const HuffmanCode> codes : {literals, distances}) {
            for (const HuffmanCode code : codes) {
                const unsigned n = code.length;
                bits.add((n & 1) << 3 | (n & 2) << 1 | (n & 4) >> 1 | n >> 3, 4);
                bits.flush();
            }
        }
    }

    static void writeLiterals(BitWriter& writer, const std::uint8_t* at, const std::uint8_t* end,
                              const HuffmanCode* codes) {
        BitWriter bits = writer;
        for (; end - at >= 4; at += 4) {
            bits.add(codes[at[0]]);
            bits.add(codes[at[1]]);
            bits.add(codes[at[2]]);
            bits.add(codes[at[3]]);
            bits.flush();
        }
        for (; at != end; ++at) {
            bits.add(codes[*at]);
        }
        bits.flush();
        writer = bits;
    }

    std::span<const std::uint8_t> bytes_;
    std::vector<Match> matches_;
    std::array<std::array<std::uint32_t, literalSymbols>, 4> literalCounts_{};
    std::array<std::uint32_t, distanceSymbols> distanceCounts_{};
};

} // namespace

QByteArray deflateQuickly(std::span<const std::uint8_t> bytes, std::size_t period) {
    constexpr std::size_t headerRoom = 512;
    thread_local AlignedArray<std::uint8_t> memory;
    memory.makeRoom(bytes.size() * longestCode / 8 + headerRoom);
    BitWriter bits{memory.data()};
    bits.add(0x0178, 16); // Deflate, a 32 KiB window, fastest level.
    bits.flush();
    const std::size_t half = bytes.size() / 2;
    Block(bytes.data(), bytes.first(half), period).write(bits, false);
    Block(bytes.data(), bytes.subspan(half), period).write(bits, true);
    std::uint8_t* const trailer = bits.out + (bits.count > 0 ? 1 : 0);
    qToBigEndian<quint32>(libdeflate_adler32(1, bytes.data(), bytes.size()), trailer);
    return {reinterpret_cast<const char*>(memory.data()), trailer + 4 - memory.data()};
}

} // namespace rigkiln
