#pragma once

#include "core/vat/settings.h"

#include <cstdint>
#include <span>

// SIMD passes over planes of floats.
namespace rigkiln {

inline constexpr float largestHalf = 65504;

/// The largest absolute value; infinity or NaN if any value is.
[[nodiscard]] float largestMagnitude(std::span<const float> values);

/// The least and greatest of rest + delta, with each delta rounded as `format` stores it.
[[nodiscard]] std::pair<float, float> storedRange(std::span<const float> rest, std::span<const float> deltas,
                                                  VatFormat format);

/// Writes `count` RGBA texels in `format` from three planes, with alpha 1.
void interleaveTexels(const std::array<const float*, 3>& planes, std::size_t count, VatFormat format, char* texels);

/// Stores `values` in `format`, little-endian, with the even bytes going to `even` and the odd ones to `odd`.
void splitBytes(std::span<const float> values, VatFormat format, std::uint8_t* even, std::uint8_t* odd);

/// Replaces each byte but the first with its difference from the one before, plus 128.
void differenceBytes(std::span<std::uint8_t> bytes);

} // namespace rigkiln
