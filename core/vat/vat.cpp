#include "core/vat/vat.h"

#include <QFloat16>

#include <cstring>

namespace rigkiln {
namespace {

template <class Channel>
glm::vec3 texelOf(const QByteArray& stream, std::size_t index) {
    std::array<Channel, 4> rgba{};
    std::memcpy(rgba.data(), stream.constData() + index * sizeof(rgba), sizeof(rgba));
    return {static_cast<float>(rgba[0]), static_cast<float>(rgba[1]), static_cast<float>(rgba[2])};
}

} // namespace

glm::vec3 Vat::delta(const QByteArray& stream, int frame, glm::ivec2 texel) const {
    const std::size_t index =
        frame * shape.layout.texelsPerFrame() + static_cast<std::size_t>(texel.y) * shape.layout.width + texel.x;
    return shape.format == VatFormat::Exr16 ? texelOf<qfloat16>(stream, index) : texelOf<float>(stream, index);
}

void Vat::appendPositions(const Mesh& rest, int frame, std::vector<glm::vec3>& out) const {
    for (int i = 0; i < rest.vertexCount(); ++i) {
        out.push_back(rest.positions[i] + delta(positions, frame, shape.layout.texelAt(rest.secondUvs[i])));
    }
}

FrameBlend blendAt(float phase, int frameCount) {
    const float at = glm::clamp(phase, 0.0f, 1.0f) * static_cast<float>(frameCount - 1);
    const auto first = static_cast<int>(at);
    return {first, std::min(first + 1, frameCount - 1), at - static_cast<float>(first)};
}

} // namespace rigkiln
