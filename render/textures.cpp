#include "render/textures.h"

#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/srgb.h"

#include <QFloat16>

namespace rigkiln::gpu {
namespace {

QByteArray linearHalves(const QImage& srgb) {
    std::array<std::array<qfloat16, 256>, 2> halves{};
    for (const int colour : {0, 1}) {
        qFloatToFloat16(halves[colour].data(), byteValues(colour == 1).data(), 256);
    }
    const std::span bytes(srgb.constBits(), srgb.sizeInBytes());
    QByteArray converted(std::ssize(bytes) * qsizetype{sizeof(qfloat16)}, Qt::Uninitialized);
    auto* out = reinterpret_cast<qfloat16*>(converted.data());
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        out[i] = halves[i % 4 == 3 ? 0 : 1][bytes[i]];
    }
    return converted;
}

Image uploadLevels(Device& device, const MipChain& levels, bool srgb) {
    // Devices only approximate the sRGB curve, by a step or two of 255, and Qt's OpenGL backend ignores it.
    Image image = device.image(srgb ? QRhiTexture::RGBA16F : QRhiTexture::RGBA8,
                               {levels[0].width(), levels[0].height()}, QRhiTexture::MipMapped);
    std::vector<QRhiTextureUploadEntry> entries;
    for (const QImage& level : levels) {
        entries.emplace_back(0, static_cast<int>(entries.size()),
                             srgb ? QRhiTextureSubresourceUploadDescription(linearHalves(level))
                                  : QRhiTextureSubresourceUploadDescription(level));
    }
    QRhiTextureUploadDescription upload;
    upload.setEntries(entries.begin(), entries.end());
    device.updates().uploadTexture(image.get(), upload);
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

Binding MaterialTextures::binding(int slot, int index) const {
    const Sampled& texture = textures_[textures_[index + 1].image ? index + 1 : 0];
    return Binding::sampledTexture(slot, Binding::FragmentStage, texture.image.get(), texture.sampler);
}

VatTextures::VatTextures(Device& device, const std::optional<CrowdFrame>& crowd)
    : sampler_(device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None)) {
    QRhi& rhi = device.rhi();
    if (!crowd) {
        for (Image& image : images_) {
            image = device.create(rhi.newTextureArray(QRhiTexture::RGBA8, 1, {1, 1}), "a texture array");
        }
        return;
    }
    vat_ = crowd->vat;
    clip_ = crowd->clip;
    const VatShape& shape = vat_->shape;
    const FrameRange frames = shape.clips[clip_].frames;
    const auto [width, rows] = shape.layout;
    const int largest = rhi.resourceLimit(QRhi::TextureSizeMax);
    if (std::max(width, rows) > largest) {
        reject("the bake's frames are {} x {} texels, and textures here end at {}", width, rows, largest);
    }
    const int layers = divideUp(frames.count, largest / rows);
    framesPerLayer_ = divideUp(frames.count, layers);
    const auto format = shape.format == VatFormat::Exr16 ? QRhiTexture::RGBA16F : QRhiTexture::RGBA32F;
    for (const int stream : {0, 1}) {
        images_[stream] =
            device.create(rhi.newTextureArray(format, layers, {width, framesPerLayer_ * rows}), "the bake's textures");
        for (int first = 0; first < frames.count; first += framesPerLayer_) {
            const int count = std::min(framesPerLayer_, frames.count - first);
            const char* texels = (stream == 0 ? vat_->positions : vat_->normals).constData();
            QRhiTextureSubresourceUploadDescription layer(
                QByteArray::fromRawData(texels + (frames.first + first) * shape.frameBytes(),
                                        count * static_cast<qsizetype>(shape.frameBytes())));
            layer.setSourceSize({width, count * rows});
            device.updates().uploadTexture(images_[stream].get(),
                                           QRhiTextureUploadEntry(first / framesPerLayer_, 0, layer));
        }
    }
}

std::array<Binding, 2> VatTextures::bindings(Binding::StageFlags stages) const {
    return {Binding::sampledTexture(7, stages, images_[0].get(), sampler_),
            Binding::sampledTexture(8, stages, images_[1].get(), sampler_)};
}

} // namespace rigkiln::gpu
