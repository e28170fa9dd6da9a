#include "core/assets/rig/mip_chain.h"

#include "core/assets/image/tga.h"
#include "core/base/parallel.h"
#include "core/base/srgb.h"
#include "core/base/text.h"

#include <QBuffer>
#include <QImageReader>

#include <numeric>

namespace rigkiln {
namespace {

/// Every device that Rigkiln draws on takes textures of this size.
constexpr int largestLevel = 8192;

QImage halved(const QImage& image, bool srgb) {
    QImage half(std::max(1, image.width() / 2), std::max(1, image.height() / 2), QImage::Format_RGBA8888);
    uchar* const pixels = half.bits();
    parallelRuns(half.height(), 32, [&](std::size_t begin, std::size_t end) {
        for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
            const uchar* upper = image.constScanLine(2 * y);
            const uchar* lower = image.constScanLine(std::min(2 * y + 1, image.height() - 1));
            const int right = image.width() > 1 ? 4 : 0;
            for (int byte = 0; byte < 4 * half.width(); ++byte) {
                const int at = 8 * (byte / 4) + byte % 4;
                const bool encoded = srgb && byte % 4 != 3;
                const std::array<float, 256>& value = byteValues(encoded);
                const float mean =
                    (value[upper[at]] + value[upper[at + right]] + value[lower[at]] + value[lower[at + right]]) / 4;
                pixels[y * half.bytesPerLine() + byte] = toByte(encoded ? linearToSrgb(mean) : mean);
            }
        }
    });
    return half;
}

/// The number of texels, from the image's header alone. It is 0 if that cannot be read.
std::int64_t texelCount(const Texture& texture) {
    QSize size = tgaSize(texture.encoded);
    if (size.isEmpty()) {
        QBuffer buffer;
        buffer.setData(texture.encoded);
        size = QImageReader(&buffer).size();
    }
    return size.isEmpty() ? 0 : std::int64_t{size.width()} * size.height();
}

/// Calls `decode(index)` for each texture: several at once if they are small, and alone if it is large.
void decodeEach(std::span<const Texture> textures, std::vector<Finding>& findings,
                const std::function<Result<>(std::size_t)>& decode) {
    std::vector<Result<>> outcomes(textures.size());
    for (std::size_t first = 0, end = 0; first < textures.size(); first = end) {
        std::int64_t texels = texelCount(textures[end++]);
        while (end < textures.size() && (texels += texelCount(textures[end])) <= maxDrawnTexels) {
            ++end;
        }
        parallelEach(end - first, [&](std::size_t i) { outcomes[first + i] = decode(first + i); });
    }
    for (const Result<>& outcome : outcomes) {
        if (!outcome && !std::ranges::contains(findings, outcome.error().message, &Finding::message)) {
            findings.push_back({"broken-texture", outcome.error().message});
        }
    }
}

} // namespace

Result<QImage> decodeImage(const Texture& texture) {
    if (QImage image =
            tgaSize(texture.encoded).isEmpty() ? QImage::fromData(texture.encoded) : decodeTga(texture.encoded);
        !image.isNull()) {
        return std::move(image).convertToFormat(QImage::Format_RGBA8888);
    }
    return fail("texture \"{}\" is damaged, too large, or in a format that Rigkiln cannot decode", texture.name);
}

Result<MipChain> makeMipChain(const Texture& texture, int skippedLevels) {
    RK_TRY(image, decodeImage(texture));
    for (int level = 0; level < skippedLevels || std::max(image.width(), image.height()) > largestLevel; ++level) {
        image = halved(image, texture.srgb);
    }
    MipChain levels{image};
    while (levels.back().width() > 1 || levels.back().height() > 1) {
        levels.push_back(halved(levels.back(), texture.srgb));
    }
    return levels;
}

std::vector<MipChain> makeMipChains(std::span<const Texture> textures, std::vector<Finding>& findings,
                                    std::int64_t maxTexels) {
    std::vector<std::int64_t> texels(textures.size());
    std::ranges::transform(textures, texels.begin(),
                           [](const Texture& texture) { return std::min(texelCount(texture), 4 * maxDrawnTexels); });
    std::vector<int> skipped(textures.size());
    const std::int64_t whole = std::reduce(texels.begin(), texels.end());
    for (std::int64_t sum = whole; sum > maxTexels; sum = std::reduce(texels.begin(), texels.end())) {
        // All of the largest size are halved together, so that the maps of one material stay alike.
        const std::int64_t largest = std::ranges::max(texels);
        for (std::size_t i = 0; i < texels.size(); ++i) {
            if (texels[i] == largest) {
                texels[i] /= 4;
                ++skipped[i];
            }
        }
    }
    if (whole > maxTexels) {
        findings.push_back(
            {"reduced-textures",
             formatted("the textures have {} texels, and {} are drawn at most, so the largest are shown smaller; "
                       "a bake keeps them whole",
                       grouped(whole), grouped(maxTexels))});
    }
    std::vector<MipChain> chains(textures.size());
    decodeEach(textures, findings, [&](std::size_t i) {
        return makeMipChain(textures[i], skipped[i]).transform([&](MipChain levels) { chains[i] = std::move(levels); });
    });
    return chains;
}

void findBrokenTextures(std::span<const Texture> textures, std::vector<Finding>& findings) {
    decodeEach(textures, findings,
               [&](std::size_t i) { return decodeImage(textures[i]).transform([](const QImage&) {}); });
}

QByteArray encodePng(const QImage& image) {
    QBuffer buffer;
    // Qt would store the screen's resolution, and the editor and the command line would then make different files.
    constexpr int dotsPerMetre = 3937; // This is Qt's 100 dots an inch, for when there is no screen.
    QImage plain = image;
    plain.setDotsPerMeterX(dotsPerMetre);
    plain.setDotsPerMeterY(dotsPerMetre);
    plain.save(&buffer, "png");
    return buffer.data();
}

} // namespace rigkiln
