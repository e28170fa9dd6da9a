#include "core/documents/compare/flip.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/srgb.h"

#include <cstring>
#include <numeric>

namespace rigkiln {

namespace {

/// Returns the matrix from linear sRGB to XYZ, with each component divided by that of white.
const glm::mat3& toRelativeXyz() {
    static const glm::mat3 matrix = [] {
        glm::mat3 rows({0.4123866f, 0.3575915f, 0.1804505f}, {0.2126368f, 0.7151830f, 0.0721802f},
                       {0.0193306f, 0.1191972f, 0.9503726f});
        for (int i = 0; i < 3; ++i) {
            rows[i] /= rows[i].x + rows[i].y + rows[i].z;
        }
        return glm::transpose(rows);
    }();
    return matrix;
}

/// Converts linear RGB to L*a*b*, with less chroma in the dark (the Hunt effect).
glm::vec3 huntLab(glm::vec3 linear) {
    constexpr float delta = 6.0f / 29;
    glm::vec3 f = toRelativeXyz() * linear;
    for (int i = 0; i < 3; ++i) {
        f[i] = f[i] > delta * delta * delta ? std::cbrt(f[i]) : f[i] / (3 * delta * delta) + 4.0f / 29;
    }
    const float lightness = 116 * f.y - 16;
    return {lightness, 5 * lightness * (f.x - f.y), 2 * lightness * (f.y - f.z)};
}

/// The HyAB distance, compressed.
float colourDistance(glm::vec3 a, glm::vec3 b) {
    const glm::vec3 apart = huntLab(a) - huntLab(b);
    return std::pow(std::abs(apart.x) + std::sqrt(apart.y * apart.y + apart.z * apart.z), 0.7f);
}

/// Every filter is a product of one across and one down, so all run together, in eight lanes: luminance, red-green,
/// two Gaussians of blue-yellow, then edges in x and y and points in x and y.
struct Lanes {
    glm::vec4 colour{0};
    glm::vec4 features{0};

    void add(const Lanes& weight, const Lanes& value) {
        colour += weight.colour * value.colour;
        features += weight.features * value.features;
    }
};

/// Scales the positive weights to sum to 1, and the negative ones to -1.
std::vector<float> balanced(int radius, auto weightAt) {
    std::vector<float> weights;
    glm::vec2 sums(0);
    for (int x = -radius; x <= radius; ++x) {
        weights.push_back(weightAt(static_cast<float>(x)));
        sums[weights.back() > 0 ? 0 : 1] += std::abs(weights.back());
    }
    for (float& weight : weights) {
        weight = weight == 0 ? 0 : weight / sums[weight > 0 ? 0 : 1];
    }
    return weights;
}

struct Filters {
    int radius;
    std::vector<Lanes> across;
    std::vector<Lanes> down;
    float wideWeight; ///< The weight of the first blue-yellow Gaussian, from 0 to 1.

    explicit Filters(float pixelsPerDegree)
        : radius(static_cast<int>(std::ceil(3 * std::sqrt(0.04f / (2 * pi * pi)) * pixelsPerDegree))) {
        // The contrast sensitivity of each channel is a sum of a sqrt(pi / b) exp(-pi² degrees² / b).
        constexpr std::array b{0.0047f, 0.0053f, 0.04f, 0.025f};
        std::array<std::vector<float>, 4> colour;
        for (std::size_t i = 0; i < b.size(); ++i) {
            colour[i] =
                balanced(radius, [&](float x) { return std::exp(-std::pow(pi * x / pixelsPerDegree, 2.0f) / b[i]); });
        }
        const auto mass = [&](float a, int i) { return a * std::sqrt(pi / b[i]) / std::pow(colour[i][radius], 2.0f); };
        wideWeight = mass(34.1f, 2) / (mass(34.1f, 2) + mass(13.5f, 3));

        const float sigma = 0.041f * pixelsPerDegree;
        const auto bell = [&](float x) {
            return std::abs(x) > std::ceil(3 * sigma) ? 0 : std::exp(-x * x / (2 * sigma * sigma));
        };
        const std::vector<float> smooth = balanced(radius, bell);
        const std::vector<float> edge = balanced(radius, [&](float x) { return -x * bell(x); });
        const std::vector<float> point =
            balanced(radius, [&](float x) { return (x * x / (sigma * sigma) - 1) * bell(x); });
        for (int i = 0; i <= 2 * radius; ++i) {
            const glm::vec4 blur(colour[0][i], colour[1][i], colour[2][i], colour[3][i]);
            across.push_back({blur, {edge[i], smooth[i], point[i], smooth[i]}});
            down.push_back({blur, {smooth[i], edge[i], smooth[i], point[i]}});
        }
    }
};

/// Rows `first` to `end` of a picture, filtered across. Pixels outside it repeat the nearest one.
std::vector<Lanes> filterAcross(const QImage& picture, int first, int end, const Filters& filters) {
    const std::array<float, 256>& linear = byteValues(true);
    const glm::mat3 toXyz = toRelativeXyz();
    const int width = picture.width();
    std::vector<Lanes> rows;
    rows.reserve(static_cast<std::size_t>(width) * (end - first));
    std::vector<Lanes> padded(width + 2 * filters.radius);
    for (int y = first; y < end; ++y) {
        const uchar* const line = picture.constScanLine(std::clamp(y, 0, picture.height() - 1));
        for (int i = 0; i < std::ssize(padded); ++i) {
            const uchar* const rgb = line + 4 * std::clamp(i - filters.radius, 0, width - 1);
            const glm::vec3 xyz = toXyz * glm::vec3(linear[rgb[0]], linear[rgb[1]], linear[rgb[2]]);
            // This is YCxCz without its scales and offset, which a blur leaves as they are.
            padded[i] = {{xyz.y, xyz.x - xyz.y, xyz.y - xyz.z, xyz.y - xyz.z}, glm::vec4(xyz.y)};
        }
        for (int x = 0; x < width; ++x) {
            Lanes sum;
            for (std::size_t tap = 0; tap < filters.across.size(); ++tap) {
                sum.add(filters.across[tap], padded[x + tap]);
            }
            rows.push_back(sum);
        }
    }
    return rows;
}

/// What the observer takes from one pixel.
struct Percept {
    glm::vec3 colour;
    glm::vec2 features; ///< The strength of an edge and of a point.
};

Percept filterDown(const Lanes* top, std::size_t stride, const Filters& filters) {
    static const glm::mat3 toRgb = glm::inverse(toRelativeXyz());
    Lanes sum;
    for (std::size_t tap = 0; tap < filters.down.size(); ++tap) {
        sum.add(filters.down[tap], top[tap * stride]);
    }
    const auto& [c, f] = sum;
    const glm::vec3 xyz(c.x + c.y, c.x, c.x - glm::mix(c.w, c.z, filters.wideWeight));
    return {glm::clamp(toRgb * xyz, 0.0f, 1.0f), glm::sqrt(glm::vec2(f.x * f.x + f.y * f.y, f.z * f.z + f.w * f.w))};
}

float errorBetween(const Percept& a, const Percept& b) {
    if (a.colour == b.colour) {
        return 0;
    }
    // Distances up to 0.4 of the largest, from green to blue, take 0.95 of the range.
    static const float largest = colourDistance({0, 1, 0}, {0, 0, 1});
    const float fraction = colourDistance(a.colour, b.colour) / largest;
    const float colour = fraction < 0.4f ? fraction * (0.95f / 0.4f) : 0.95f + (fraction - 0.4f) * (0.05f / 0.6f);
    const glm::vec2 apart = glm::abs(a.features - b.features);
    return std::pow(colour, 1 - std::sqrt(std::max(apart.x, apart.y) / std::numbers::sqrt2_v<float>));
}

} // namespace

std::vector<float> flipErrors(const QImage& reference, const QImage& test, float pixelsPerDegree) {
    const Filters filters(pixelsPerDegree);
    const std::size_t width = reference.width();
    std::vector<float> errors(width * reference.height());
    parallelRuns(reference.height(), 96, [&](std::size_t begin, std::size_t end) {
        const auto band = [&](const QImage& picture) {
            return filterAcross(picture, static_cast<int>(begin) - filters.radius,
                                static_cast<int>(end) + filters.radius, filters);
        };
        const std::vector<Lanes> a = band(reference);
        const std::vector<Lanes> b = band(test);
        for (std::size_t i = 0; i < (end - begin) * width; ++i) {
            errors[begin * width + i] =
                errorBetween(filterDown(&a[i], width, filters), filterDown(&b[i], width, filters));
        }
    });
    return errors;
}

} // namespace rigkiln
