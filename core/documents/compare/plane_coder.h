#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rigkiln {

/// One whole number for each pixel of a picture, with rows from the top.
using Plane = std::vector<std::int32_t>;

/// What the encoder and the decoder must both know of a set of planes.
struct PlaneLayout {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t planeCount = 1;
    /// Only the pixels that are set here are stored, and the others decode as 0. If it is empty, all are stored.
    std::span<const std::uint8_t> mask;
};

/// Compresses planes that belong together, such as the channels of a picture, without loss. It suits what a renderer
/// makes: flat or smooth patches with sharp edges. It uses only integers, so every processor reads the result alike.
[[nodiscard]] std::vector<std::uint8_t> encodePlanes(std::vector<Plane> planes, const PlaneLayout& layout);

/// Any bytes give planes of the layout's size.
[[nodiscard]] std::vector<Plane> decodePlanes(std::span<const std::uint8_t> bytes, const PlaneLayout& layout);

} // namespace rigkiln
