#include "core/playback/vat/vat.h"

#include <QFloat16>

#include <cstring>

namespace rigkiln {

namespace {

template <class Channel>
glm::vec4 texelOf(const QByteArray& stream, std::size_t index) {
    std::array<Channel, 4> rgba{};
    std::memcpy(rgba.data(), stream.constData() + index * sizeof(rgba), sizeof(rgba));
    return {static_cast<float>(rgba[0]), static_cast<float>(rgba[1]), static_cast<float>(rgba[2]),
            static_cast<float>(rgba[3])};
}

} // namespace

glm::vec4 Vat::texel(const QByteArray& stream, int frame, std::size_t index) const {
    index += frame * descriptor.layout.texelsPerFrame();
    return descriptor.heldFormat() == PixelFormat::Exr16 ? texelOf<qfloat16>(stream, index)
                                                         : texelOf<float>(stream, index);
}

void Vat::appendPositions(const Mesh& rest, int frame, std::vector<glm::vec3>& out) const {
    for (int i = 0; i < rest.vertexCount(); ++i) {
        out.push_back(descriptor.encoding->positionIn(*this, rest, i, frame));
    }
}

} // namespace rigkiln
