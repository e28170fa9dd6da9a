#include "render/model/textures.h"

#include "core/base/memory.h"
#include "core/base/reject.h"
#include "core/base/srgb.h"

#include <QFloat16>

namespace rigkiln::gpu {
namespace {

QByteArray linearHalves(std::span<const uchar> bytes) {
    std::array<std::array<qfloat16, 256>, 2> halves{};
    for (const int colour : {0, 1}) {
        qFloatToFloat16(halves[colour].data(), byteValues(colour == 1).data(), 256);
    }
    QByteArray converted(std::ssize(bytes) * qsizetype{sizeof(qfloat16)}, Qt::Uninitialized);
    auto* out = reinterpret_cast<qfloat16*>(converted.data());
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        out[i] = halves[i % 4 == 3 ? 0 : 1][bytes[i]];
    }
    return converted;
}

Image uploadLevels(Device& device, const MipChain& levels, bool srgb) {
    if (device.isSoftware()) { // Its textures are in the process's own memory. The smaller levels add a third.
        orReject(checkMemory(levels[0].sizeInBytes() * (srgb ? 2 : 1) * 4 / 3, "a copy of a texture for this driver",
                             "use smaller textures"));
    }
    // Devices only approximate the sRGB curve, by a step or two of 255, and Qt's OpenGL backend ignores it.
    Image image = device.image(srgb ? QRhiTexture::RGBA16F : QRhiTexture::RGBA8,
                               {levels[0].width(), levels[0].height()}, QRhiTexture::MipMapped);
    // A large level goes in strips, each sent before the next is made, so that it is never in memory twice more.
    constexpr int texelsPerStrip = 1 << 21;
    std::vector<QRhiTextureUploadEntry> entries;
    const auto send = [&] {
        QRhiTextureUploadDescription upload;
        upload.setEntries(entries.begin(), entries.end());
        device.updates().uploadTexture(image.get(), upload);
        entries.clear();
    };
    for (int index = 0; index < std::ssize(levels); ++index) {
        const QImage& level = levels[index];
        const int step = std::min(texelsPerStrip / level.width(), level.height());
        for (int top = 0; top < level.height(); top += step) {
            const int rows = std::min(step, level.height() - top);
            const std::span bytes(level.constScanLine(top), rows * level.bytesPerLine());
            QRhiTextureSubresourceUploadDescription strip(srgb ? linearHalves(bytes)
                                                               : QByteArrayView(bytes).toByteArray());
            strip.setDestinationTopLeft({0, top});
            strip.setSourceSize({level.width(), rows});
            entries.emplace_back(0, index, strip);
            if (step < level.height()) {
                send();
                device.run([](QRhiCommandBuffer&) {});
            }
        }
    }
    send();
    return image;
}

} // namespace

MaterialTextures::MaterialTextures(Device& device, const Frame& frame) {
    const auto add = [&](const Texture& texture, const MipChain& levels) {
        const auto magnify = texture.nearest ? QRhiSampler::Nearest : QRhiSampler::Linear;
        textures_.push_back(
            {levels.empty() ? nullptr : uploadLevels(device, levels, texture.srgb),
             device.sampler(magnify, QRhiSampler::Linear, QRhiSampler::Linear, texture.wrapU, texture.wrapV)});
    };
    QImage white(1, 1, QImage::Format_RGBA8888);
    white.fill(Qt::white);
    add({}, {white});
    for (std::size_t i = 0; i < frame.textures->size(); ++i) {
        add(frame.rig->textures[i], (*frame.textures)[i]);
    }
}

Binding MaterialTextures::binding(int slot, int index, Binding::StageFlags stages) const {
    const Sampled& texture = textures_[textures_[index + 1].image ? index + 1 : 0];
    return Binding::sampledTexture(slot, stages, texture.image.get(), texture.sampler);
}

} // namespace rigkiln::gpu
