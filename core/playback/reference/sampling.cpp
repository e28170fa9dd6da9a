#include "core/playback/reference/sampling.h"

#include "core/base/maths.h"
#include "core/base/srgb.h"

namespace rigkiln::reference {
namespace {

int wrapped(int texel, int size, Wrap wrap) {
    if (texel >= 0 && texel < size) {
        return texel;
    }
    const int twice = (texel % (2 * size) + 2 * size) % (2 * size);
    switch (wrap) {
    case Wrap::Repeat:
        return twice % size;
    case Wrap::Mirror:
        return twice < size ? twice : 2 * size - 1 - twice;
    case Wrap::Clamp:
        break;
    }
    return std::clamp(texel, 0, size - 1);
}

glm::vec4 sampleLevel(const Texture& texture, const QImage& level, glm::vec2 uv, bool nearest) {
    const glm::ivec2 size(level.width(), level.height());
    const uchar* const pixels = level.constBits();
    const std::array<float, 256>& colour = byteValues(texture.srgb);
    const auto texel = [&](int x, int y) {
        const uchar* rgba = pixels + 4 * (static_cast<std::size_t>(wrapped(y, size.y, texture.wrapV)) * size.x +
                                          wrapped(x, size.x, texture.wrapU));
        return glm::vec4(colour[rgba[0]], colour[rgba[1]], colour[rgba[2]], static_cast<float>(rgba[3]) / 255);
    };
    const glm::vec2 at = glm::clamp(uv * glm::vec2(size) - (nearest ? 0.0f : 0.5f), -1e9f, 1e9f);
    const glm::ivec2 low = glm::floor(at);
    if (nearest) {
        return texel(low.x, low.y);
    }
    const glm::vec2 fraction = at - glm::vec2(low);
    return glm::mix(glm::mix(texel(low.x, low.y), texel(low.x + 1, low.y), fraction.x),
                    glm::mix(texel(low.x, low.y + 1), texel(low.x + 1, low.y + 1), fraction.x), fraction.y);
}

} // namespace

glm::vec4 sampleTexture(const Texture& texture, const MipChain& levels, const Footprint& footprint) {
    const glm::vec2 uv = isFinite(footprint.uv) ? footprint.uv : glm::vec2(0);
    const glm::vec2 size(levels[0].width(), levels[0].height());
    const glm::vec2 across = footprint.perX * size;
    const glm::vec2 down = footprint.perY * size;
    const float texelsSquared = std::max(glm::dot(across, across), glm::dot(down, down));
    if (!(texelsSquared > 1)) {
        return sampleLevel(texture, levels[0], uv, texture.nearest);
    }
    const float level = std::min(0.5f * std::log2(texelsSquared), static_cast<float>(levels.size() - 1));
    const auto finer = static_cast<std::size_t>(level);
    return glm::mix(sampleLevel(texture, levels[finer], uv, false),
                    sampleLevel(texture, levels[std::min(finer + 1, levels.size() - 1)], uv, false),
                    level - static_cast<float>(finer));
}

} // namespace rigkiln::reference
