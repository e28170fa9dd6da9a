#include "render/model/sky_texture.h"

#include <QFloat16>

namespace rigkiln::gpu {

SkyTexture::SkyTexture(Device& device)
    : image_(device.image(QRhiTexture::RGBA16F, {1, 1}, QRhiTexture::MipMapped)),
      sampler_(device.sampler(QRhiSampler::Linear, QRhiSampler::Linear, QRhiSampler::Linear, Wrap::Repeat)) {}

void SkyTexture::update(Device& device, const std::shared_ptr<const Sky>& sky) {
    if (std::exchange(sky_, sky) == sky) {
        return;
    }
    device.resize(*image_, sky->levels[0].size);
    std::vector<QRhiTextureUploadEntry> entries;
    for (const Panorama& level : sky->levels) {
        const std::vector texels(
            std::from_range, level.texels | std::views::transform([](glm::vec3 light) { return glm::vec4(light, 1); }));
        QByteArray halves(std::ssize(texels) * 4 * qsizetype{sizeof(qfloat16)}, Qt::Uninitialized);
        qFloatToFloat16(reinterpret_cast<qfloat16*>(halves.data()), &texels[0].x, 4 * std::ssize(texels));
        entries.emplace_back(0, static_cast<int>(entries.size()), QRhiTextureSubresourceUploadDescription(halves));
    }
    QRhiTextureUploadDescription upload;
    upload.setEntries(entries.begin(), entries.end());
    device.updates().uploadTexture(image_.get(), upload);
}

} // namespace rigkiln::gpu
