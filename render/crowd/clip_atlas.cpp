#include "render/crowd/clip_atlas.h"

#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <QFloat16>

namespace rigkiln::gpu {

namespace {

constexpr std::int64_t side = 1024; ///< Of a layer.

/// Half floats are widened where another character has full ones.
void append(QByteArray& all, QByteArrayView texels, VatFormat from, VatFormat to) {
    if (from == to) {
        all.append(texels);
        return;
    }
    all.resize(all.size() + 2 * texels.size());
    qFloatFromFloat16(reinterpret_cast<float*>(all.end() - 2 * texels.size()),
                      reinterpret_cast<const qfloat16*>(texels.data()), texels.size() / 2);
}

template <class T>
QByteArrayView bytesOf(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

void appendCharacter(QByteArray& all, const Performer& performer, int stream, VatFormat format) {
    const Vat& vat = *performer.vat;
    const auto weightsAt = static_cast<std::uint32_t>(all.size() / sizeof(glm::vec4));
    for (const BoneWeights& own : vat.weights) {
        all.append(bytesOf(stream == 0 ? own.bones : own.weights));
    }
    const auto frameBytes = static_cast<qsizetype>(vat.shape.frameBytes());
    for (const int clip : performer.clips) {
        const FrameRange frames = vat.shape.clips[clip].frames;
        for (int frame = frames.first; frame < frames.end(); ++frame) {
            if (vat.shape.hasBones()) {
                all.append(
                    bytesOf(glm::vec4(weightsAt & 0xffff, weightsAt >> 16, 0, 0))); // Each half is exact as a float.
            }
            append(all,
                   QByteArrayView(stream == 0 ? vat.positions : vat.normals).sliced(frame * frameBytes, frameBytes),
                   vat.shape.heldFormat(), format);
        }
    }
}

} // namespace

std::uint32_t atlasStride(const VatShape& shape) {
    return static_cast<std::uint32_t>(shape.layout.texelsPerFrame()) + (shape.hasBones() ? 1 : 0);
}

std::vector<std::uint32_t> texelsOf(const Cast& cast, int mesh) {
    const VatLayout& layout = cast.performers[cast.characterOf(mesh)]->vat->shape.lookups;
    const Mesh& own = cast.rig->meshes[mesh];
    std::vector<std::uint32_t> texels(own.positions.size(), noTexel);
    std::ranges::transform(own.secondUvs, texels.begin(), [&](glm::vec2 uv) { return layout.indexAt(uv); });
    return texels;
}

ClipAtlas::ClipAtlas(Device& device, const Cast& cast) {
    VatFormat format = VatFormat::Exr16;
    std::int64_t count = 0;
    for (const auto& performer : cast.performers) {
        const VatShape& shape = performer->vat->shape;
        format = std::max(format, shape.heldFormat());
        count += std::ssize(performer->vat->weights);
        firsts_.emplace_back();
        for (const int clip : performer->clips) {
            firsts_.back().push_back(static_cast<std::uint32_t>(count));
            count += std::int64_t{atlasStride(shape)} * shape.clips[clip].frames.count;
        }
    }
    const std::int64_t texelBytes = 4 * channelBytes(format);
    const std::int64_t layers = divideUp(count, side * side);
    const std::int64_t rows = divideUp(std::min(count, side * side), side);
    if (layers > std::min(device.rhi().resourceLimit(QRhi::TextureArraySizeMax), 4096)) {
        reject("the crowd's clips take {}, which is more than its textures can hold", byteSize(2 * count * texelBytes));
    }
    for (const int stream : {0, 1}) {
        images_[stream] = device.images(format == VatFormat::Exr16 ? QRhiTexture::RGBA16F : QRhiTexture::RGBA32F,
                                        {side, rows}, static_cast<int>(layers));
        QByteArray all;
        all.reserve(layers * rows * side * texelBytes);
        for (const auto& performer : cast.performers) {
            appendCharacter(all, *performer, stream, format);
        }
        all.resize(layers * rows * side * texelBytes, 0);
        for (int layer = 0; layer < layers; ++layer) {
            const qsizetype bytes = rows * side * texelBytes;
            device.uploadLayer(*images_[stream], layer,
                               QByteArray::fromRawData(all.constData() + layer * bytes, bytes));
        }
        device.run([](QRhiCommandBuffer&) {}); // While the bytes are still here.
    }
}

} // namespace rigkiln::gpu
