#include "core/playback/reference/compositing.h"

#include "core/base/parallel.h"
#include "core/base/srgb.h"
#include "core/playback/reference/occlusion.h"

namespace rigkiln::reference {
namespace {

class Compositor {
public:
    Compositor(const Frame& frame, const Surroundings& surroundings, const Layers& layers)
        : frame_(frame), surroundings_(surroundings), layers_(layers), occlusion_(frame, surroundings, layers.depths) {}

    /// One of the picture's pixels, premultiplied.
    [[nodiscard]] glm::vec4 pixelAt(glm::ivec2 pixel) const {
        const int side = frame_.enlargement;
        const auto sampleOf = [&](int i) { return side * pixel + glm::ivec2(i % 2, i / 2); };
        float nearest = 1;
        for (int i = 0; i < side * side; ++i) {
            nearest = std::min(nearest, layers_.depths[indexOf(sampleOf(i))]);
        }
        const glm::vec2 centre = (glm::vec2(pixel) + 0.5f) * static_cast<float>(side);
        const bool isBare = nearest >= 1;
        const float openness = occlusion_.opennessAt(
            pixel, isBare ? surroundings_.floorDepth(surroundings_.rayAt(centre)) : surroundings_.viewDepth(nearest));
        // Beside a mesh the floor is shaded where it shows, since the pixel's centre may be in that mesh's shadow.
        const glm::vec4 bare = isBare ? surroundings_.behind(centre, openness) : glm::vec4(0);
        glm::vec4 sum(0);
        for (int i = 0; i < side * side; ++i) {
            const glm::vec4 colour = isBare ? bare : sampleAt(sampleOf(i), openness);
            const glm::vec4 over =
                layers_.translucent.empty() ? glm::vec4(0) : layers_.translucent[indexOf(sampleOf(i))];
            sum += over + colour * (1 - over.a);
        }
        return sum / static_cast<float>(side * side);
    }

private:
    [[nodiscard]] std::size_t indexOf(glm::ivec2 sample) const {
        return static_cast<std::size_t>(sample.y) * frame_.size.x + sample.x;
    }

    [[nodiscard]] glm::vec4 sampleAt(glm::ivec2 sample, float openness) const {
        const glm::vec2 place = glm::vec2(sample) + 0.5f;
        const float depth = layers_.depths[indexOf(sample)];
        if (depth >= 1) {
            return surroundings_.behind(place, openness);
        }
        const glm::vec4 solid = glm::vec4(layers_.solid[indexOf(sample)]) / 255.0f;
        const float kept = openness < 1 ? std::pow(glm::mix(solid.a, 1.0f, openness), 1 / 2.2f) : 1;
        return surroundings_.fogged(kept * glm::vec3(solid), surroundings_.rayAt(place),
                                    surroundings_.viewDepth(depth));
    }

    const Frame& frame_;
    const Surroundings& surroundings_;
    const Layers& layers_;
    Occlusion occlusion_;
};

} // namespace

QImage composite(const Frame& frame, const Surroundings& surroundings, const Layers& layers) {
    const glm::ivec2 size = frame.size / frame.enlargement;
    QImage picture(size.x, size.y, frame.isTransparent() ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888);
    auto* const pixels = reinterpret_cast<glm::u8vec4*>(picture.bits());
    const Compositor compositor(frame, surroundings, layers);
    parallelEach(size.y, [&](std::size_t y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec4 colour = compositor.pixelAt({x, y});
            const glm::vec3 straight = glm::vec3(colour) / std::max(colour.a, 1.0f / 255);
            pixels[y * size.x + x] = {toByte(straight.r), toByte(straight.g), toByte(straight.b), toByte(colour.a)};
        }
    });
    return picture;
}

} // namespace rigkiln::reference
