#include "core/vat/planes.h"
#include "core/base/simd.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/vat/planes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rigkiln::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `step(tag, index)` over `count` values: whole vectors, then one value at a time.
template <class T, class Step>
HWY_INLINE void overLanes(std::size_t count, Step step) {
    const hn::ScalableTag<T> whole;
    std::size_t i = 0;
    for (; i + hn::Lanes(whole) <= count; i += hn::Lanes(whole)) {
        step(whole, i);
    }
    for (; i < count; ++i) {
        step(hn::CappedTag<T, 1>(), i);
    }
}

template <class Tag>
HWY_INLINE auto loadAsHalves(Tag tag, const float* values) {
    return hn::DemoteTo(hn::Rebind<hwy::float16_t, Tag>(), hn::LoadU(tag, values));
}

template <class Tag>
HWY_INLINE auto loadHalfBits(Tag tag, const float* values) {
    return hn::BitCast(hn::Rebind<std::uint16_t, Tag>(), loadAsHalves(tag, values));
}

float largestMagnitude(std::span<const float> values) {
    // Without its sign a float orders as an integer does, with infinity and NaN above all else.
    const hn::ScalableTag<float> tag;
    const hn::RebindToSigned<decltype(tag)> integers;
    auto largest = hn::Zero(integers);
    const auto take = [&](auto v) HWY_ATTR { largest = hn::Max(largest, hn::BitCast(integers, hn::Abs(v))); };
    std::size_t i = 0;
    for (; i + hn::Lanes(tag) <= values.size(); i += hn::Lanes(tag)) {
        take(hn::LoadU(tag, values.data() + i));
    }
    take(hn::LoadN(tag, values.data() + i, values.size() - i));
    return std::bit_cast<float>(hn::ReduceMax(integers, largest));
}

std::pair<float, float> storedRange(std::span<const float> rest, std::span<const float> deltas, VatFormat format) {
    const hn::ScalableTag<float> whole;
    auto least = hn::Inf(whole);
    auto greatest = hn::Neg(least);
    overLanes<float>(rest.size(), [&]<class Tag>(Tag tag, std::size_t i) HWY_ATTR {
        const auto delta =
            format == VatFormat::Exr16 ? hn::PromoteTo(tag, loadAsHalves(tag, &deltas[i])) : hn::LoadU(tag, &deltas[i]);
        const auto sum = hn::Add(hn::LoadU(tag, &rest[i]), delta);
        const auto value = [&]() HWY_ATTR {
            if constexpr (hn::MaxLanes(Tag()) == 1) {
                return hn::Set(whole, hn::GetLane(sum));
            } else {
                return sum;
            }
        }();
        least = hn::Min(least, value);
        greatest = hn::Max(greatest, value);
    });
    return {hn::ReduceMin(whole, least), hn::ReduceMax(whole, greatest)};
}

void interleaveTexels(const std::array<const float*, 3>& planes, std::size_t count, VatFormat format, char* texels) {
    constexpr std::uint16_t halfOne = 0x3c00;
    overLanes<float>(count, [&]<class Tag>(Tag tag, std::size_t i) HWY_ATTR {
        if (format == VatFormat::Exr16) {
            const hn::Rebind<std::uint16_t, Tag> halves;
            hn::StoreInterleaved4(loadHalfBits(tag, planes[0] + i), loadHalfBits(tag, planes[1] + i),
                                  loadHalfBits(tag, planes[2] + i), hn::Set(halves, halfOne), halves,
                                  reinterpret_cast<std::uint16_t*>(texels) + 4 * i);
        } else {
            hn::StoreInterleaved4(hn::LoadU(tag, planes[0] + i), hn::LoadU(tag, planes[1] + i),
                                  hn::LoadU(tag, planes[2] + i), hn::Set(tag, 1), tag,
                                  reinterpret_cast<float*>(texels) + 4 * i);
        }
    });
}

template <class Tag, class Words>
HWY_INLINE void storeSplit(Tag /*words*/, Words value, std::uint8_t* even, std::uint8_t* odd) {
    const hn::Rebind<std::uint8_t, Tag> bytes;
    hn::StoreU(hn::TruncateTo(bytes, value), bytes, even);
    hn::StoreU(hn::TruncateTo(bytes, hn::ShiftRight<8>(value)), bytes, odd);
}

void splitBytes(std::span<const float> values, VatFormat format, std::uint8_t* even, std::uint8_t* odd) {
    static_assert(std::endian::native == std::endian::little);
    const float* from = values.data();
    if (format == VatFormat::Exr16) {
        overLanes<float>(values.size(), [=]<class Tag>(Tag tag, std::size_t i) HWY_ATTR {
            storeSplit(hn::Rebind<std::uint16_t, Tag>(), loadHalfBits(tag, from + i), even + i, odd + i);
        });
    } else {
        overLanes<std::uint16_t>(2 * values.size(), [=](auto tag, std::size_t i) HWY_ATTR {
            storeSplit(tag, hn::LoadU(tag, reinterpret_cast<const std::uint16_t*>(from) + i), even + i, odd + i);
        });
    }
}

void differenceBytes(std::span<std::uint8_t> bytes) {
    // From the end, so that each byte's neighbour is still as it was.
    std::uint8_t* const end = bytes.data() + bytes.size();
    overLanes<std::uint8_t>(bytes.size() - 1, [=](auto tag, std::size_t i) HWY_ATTR {
        std::uint8_t* at = end - i - hn::Lanes(tag);
        hn::StoreU(hn::Add(hn::Sub(hn::LoadU(tag, at), hn::LoadU(tag, at - 1)), hn::Set(tag, 128)), tag, at);
    });
}

} // namespace
} // namespace rigkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rigkiln {

HWY_EXPORT(largestMagnitude);
HWY_EXPORT(storedRange);
HWY_EXPORT(interleaveTexels);
HWY_EXPORT(splitBytes);
HWY_EXPORT(differenceBytes);

float largestMagnitude(std::span<const float> values) {
    return HWY_DYNAMIC_DISPATCH(largestMagnitude)(values);
}

std::pair<float, float> storedRange(std::span<const float> rest, std::span<const float> deltas, VatFormat format) {
    return HWY_DYNAMIC_DISPATCH(storedRange)(rest, deltas, format);
}

void interleaveTexels(const std::array<const float*, 3>& planes, std::size_t count, VatFormat format, char* texels) {
    HWY_DYNAMIC_DISPATCH(interleaveTexels)(planes, count, format, texels);
}

void splitBytes(std::span<const float> values, VatFormat format, std::uint8_t* even, std::uint8_t* odd) {
    HWY_DYNAMIC_DISPATCH(splitBytes)(values, format, even, odd);
}

void differenceBytes(std::span<std::uint8_t> bytes) {
    HWY_DYNAMIC_DISPATCH(differenceBytes)(bytes);
}

} // namespace rigkiln
#endif
