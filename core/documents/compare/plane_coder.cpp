// Each value is predicted by a blend of simple predictors, weighted by how well each did on the neighbouring pixels, as
// in Seemann and Tischer, "Generalised Locally Adaptive DPCM", 1997. What the prediction misses by is arithmetic-coded.

#include "core/documents/compare/plane_coder.h"

#include "core/documents/compare/range_coder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

namespace rigkiln {
namespace {

constexpr int predictorCount = 8;
constexpr int fractionBits = 3; ///< Predictions are in eighths.
constexpr std::int64_t unit = 1 << fractionBits;
using Predictions = std::array<std::int64_t, predictorCount>;

/// Returns 0 to 3 for themselves, and then two more for each doubling, up to `maximum`.
int sizeClass(std::uint64_t size, int maximum) {
    const int bits = std::bit_width(size);
    return std::min(size < 4 ? static_cast<int>(size) : 2 * bits - 2 + static_cast<int>(size >> (bits - 2) & 1),
                    maximum);
}

/// The models for the bits of a residual, in one context.
struct ResidualModel {
    BitModel isZero;
    BitModel isNegative;
    std::array<BitModel, 32> isLonger;
    std::array<BitModel, 32> secondBit;
};

/// Codes a residual as an Elias gamma code with a sign, at the mean of two contexts' chances.
std::int32_t codeResidual(auto& coder, std::int32_t residual, ResidualModel& first, ResidualModel& second) {
    const auto codeBit = [&](bool bit, BitModel& a, BitModel& b) {
        bit = coder.code(bit, (a.chance() + b.chance()) / 2);
        a.learn(bit);
        b.learn(bit);
        return bit;
    };
    if (codeBit(residual == 0, first.isZero, second.isZero)) {
        return 0;
    }
    const bool isNegative = codeBit(residual < 0, first.isNegative, second.isNegative);
    const auto size = static_cast<std::uint32_t>(std::abs(std::int64_t{residual}));
    int length = 0;
    while (length < 31 && codeBit(size >> (length + 1) != 0, first.isLonger[length], second.isLonger[length])) {
        ++length;
    }
    std::uint32_t coded = 1;
    for (int place = length - 1; place >= 0; --place) {
        const bool given = (size >> place & 1) != 0;
        const bool bit = place == length - 1 ? codeBit(given, first.secondBit[length], second.secondBit[length])
                                             : coder.code(given, 1 << 15);
        coded = 2 * coded + (bit ? 1 : 0);
    }
    return static_cast<std::int32_t>(isNegative ? 0 - coded : coded);
}

/// What is remembered of a coded pixel. A row has two more of these at each end, so that neighbours need no checks.
struct CodedPixel {
    std::int64_t value = 0;
    std::array<std::uint32_t, predictorCount> misses{}; ///< How far off each predictor was, in eighths.
    std::uint32_t residual = 0;                         ///< How far off their blend was.
};

/// The coded pixels round the one that is next.
struct Neighbours {
    const CodedPixel* row;
    const CodedPixel* above;
    const CodedPixel* twoAbove;

    [[nodiscard]] bool areFlat() const {
        const std::int64_t value = row[-1].value;
        return above[0].value == value && above[-1].value == value && above[1].value == value &&
               row[-2].value == value && twoAbove[0].value == value;
    }

    [[nodiscard]] Predictions predict() const {
        const std::int64_t w = row[-1].value;
        const std::int64_t n = above[0].value;
        const std::int64_t nw = above[-1].value;
        const std::int64_t ne = above[1].value;
        const std::int64_t ww = row[-2].value;
        const std::int64_t nn = twoAbove[0].value;
        return {unit * w,
                unit * n,
                unit * (w + n - nw),
                unit * (w + ne - n),
                unit * (2 * w - ww),
                unit * (2 * n - nn),
                unit * (n + ne - twoAbove[1].value),
                unit * (w + nw - above[-2].value)};
    }

    /// Returns the blend of the predictions in eighths, and how far off the best predictor has been here.
    [[nodiscard]] std::pair<std::int64_t, std::uint64_t> blend(const Predictions& predictions) const {
        std::array<std::uint64_t, predictorCount> misses{};
        for (int i = 0; i < predictorCount; ++i) {
            misses[i] = unit + 2 * (std::uint64_t{row[-1].misses[i]} + above[0].misses[i]) + above[-1].misses[i] +
                        above[1].misses[i];
        }
        const std::uint64_t best = std::ranges::min(misses);
        std::int64_t sum = 0;
        std::int64_t total = 0;
        for (int i = 0; i < predictorCount; ++i) {
            const std::int64_t weight = 4096 >> std::min(sizeClass(misses[i], 99) - sizeClass(best, 99), 13);
            sum += weight * predictions[i];
            total += weight;
        }
        return {sum / total, best - unit};
    }

    [[nodiscard]] std::uint64_t residuals() const {
        return 2 * (std::uint64_t{row[-1].residual} + above[0].residual) + above[-1].residual + above[1].residual;
    }
};

/// Codes one plane in place. `hints` has the size of the last plane's residual at each pixel, and gets this one's.
void codePlane(auto& coder, Plane& plane, const PlaneLayout& layout, std::vector<std::uint8_t>& hints) {
    constexpr int sizes = 24;
    constexpr int hintCount = 8;
    std::vector<ResidualModel> byResiduals(sizes * hintCount);
    std::vector<ResidualModel> byMisses(sizes * (unit / 2 + 1));
    std::array<BitModel, hintCount> staysFlat;
    std::array<std::vector<CodedPixel>, 3> rows;
    rows.fill(std::vector<CodedPixel>(layout.width + 4));
    for (std::size_t y = 0; y < layout.height; ++y) {
        std::ranges::rotate(rows, rows.begin() + 1);
        rows[2][0] = rows[2][1] = rows[1][2];
        for (std::size_t x = 0, at = y * layout.width; x < layout.width; ++x, ++at) {
            CodedPixel& own = rows[2][x + 2];
            const Neighbours around{&own, &rows[1][x + 2], &rows[0][x + 2]};
            const std::uint8_t hint = std::exchange(hints[at], 0);
            if (!layout.mask.empty() && layout.mask[at] == 0) {
                // A neighbour's value is the best start for a pixel at the mask's edge.
                own = {y > 0 && (x == 0 || layout.mask[at - 1] == 0) ? around.above[0].value : around.row[-1].value};
                continue;
            }
            if (around.areFlat()) {
                const bool isFlat = coder.code(plane[at] == around.row[-1].value, staysFlat[hint].chance());
                staysFlat[hint].learn(isFlat);
                if (isFlat) {
                    own = {around.row[-1].value};
                    plane[at] = static_cast<std::int32_t>(own.value);
                    continue;
                }
            }
            const Predictions predictions = around.predict();
            const auto [blended, misses] = around.blend(predictions);
            const std::int64_t rounded = (blended + unit / 2) >> fractionBits;
            // Residuals count towards the side that the rounding left, and wrap round at 32 bits.
            const std::int64_t left = blended - unit * rounded;
            const std::int64_t side = left < 0 ? -1 : 1;
            const std::int32_t residual =
                codeResidual(coder, static_cast<std::int32_t>(side * (plane[at] - rounded)),
                             byResiduals[sizeClass(around.residuals(), sizes - 1) * hintCount + hint],
                             byMisses[sizeClass(misses / unit, sizes - 1) + sizes * side * left]);
            plane[at] = static_cast<std::int32_t>(rounded + side * residual);
            own.value = plane[at];
            own.residual = static_cast<std::uint32_t>(std::abs(std::int64_t{residual}));
            for (int i = 0; i < predictorCount; ++i) {
                own.misses[i] = static_cast<std::uint32_t>(
                    std::min<std::int64_t>(std::abs(predictions[i] - unit * own.value), ~0U));
            }
            hints[at] = static_cast<std::uint8_t>(std::min<int>(1 + std::bit_width(own.residual), hintCount - 1));
        }
        rows[2][layout.width + 2] = rows[2][layout.width + 1];
    }
}

void codePlanes(auto& coder, std::vector<Plane>& planes, const PlaneLayout& layout) {
    std::vector<std::uint8_t> hints(layout.width * layout.height);
    for (Plane& plane : planes) {
        codePlane(coder, plane, layout, hints);
    }
}

} // namespace

std::vector<std::uint8_t> encodePlanes(std::vector<Plane> planes, const PlaneLayout& layout) {
    BitEncoder encoder;
    codePlanes(encoder, planes, layout);
    return encoder.finish();
}

std::vector<Plane> decodePlanes(std::span<const std::uint8_t> bytes, const PlaneLayout& layout) {
    std::vector planes(layout.planeCount, Plane(layout.width * layout.height));
    BitDecoder decoder(bytes);
    codePlanes(decoder, planes, layout);
    return planes;
}

} // namespace rigkiln
