#include "core/assets/image/huffman.h"

#include <algorithm>
#include <array>

namespace rigkiln {
namespace {

/// The depth of each leaf in a Huffman tree over `weights`, which rise.
std::vector<int> leafDepths(std::vector<std::uint64_t> weights) {
    const std::size_t leaves = weights.size();
    std::vector<std::size_t> parents(2 * leaves - 1);
    // Merged nodes are made in rising order too, so the lightest node heads one of two queues.
    std::size_t leaf = 0;
    std::size_t merged = leaves;
    while (weights.size() < parents.size()) {
        std::uint64_t sum = 0;
        for (int child = 0; child < 2; ++child) {
            const bool takeLeaf = leaf < leaves && (merged == weights.size() || weights[leaf] <= weights[merged]);
            const std::size_t lightest = takeLeaf ? leaf++ : merged++;
            parents[lightest] = weights.size();
            sum += weights[lightest];
        }
        weights.push_back(sum);
    }
    std::vector<int> depths(parents.size());
    for (std::size_t node = parents.size() - 1; node-- > 0;) {
        depths[node] = depths[parents[node]] + 1;
    }
    depths.resize(leaves);
    return depths;
}

void assignBits(std::span<HuffmanCode> codes) {
    std::array<unsigned, 17> next{};
    for (const HuffmanCode& code : codes) {
        next[code.length + 1] += code.length > 0 ? 1 : 0;
    }
    for (std::size_t length = 2; length < next.size(); ++length) {
        next[length] = (next[length - 1] + next[length]) * 2;
    }
    for (HuffmanCode& code : codes) {
        const unsigned value = next[code.length]++;
        for (int bit = 0; bit < code.length; ++bit) {
            code.bits = static_cast<std::uint16_t>(code.bits << 1 | (value >> bit & 1));
        }
    }
}

} // namespace

std::vector<HuffmanCode> huffmanCodes(std::span<const std::uint32_t> counts, int maxLength) {
    constexpr int symbolBits = 16;
    std::vector<std::uint64_t> ranked; // Each entry has a count in the bits above its symbol.
    std::uint64_t total = 0;
    for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
        if (counts[symbol] > 0 || symbol < 2) { // A complete code needs two symbols.
            ranked.push_back(std::uint64_t{counts[symbol]} << symbolBits | symbol);
            total += counts[symbol];
        }
    }
    std::ranges::sort(ranked);

    // Raising the rarest symbols' weights shortens the longest codes, at almost no cost in size.
    std::vector<int> depths{maxLength + 1};
    for (std::uint64_t minimum = (total >> maxLength) + 1; std::ranges::max(depths) > maxLength; minimum *= 2) {
        std::vector<std::uint64_t> weights(ranked.size());
        std::ranges::transform(ranked, weights.begin(),
                               [&](auto entry) { return std::max(entry >> symbolBits, minimum); });
        depths = leafDepths(std::move(weights));
    }
    std::vector<HuffmanCode> codes(counts.size());
    for (std::size_t i = 0; i < ranked.size(); ++i) {
        codes[ranked[i] % (1 << symbolBits)].length = static_cast<std::uint16_t>(depths[i]);
    }
    assignBits(codes);
    return codes;
}

} // namespace rigkiln
