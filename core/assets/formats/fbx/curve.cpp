#include "core/assets/formats/fbx/curve.h"

#include "core/base/reject.h"

#include <algorithm>
#include <bit>

namespace rigkiln::fbx {

namespace {

// A key's flags, as the FBX SDK's FbxAnimCurveDef has them.
constexpr std::uint32_t constant = 0x2;
constexpr std::uint32_t cubic = 0x8;
constexpr std::uint32_t containsNext = 0x100; ///< A constant key holds the next value, not its own.
constexpr std::uint32_t tensionContinuityBias = 0x200;
constexpr std::uint32_t user = 0x400;
constexpr std::uint32_t clamped = 0x1000;
constexpr std::uint32_t timeIndependent = 0x2000;
constexpr std::uint32_t noOvershoot = 0x4000;
constexpr std::uint32_t weightedRight = 0x100'0000;
constexpr std::uint32_t weightedNextLeft = 0x200'0000;

double bezier(double first, double second, double end, double t) {
    return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t * end;
}

/// Where the curve from 0 to 1 with these handles reaches `x`: by Newton's method, or where that strays, by halving.
double bezierReaching(double first, double second, double x) {
    double low = 0;
    double high = 1;
    double t = std::clamp(x, low, high);
    for (int round = 0; round < 60; ++round) {
        const double error = bezier(first, second, 1, t) - x;
        if (std::abs(error) < 1e-15) {
            break;
        }
        (error < 0 ? low : high) = t;
        const double slope =
            3 * std::lerp(std::lerp(first, second - first, t), std::lerp(second - first, 1 - second, t), t);
        const double next = slope > 0 ? t - error / slope : low;
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

std::uint32_t wordOf(double number) {
    return std::abs(number) < 0x1p33 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number)) : 0;
}

} // namespace

Curve::Curve(const Object& curve, const Document& document) : times_((*curve.record)["KeyTime"].numbers()) {
    const std::vector<double> values = (*curve.record)["KeyValueFloat"].numbers();
    if (values.size() != times_.size()) {
        reject("a curve has {} times and {} values", times_.size(), values.size());
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!(std::abs(values[i]) < 1e30 && std::abs(times_[i]) < 1e19)) {
            reject("a curve has a key that is not a finite number");
        }
        times_[i] /= document.ticksPerSecond();
        keys_.push_back({values[i]});
    }
    if (!std::ranges::is_sorted(times_)) {
        reject("a curve has keys that go back in time");
    }
    readAttributes(*curve.record, document.isAscii() && document.version() >= 7200);
    for (std::size_t i = 0; i < keys_.size(); ++i) {
        solveTangents(i);
    }
}

/// Runs of keys share their attributes. ASCII files write those floats as their bits.
void Curve::readAttributes(const Record& record, bool asBits) {
    const std::vector<double> flags = record["KeyAttrFlags"].numbers();
    const std::vector<double> data = record["KeyAttrDataFloat"].numbers();
    const std::vector<double> runs = record["KeyAttrRefCount"].numbers();
    if (runs.size() != flags.size() || data.size() != 4 * flags.size()) {
        reject("a curve's key attributes do not fit each other");
    }
    std::size_t next = 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (std::uint32_t left = wordOf(runs[run]); left > 0 && next < keys_.size(); --left) {
            Key& key = keys_[next++];
            key.flags = wordOf(flags[run]);
            for (std::size_t i = 0; i < 4; ++i) {
                const double stored = data[4 * run + i];
                key.data[i] = asBits && stored == std::floor(stored)
                                  ? std::bit_cast<float>(wordOf(stored))
                                  : static_cast<float>(std::clamp(stored, -1e38, 1e38));
            }
        }
    }
    if (next + 1 < keys_.size()) {
        reject("a curve has {} keys, and attributes for {}", keys_.size(), next);
    }
    for (std::size_t i = 0; i + 1 < keys_.size(); ++i) {
        Key& key = keys_[i];
        const auto weights = std::bit_cast<std::uint32_t>(key.data[2]); // These are two weights, in ten-thousandths.
        key.leaving = {key.data[0],
                       (key.flags & weightedRight) != 0 ? std::min((weights & 0xffff) / 1e4, 1.0) : Tangent().weight};
        keys_[i + 1].arriving = {key.data[1], (key.flags & weightedNextLeft) != 0 ? std::min((weights >> 16) / 1e4, 1.0)
                                                                                  : Tangent().weight};
    }
}

double Curve::chord(std::size_t span) const {
    const double seconds = times_[span + 1] - times_[span];
    return seconds > 0 ? (keys_[span + 1].value - keys_[span].value) / seconds : 0;
}

/// A key's automatic slope. `bias` is a percentage that leans it towards the next span's, or if negative the last
/// one's.
double Curve::autoSlope(std::size_t key, double bias) const {
    const std::uint32_t flags = keys_[key].flags;
    if (key == 0 || key + 1 == keys_.size()) {
        return (flags & noOvershoot) != 0 ? 0 : chord(key == 0 ? 0 : key - 1);
    }
    const double before = times_[key] - times_[key - 1];
    const double after = times_[key + 1] - times_[key];
    const double in = chord(key - 1);
    const double out = chord(key);
    if (!(before + after > 0) ||
        ((flags & clamped) != 0 && std::min(std::abs(in * before), std::abs(out * after)) <= 0.05)) {
        return 0;
    }
    double slope = (in * before + out * after) / (before + after);
    if ((flags & timeIndependent) == 0) {
        slope = std::lerp((slope + (in * after + out * before) / (before + after)) / 2, bias > 0 ? out : in,
                          std::abs(bias) / 100);
    }
    if ((flags & noOvershoot) != 0) { // Neither handle may pass its neighbour's value.
        const double sign = slope < 0 ? -1 : 1;
        const double maximum = std::min(sign * in / std::max(keys_[key].arriving.weight, 1e-9),
                                        sign * out / std::max(keys_[key].leaving.weight, 1e-9));
        slope = sign * std::max(std::min(maximum, sign * slope), 0.0);
    }
    return slope;
}

/// Only a user's tangents are stored; the others follow from the neighbouring keys.
void Curve::solveTangents(std::size_t key) {
    Key& own = keys_[key];
    if ((own.flags & cubic) == 0 || (own.flags & user) != 0 || keys_.size() < 2) {
        return;
    }
    if ((own.flags & tensionContinuityBias) == 0) {
        own.arriving.slope = autoSlope(key, -own.arriving.slope);
        own.leaving.slope = autoSlope(key, own.leaving.slope);
        return;
    }
    const bool isEnd = key == 0 || key + 1 == keys_.size();
    const auto [tension, continuity, bias, unused] = own.data;
    const double in = key == 0 ? 0 : chord(key - 1) * (1 + bias);
    const double out = key + 1 == keys_.size() ? 0 : chord(key) * (1 - bias);
    const double scale = (isEnd ? 1 : 0.5) * (1 - tension);
    own.arriving.slope = scale * (in * (1 - continuity) + out * (1 + continuity));
    own.leaving.slope = scale * (in * (1 + continuity) + out * (1 - continuity));
}

double Curve::at(Moment moment) const {
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times_, moment.within) - times_.begin());
    if (next == 0 || next == times_.size()) {
        return keys_[next == 0 ? 0 : next - 1].value;
    }
    const Key& from = keys_[next - 1];
    const Key& to = keys_[next];
    if ((from.flags & constant) != 0) {
        return (from.flags & containsNext) != 0 ? to.value : from.value;
    }
    const double seconds = times_[next] - times_[next - 1];
    const double fraction = (moment.time - times_[next - 1]) / seconds;
    if ((from.flags & cubic) == 0) {
        return std::lerp(from.value, to.value, fraction);
    }
    const double rise = to.value - from.value;
    const bool even = (from.flags & (weightedRight | weightedNextLeft)) == 0;
    const double t = even ? fraction : bezierReaching(from.leaving.weight, 1 - to.arriving.weight, fraction);
    return from.value + bezier(from.leaving.slope * from.leaving.weight * seconds,
                               rise - to.arriving.slope * to.arriving.weight * seconds, rise, t);
}

} // namespace rigkiln::fbx
