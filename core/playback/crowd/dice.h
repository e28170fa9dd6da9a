#pragma once

#include <cstdint>

namespace rigkiln {

/// An instance's random numbers, each for one purpose. render/shaders/crowd_motion.glsl draws the same ones.
class Dice {
public:
    enum Purpose : std::uint32_t { Character, Phase, Rate, Scale, Tint, Turn, Place, Clip, Timing, Colour };

    Dice(std::uint32_t seed, int index) : own_(hash(hash(seed) + static_cast<std::uint32_t>(index))) {}

    /// The PCG hash (Jarzynski and Olano, 2020).
    [[nodiscard]] static std::uint32_t hash(std::uint32_t value) {
        const std::uint32_t state = value * 747796405U + 2891336453U;
        const std::uint32_t word = (state >> ((state >> 28) + 4) ^ state) * 277803737U;
        return word >> 22 ^ word;
    }

    [[nodiscard]] std::uint32_t bits(Purpose purpose) const { return hash(own_ + purpose * 0x9e3779b9U); }
    /// A whole number below `count`, which is at most 65,536.
    [[nodiscard]] std::uint32_t below(Purpose purpose, std::uint32_t count) const {
        return (bits(purpose) >> 16) * count >> 16;
    }
    /// A number from 0 up to 1.
    [[nodiscard]] double fraction(Purpose purpose) const { return bits(purpose) * 0x1p-32; }

private:
    std::uint32_t own_;
};

} // namespace rigkiln
