// Vectors of 3D vectors, for the SIMD kernels. Highway compiles a kernel's file once for each instruction set, and
// this guard lets each of those passes in once.
#if defined(RIGKILN_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGKILN_LANES_H
#undef RIGKILN_LANES_H
#else
#define RIGKILN_LANES_H
#endif

#include <glm/glm.hpp>
#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace rigkiln::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 8>;
using Floats = hn::Vec<Tag>;
inline constexpr Tag tag;
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(tag));

struct Vector {
    Floats x, y, z;
};

HWY_INLINE Vector spread(const glm::vec3& v) {
    return {hn::Set(tag, v.x), hn::Set(tag, v.y), hn::Set(tag, v.z)};
}

HWY_INLINE Vector times(const Vector& v, Floats scale) {
    return {hn::Mul(v.x, scale), hn::Mul(v.y, scale), hn::Mul(v.z, scale)};
}

HWY_INLINE Vector timesPlus(const Vector& v, Floats scale, const Vector& sum) {
    return {hn::MulAdd(v.x, scale, sum.x), hn::MulAdd(v.y, scale, sum.y), hn::MulAdd(v.z, scale, sum.z)};
}

HWY_INLINE Vector cross(const Vector& a, const Vector& b) {
    return {hn::MulSub(a.y, b.z, hn::Mul(a.z, b.y)), hn::MulSub(a.z, b.x, hn::Mul(a.x, b.z)),
            hn::MulSub(a.x, b.y, hn::Mul(a.y, b.x))};
}

HWY_INLINE Vector minus(const Vector& a, const Vector& b) {
    return {hn::Sub(a.x, b.x), hn::Sub(a.y, b.y), hn::Sub(a.z, b.z)};
}

HWY_INLINE Floats dot(const Vector& a, const Vector& b) {
    return hn::MulAdd(a.z, b.z, hn::MulAdd(a.y, b.y, hn::Mul(a.x, b.x)));
}

/// Transposes each block of four lanes.
HWY_INLINE std::array<Floats, 4> transposed(const std::array<Floats, 4>& rows) {
    const Floats a = hn::InterleaveLower(tag, rows[0], rows[2]);
    const Floats b = hn::InterleaveLower(tag, rows[1], rows[3]);
    const Floats c = hn::InterleaveUpper(tag, rows[0], rows[2]);
    const Floats d = hn::InterleaveUpper(tag, rows[1], rows[3]);
    return {hn::InterleaveLower(tag, a, b), hn::InterleaveUpper(tag, a, b), hn::InterleaveLower(tag, c, d),
            hn::InterleaveUpper(tag, c, d)};
}

/// Reads four floats for each lane, from `source(lane)`, as four vectors across the lanes.
template <class Source>
HWY_INLINE std::array<Floats, 4> loadTransposed(Source source) {
    const auto row = [&](int lane) HWY_ATTR {
#if HWY_MAX_BYTES > 16
        const hn::Half<Tag> half;
        return hn::Combine(tag, hn::LoadU(half, source(lane + 4)), hn::LoadU(half, source(lane)));
#else
        return hn::LoadU(tag, source(lane));
#endif
    };
    return transposed({row(0), row(1), row(2), row(3)});
}

/// Writes four vectors across the lanes as four floats for each lane, to `target(lane)`.
template <class Target>
HWY_INLINE void storeTransposed(const std::array<Floats, 4>& vectors, Target target) {
    const std::array<Floats, 4> rows = transposed(vectors);
    HWY_UNROLL(4)
    for (int lane = 0; lane < 4; ++lane) {
#if HWY_MAX_BYTES > 16
        const hn::Half<Tag> half;
        hn::StoreU(hn::LowerHalf(half, rows[lane]), half, target(lane));
        hn::StoreU(hn::UpperHalf(half, rows[lane]), half, target(lane + 4));
#else
        hn::StoreU(rows[lane], tag, target(lane));
#endif
    }
}

} // namespace rigkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
