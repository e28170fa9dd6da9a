#include "render/crowd/clip_atlas.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <QFloat16>

namespace rigkiln::gpu {

namespace {

constexpr std::int64_t side = 1024; ///< The width and height of a layer, in texels.

/// Fills the layers of a texture in order, with only one of them in memory at a time.
class LayerWriter {
public:
    LayerWriter(Device& device, QRhiTexture& texture, PixelFormat format)
        : device_(device), texture_(texture), format_(format),
          layerBytes_(side * texture.pixelSize().height() * 4 * channelBytes(format)) {}

    /// The number of texels so far.
    [[nodiscard]] std::int64_t size() const {
        return (layer_ * layerBytes_ + pending_.size()) / (4 * channelBytes(format_));
    }

    /// Appends texels. Half floats are widened where another character has full ones.
    void append(QByteArrayView texels, PixelFormat from) {
        if (from == format_) {
            pending_.append(texels);
        } else {
            pending_.resize(pending_.size() + 2 * texels.size());
            qFloatFromFloat16(reinterpret_cast<float*>(pending_.end() - 2 * texels.size()),
                              reinterpret_cast<const qfloat16*>(texels.data()), texels.size() / 2);
        }
        while (pending_.size() >= layerBytes_) {
            send();
        }
    }

    void finish() {
        if (!pending_.isEmpty()) {
            pending_.resize(layerBytes_, 0);
            send();
        }
    }

private:
    void send() {
        device_.uploadLayer(texture_, layer_++, pending_.first(layerBytes_));
        device_.run([](QRhiCommandBuffer&) {}); // This frees the staging copy.
        pending_.remove(0, layerBytes_);
    }

    Device& device_;
    QRhiTexture& texture_;
    PixelFormat format_;
    std::int64_t layerBytes_;
    int layer_ = 0;
    QByteArray pending_;
};

template <class T>
QByteArrayView bytesOf(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

void appendCharacter(LayerWriter& all, const CrowdCharacter& character, int stream) {
    const Vat& vat = *character.vat;
    const auto weightsAt = static_cast<std::uint32_t>(all.size());
    for (const BoneWeights& own : vat.weights) {
        all.append(bytesOf(stream == 0 ? own.bones : own.weights), PixelFormat::Exr32);
    }
    const auto frameBytes = static_cast<qsizetype>(vat.descriptor.frameBytes());
    for (const int clip : character.clips) {
        const FrameRange frames = vat.descriptor.clips[clip].frames;
        for (int frame = frames.first; frame < frames.end(); ++frame) {
            if (!vat.weights.empty()) {
                // Each half of the index is exact as a float.
                all.append(bytesOf(glm::vec4(weightsAt & 0xffff, weightsAt >> 16, 0, 0)), PixelFormat::Exr32);
            }
            all.append(QByteArrayView(stream == 0 ? vat.positions : vat.normals).sliced(frame * frameBytes, frameBytes),
                       vat.descriptor.heldFormat());
        }
    }
}

} // namespace

std::uint32_t atlasStride(const Vat& vat) {
    return static_cast<std::uint32_t>(vat.descriptor.layout.texelsPerFrame()) + (vat.weights.empty() ? 0 : 1);
}

ClipAtlas::ClipAtlas(Device& device, const CrowdAssets& crowdAssets) {
    PixelFormat format = PixelFormat::Exr16;
    std::int64_t count = 0;
    for (const auto& character : crowdAssets.characters) {
        const VatDescriptor& descriptor = character->vat->descriptor;
        format = std::max(format, descriptor.heldFormat());
        count += std::ssize(character->vat->weights);
        firsts_.emplace_back();
        for (const int clip : character->clips) {
            firsts_.back().push_back(static_cast<std::uint32_t>(count));
            count += std::int64_t{atlasStride(*character->vat)} * descriptor.clips[clip].frames.count;
        }
    }
    const std::int64_t texelBytes = 4 * channelBytes(format);
    const std::int64_t layers = divideUp(count, side * side);
    const std::int64_t rows = divideUp(std::min(count, side * side), side);
    if (layers > std::min(device.rhi().resourceLimit(QRhi::TextureArraySizeMax), 4096)) {
        reject("the crowd's clips take {}, which is more than its textures can hold", byteSize(2 * count * texelBytes));
    }
    if (device.isSoftware()) { // Its textures are in the process's own memory.
        orReject(checkMemory(2 * count * texelBytes, "a copy of the crowd's clips for this driver",
                             "play fewer clips or frames"));
    }
    for (const int stream : {0, 1}) {
        images_[stream] = device.images(format == PixelFormat::Exr16 ? QRhiTexture::RGBA16F : QRhiTexture::RGBA32F,
                                        {side, rows}, static_cast<int>(layers));
        LayerWriter writer(device, *images_[stream], format);
        for (const auto& character : crowdAssets.characters) {
            appendCharacter(writer, *character, stream);
        }
        writer.finish();
    }
}

} // namespace rigkiln::gpu
