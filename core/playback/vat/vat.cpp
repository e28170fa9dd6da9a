#include "core/playback/vat/vat.h"

#include "core/playback/vat/compact_clips.h"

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

void Vat::setWords(std::vector<std::uint32_t> pages) {
    words = std::move(pages);
    frameAddresses.clear();
    std::uint32_t pageStart = 0;
    std::size_t clip = 0;
    for (const VatPage& page : descriptor.pages) {
        for (; clip < descriptor.clips.size() && descriptor.clips[clip].frames.first < page.frames.end(); ++clip) {
            frameAddresses.append_range(compact::frameAddresses(words, pageStart + descriptor.clips[clip].address));
        }
        pageStart += page.height * descriptor.layout.width;
    }
}

Vat::WordRange Vat::valuesIn(int frame) const {
    const std::uint32_t start = frameAddresses[frame];
    return {start + compact::FirstValue, words[start - words[start + compact::BackToClip] + compact::FrameWords] -
                                             compact::FirstValue - descriptor.contents.dynamicMeshes};
}

Box Vat::restBounds() const {
    Box box;
    for (const Mesh& part : mesh->meshes) {
        box.add(boundsOf(part.positions));
    }
    return descriptor.contents.isOfCache() ? descriptor.clips[0].bounds : box;
}
void Vat::appendPositions(const Mesh& rest, int frame, std::vector<glm::vec3>& out) const {
    for (int i = 0; i < rest.vertexCount(); ++i) {
        out.push_back(descriptor.encoding->positionIn(*this, rest, i, frame));
    }
}

} // namespace rigkiln
