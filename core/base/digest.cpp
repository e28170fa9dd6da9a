#include "core/base/digest.h"

#include <libdeflate.h>

#define XXH_INLINE_ALL // The header is then the whole library.
#include "core/base/format.h"

#include <xxhash.h>

namespace rigkiln {

struct Digest::State {
    XXH3_state_t hash;
};

Digest::Digest() : state_(std::make_shared<State>()) {
    XXH3_128bits_reset(&state_->hash);
}

void Digest::add(QByteArrayView bytes) {
    XXH3_128bits_update(&state_->hash, bytes.data(), bytes.size());
}

std::string Digest::text() const {
    const XXH128_hash_t value = XXH3_128bits_digest(&state_->hash);
    return formatted("{:016x}{:016x}", value.high64, value.low64);
}

std::string digestOf(QByteArrayView bytes) {
    Digest digest;
    digest.add(bytes);
    return digest.text();
}

std::uint64_t mixedHash(std::uint64_t earlier, QByteArrayView bytes) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), earlier);
}
std::uint32_t crc32Of(QByteArrayView bytes, std::uint32_t earlier) {
    // The library takes a null pointer as a request to start afresh.
    return bytes.empty() ? earlier : libdeflate_crc32(earlier, bytes.data(), bytes.size());
}

} // namespace rigkiln
