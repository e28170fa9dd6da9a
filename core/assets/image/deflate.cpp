#include "core/assets/image/deflate.h"

#include <libdeflate.h>

#include <memory>

namespace rigkiln {
namespace {

/// Bytes tried from each half of a chunk: a few per cent of a typical one.
constexpr std::size_t sampleBytes = 3072;
/// The search is used where it makes the sample smaller than this fraction of the quick encoder's.
constexpr double worthSearching = 0.75;

bool searchPays(std::span<const std::uint8_t> bytes, std::size_t period) {
    std::vector<std::uint8_t> sample;
    for (const std::size_t middle : {bytes.size() / 4, 3 * bytes.size() / 4}) {
        std::ranges::copy(bytes.subspan(middle - sampleBytes / 2, sampleBytes), std::back_inserter(sample));
    }
    return static_cast<double>(deflateWithSearch(sample).size()) <
           worthSearching * static_cast<double>(deflateQuickly(sample, period).size());
}

} // namespace

QByteArray zlibCompress(std::span<const std::uint8_t> bytes, std::size_t period) {
    const bool small = bytes.size() < 16 * sampleBytes;
    return small || searchPays(bytes, period) ? deflateWithSearch(bytes) : deflateQuickly(bytes, period);
}

QByteArray deflateWithSearch(std::span<const std::uint8_t> bytes) {
    // Level 1 comes within a per cent of the higher ones on this data.
    thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    QByteArray out(static_cast<qsizetype>(libdeflate_zlib_compress_bound(compressor.get(), bytes.size())),
                   Qt::Uninitialized);
    out.resize(static_cast<qsizetype>(
        libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), out.data(), out.size())));
    return out;
}

} // namespace rigkiln
