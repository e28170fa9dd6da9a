#pragma once

#include "core/assets/formats/fbx/document.h"

#include <span>

namespace rigkiln::fbx {

/// A time in seconds, and a second one nearby that says which span between keys it belongs to. On a key, that chooses
/// between the value that arrives and the one that leaves.
struct Moment {
    double time = 0;
    double within = 0;
};

/// One number over time. Outside its keys the nearest one holds.
class Curve {
public:
    /// Rejects (see core/base/reject.h) keys that do not fit each other.
    Curve(const Object& curve, const Document& document);

    [[nodiscard]] std::span<const double> times() const { return times_; }
    /// The curve's value at a moment. The curve must have keys.
    [[nodiscard]] double at(Moment moment) const;

private:
    struct Tangent {
        double slope = 0;
        double weight = 1.0 / 3; ///< The fraction of the span that the handle reaches over.
    };
    struct Key {
        double value = 0;
        std::uint32_t flags = 0;
        std::array<float, 4> data{}; ///< Four numbers whose meaning depends on the flags.
        Tangent arriving;
        Tangent leaving;
    };

    void readAttributes(const Record& record, bool asBits);
    [[nodiscard]] double chord(std::size_t span) const;
    [[nodiscard]] double autoSlope(std::size_t key, double bias) const;
    void solveTangents(std::size_t key);

    std::vector<double> times_;
    std::vector<Key> keys_;
};

} // namespace rigkiln::fbx
