#include "core/assets/image/palette.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <cmath>

namespace rigkiln {
namespace {

/// The eye tells greens apart best, and blues worst.
constexpr glm::vec3 channelScales(3, 4, 2);
constexpr int mixCacheBits = 18;

struct Swatch {
    glm::vec3 point;
    float weight = 0;
};

/// The weighted sums of some swatches.
struct SwatchSums {
    glm::dvec3 sum{0};
    glm::dvec3 squares{0};
    double weight = 0;
    Swatch heaviest;

    void add(const Swatch& swatch) {
        const glm::dvec3 point = swatch.point;
        sum += point * double{swatch.weight};
        squares += point * point * double{swatch.weight};
        weight += swatch.weight;
        heaviest = swatch.weight > heaviest.weight ? swatch : heaviest;
    }
    [[nodiscard]] glm::dvec3 spread() const { return squares - sum * sum / weight; }
    /// The mean, unless one colour outweighs the rest: a flat area is then exact, and needs no dithering.
    [[nodiscard]] glm::vec3 centre() const {
        return 2 * heaviest.weight > weight ? heaviest.point : glm::vec3(sum / weight);
    }
};

struct SwatchCluster {
    std::span<Swatch> swatches;
    SwatchSums sums;

    explicit SwatchCluster(std::span<Swatch> own) : swatches(own) {
        for (const Swatch& swatch : swatches) {
            sums.add(swatch);
        }
    }
    [[nodiscard]] double variance() const { return swatches.size() > 1 ? glm::dot(sums.spread(), glm::dvec3(1)) : -1; }
};

bool isDrawn(QRgb colour) {
    return qAlpha(colour) >= 128;
}

QRgb madeOpaque(QRgb colour) {
    return colour | 0xff000000U;
}

glm::vec3 colourPoint(QRgb colour) {
    return glm::vec3(qRed(colour), qGreen(colour), qBlue(colour)) * channelScales;
}

/// The pixels of a picture in ARGB32, whose rows have no padding.
std::span<const QRgb> argbPixels(const QImage& picture) {
    return {reinterpret_cast<const QRgb*>(picture.constBits()),
            static_cast<std::size_t>(picture.width()) * picture.height()};
}

std::size_t nearestColour(std::span<const glm::vec3> points, glm::vec3 point) {
    std::size_t nearest = 0;
    float least = std::numeric_limits<float>::max();
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (const float squared = glm::dot(points[i] - point, points[i] - point); squared < least) {
            least = squared;
            nearest = i;
        }
    }
    return nearest;
}

std::vector<Swatch> swatchesOf(std::span<const QImage> samples) {
    std::vector<QRgb> colours;
    for (const QImage& sample : samples) {
        const QImage argb = sample.convertToFormat(QImage::Format_ARGB32);
        colours.append_range(argbPixels(argb) | std::views::filter(isDrawn) | std::views::transform(madeOpaque));
    }
    std::ranges::sort(colours);
    std::vector<Swatch> swatches;
    for (const auto run : colours | std::views::chunk_by(std::equal_to())) {
        // A weight that grows more slowly than the area keeps the backdrop from taking the subject's colours.
        swatches.push_back({colourPoint(run.front()), std::pow(static_cast<float>(run.size()), 0.75f)});
    }
    return swatches;
}

std::vector<glm::vec3> splitByVariance(std::span<Swatch> swatches) {
    std::vector clusters{SwatchCluster(swatches)};
    while (clusters.size() < std::min(maxPaletteColours, swatches.size())) {
        SwatchCluster& widest = *std::ranges::max_element(clusters, {}, &SwatchCluster::variance);
        const std::span<Swatch> all = widest.swatches;
        const glm::dvec3 spread = widest.sums.spread();
        const int wider = spread.x > spread.y ? 0 : 1;
        const int axis = spread[wider] > spread.z ? wider : 2;
        const double mean = widest.sums.sum[axis] / widest.sums.weight;
        const auto above = std::ranges::partition(all, [&](const Swatch& swatch) { return swatch.point[axis] < mean; });
        const std::size_t below = std::clamp<std::size_t>(all.size() - above.size(), 1, all.size() - 1);
        widest = SwatchCluster(all.first(below));
        clusters.emplace_back(all.subspan(below));
    }
    std::vector<glm::vec3> centres(clusters.size());
    std::ranges::transform(clusters, centres.begin(), [](const SwatchCluster& own) { return own.sums.centre(); });
    return centres;
}

void moveToMeans(std::span<glm::vec3> centres, std::span<const Swatch> swatches) {
    std::vector<std::size_t> owners(swatches.size());
    parallelRuns(swatches.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            owners[i] = nearestColour(centres, swatches[i].point);
        }
    });
    std::vector<SwatchSums> sums(centres.size());
    for (const auto& [owner, swatch] : std::views::zip(owners, swatches)) {
        sums[owner].add(swatch);
    }
    for (auto [centre, own] : std::views::zip(centres, sums)) {
        centre = own.weight > 0 ? own.centre() : centre;
    }
}

/// An entry of Bayer's 8 x 8 matrix, from 0 to 63.
int bayerThreshold(int x, int y) {
    int value = 0;
    for (int bit = 0; bit < 3; ++bit) {
        value = value << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    }
    return value;
}

} // namespace

Palette choosePalette(std::span<const QImage> samples) {
    std::vector<Swatch> swatches = swatchesOf(samples);
    if (swatches.empty()) {
        return {glm::u8vec3(0)};
    }
    std::vector<glm::vec3> centres = splitByVariance(swatches);
    for (int round = 0; round < 4; ++round) {
        moveToMeans(centres, swatches);
    }
    Palette palette;
    for (const glm::vec3& centre : centres) {
        palette.emplace_back(glm::round(centre / channelScales));
    }
    return palette;
}

OrderedDither::OrderedDither(const Palette& palette) : cache_(std::size_t{1} << mixCacheBits) {
    for (const glm::u8vec3 colour : palette) {
        points_.push_back(glm::vec3(colour) * channelScales);
    }
}

OrderedDither::Mix OrderedDither::mixFor(QRgb colour) const {
    constexpr float grain = 0.1f; // How much a pattern's contrast counts, beside the error of its mean.
    const glm::vec3 point = colourPoint(colour);
    const auto first = static_cast<std::uint8_t>(nearestColour(points_, point));
    const glm::vec3 missing = point - points_[first];
    Mix mix{colour, first, first};
    float least = glm::dot(missing, missing);
    for (std::size_t i = 0; i < points_.size(); ++i) {
        const glm::vec3 step = points_[i] - points_[first];
        if (const float along = glm::dot(missing, step); along > 0) {
            const float length = glm::dot(step, step);
            const float weight = along / length;
            const glm::vec3 left = missing - weight * step;
            if (const float cost = glm::dot(left, left) + grain * weight * (1 - weight) * length; cost < least) {
                least = cost;
                mix.second = static_cast<std::uint8_t>(i);
                mix.weight = static_cast<std::uint8_t>(std::lround(64 * weight));
            }
        }
    }
    return mix;
}

std::vector<std::uint8_t> OrderedDither::indicesOf(const QImage& picture) {
    const QImage argb = picture.convertToFormat(QImage::Format_ARGB32);
    const std::span<const QRgb> pixels = argbPixels(argb);
    std::vector<std::uint8_t> indices(pixels.size(), clearIndex);
    std::size_t at = 0;
    for (int y = 0; y < argb.height(); ++y) {
        for (int x = 0; x < argb.width(); ++x, ++at) {
            if (isDrawn(pixels[at])) {
                const QRgb colour = madeOpaque(pixels[at]);
                Mix& mix = cache_[colour * 0x9e3779b1U >> (32 - mixCacheBits)];
                if (mix.colour != colour) {
                    mix = mixFor(colour);
                }
                indices[at] = bayerThreshold(x, y) < mix.weight ? mix.second : mix.first;
            }
        }
    }
    return indices;
}

} // namespace rigkiln
