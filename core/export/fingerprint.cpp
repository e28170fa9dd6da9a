#include "core/export/fingerprint.h"

#include "core/rig/serial.h"

#include <libdeflate.h>

#include <format>

namespace rigkiln {

std::string fingerprintOf(const Rig& rig, QByteArrayView settings) {
    std::uint32_t crc = 0;
    std::uint32_t adler = 1;
    const auto add = [&](std::string_view bytes) {
        if (!bytes.empty()) { // A null pointer would start both afresh.
            crc = libdeflate_crc32(crc, bytes.data(), bytes.size());
            adler = libdeflate_adler32(adler, bytes.data(), bytes.size());
        }
    };
    serialise(rig, add);
    add(settings);
    return std::format("{:08x}{:08x}", crc, adler);
}

} // namespace rigkiln
