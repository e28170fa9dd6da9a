#include "render/crowd/clip_atlas.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/reject.h"
#include "core/base/text.h"
#include "core/base/views.h"
#include "core/playback/vat/compact_format.h"

#include <QFloat16>

namespace rigkiln::gpu {

namespace {

constexpr std::int64_t side = 1024; ///< The width and height of a layer, in texels.
constexpr int encodingShift = 29;
constexpr int paletteSlots = 64; ///< Mirrors shaders/vat_compact.glsl.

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

    void append(std::span<const std::uint32_t> words) {
        for (const auto layer : chunks(words, side * side)) {
            append(std::as_bytes(std::span(layer)), format_);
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

bool isPacked(const CrowdCharacter& character) {
    return character.vat->descriptor.traits().isPacked;
}

/// Returns the bone in each slot of the palette, as the low 17 bits of an influence on it, or ~0 where there is none.
std::vector<std::uint32_t> paletteOf(const Vat& vat, std::span<const std::uint32_t> records) {
    std::vector<std::uint32_t> slots(paletteSlots, ~0U);
    for (const std::uint32_t record : records.first(ClipAtlas::fitsPalette(vat.descriptor) ? records.size() : 0)) {
        for (const std::uint32_t influence : std::span(vat.words).subspan(record + 1, vat.words[record] & 255)) {
            slots[(influence & 0xffff) / 3] = influence & 0x1ffff;
        }
    }
    return slots;
}

/// Makes a texture for `count` texels. `bytes` is the size of all textures that are made for them.
Image makeLayers(Device& device, QRhiTexture::Format format, std::int64_t count, std::int64_t bytes, int maxLayers) {
    const std::int64_t layers = divideUp(std::max<std::int64_t>(count, 1), side * side);
    if (layers > std::min(device.rhi().resourceLimit(QRhi::TextureArraySizeMax), maxLayers)) {
        reject("the crowd's clips take {}, which is more than its textures can hold", byteSize(bytes));
    }
    if (device.isSoftware()) { // Its textures are in the process's own memory.
        orReject(checkMemory(bytes, "a copy of the crowd's clips for this driver", "play fewer clips or frames"));
    }
    const std::int64_t rows = divideUp(std::clamp<std::int64_t>(count, 1, side * side), side);
    return device.images(format, {side, rows}, static_cast<int>(layers));
}

} // namespace

ClipAtlas::ClipAtlas(Device& device, const CrowdAssets& crowdAssets)
    : crowdAssets_(crowdAssets), firsts_(crowdAssets.characters.size()), strides_(firsts_.size()) {
    uploadFrames(device);
    uploadWords(device);
}

bool ClipAtlas::fitsPalette(const VatDescriptor& descriptor) {
    const PackedContents& contents = descriptor.contents;
    return descriptor.traits().isPacked && contents.morphCount == 0 && contents.correctedVertices == 0 &&
           !contents.hasLooks() && contents.trackCount <= 3 * paletteSlots;
}

std::uint32_t ClipAtlas::frameTexel(std::size_t character, int clip, int frame) const {
    const CrowdCharacter& own = *crowdAssets_.characters[character];
    return isPacked(own) ? strides_[character] + own.vat->frameAddresses[frame]
                         : firsts_[character][clip] + (frame - own.clip(clip).frames.first) * strides_[character];
}

std::uint32_t ClipAtlas::strideWord(std::size_t character) const {
    return strides_[character] | crowdAssets_.characters[character]->vat->descriptor.traits().shader << encodingShift;
}

void ClipAtlas::uploadFrames(Device& device) {
    PixelFormat format = PixelFormat::Exr16;
    std::int64_t count = 0;
    std::vector<const CrowdCharacter*> stored;
    for (const auto& [index, character, firsts, stride] :
         std::views::zip(std::views::iota(0), crowdAssets_.characters, firsts_, strides_)) {
        if (isPacked(*character)) {
            continue;
        }
        if (const int first = crowdAssets_.firstWithFramesOf(index); first < index) {
            firsts = firsts_[first];
            stride = strides_[first];
            continue;
        }
        stored.push_back(character.get());
        const Vat& vat = *character->vat;
        format = std::max(format, vat.descriptor.heldFormat());
        stride = static_cast<std::uint32_t>(vat.descriptor.layout.texelsPerFrame()) + (vat.weights.empty() ? 0 : 1);
        count += std::ssize(vat.weights);
        for (const int clip : character->clips) {
            firsts.push_back(static_cast<std::uint32_t>(count));
            count += std::int64_t{stride} * vat.descriptor.clips[clip].frames.count;
        }
    }
    for (const int stream : {0, 1}) {
        images_[stream] = makeLayers(device, format == PixelFormat::Exr16 ? QRhiTexture::RGBA16F : QRhiTexture::RGBA32F,
                                     count, (2 - stream) * count * 4 * channelBytes(format), 4096);
        LayerWriter writer(device, *images_[stream], format);
        for (const CrowdCharacter* character : stored) {
            appendCharacter(writer, *character, stream);
        }
        writer.finish();
    }
}

void ClipAtlas::uploadWords(Device& device) {
    std::int64_t count = 0;
    std::vector<std::vector<std::uint32_t>> lookups(firsts_.size());
    for (const int mesh : std::views::iota(0, static_cast<int>(crowdAssets_.rig->meshes.size()))) {
        const int index = crowdAssets_.characterOf(mesh);
        if (const CrowdCharacter& character = *crowdAssets_.characters[index]; isPacked(character)) {
            for (const glm::vec2& uv : crowdAssets_.rig->meshes[mesh].lookups) {
                lookups[index].push_back(character.vat->descriptor.lookups.indexAt(uv));
            }
        }
    }
    for (const auto& [character, own, firsts, start] :
         std::views::zip(crowdAssets_.characters, lookups, firsts_, strides_)) {
        if (!isPacked(*character)) {
            continue;
        }
        const Vat& vat = *character->vat;
        std::ranges::reverse(own);
        own.append_range(paletteOf(vat, own));
        start = static_cast<std::uint32_t>(count + std::ssize(own));
        count += std::ssize(own) + std::ssize(vat.words);
        for (const int clip : character->clips) {
            const std::uint32_t frame = vat.frameAddresses[vat.descriptor.clips[clip].frames.first];
            firsts.push_back(start + frame - vat.words[frame + compact::BackToClip]);
        }
    }
    // Each bake's start must fit below the encoding's bits.
    words_ = makeLayers(device, QRhiTexture::R32UI, count, 4 * count, (1 << encodingShift) / (side * side));
    LayerWriter writer(device, *words_, PixelFormat::Png8);
    for (const auto& [character, own] : std::views::zip(crowdAssets_.characters, lookups)) {
        writer.append(own);
        writer.append(character->vat->words);
    }
    writer.finish();
}

} // namespace rigkiln::gpu
