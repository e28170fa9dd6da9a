#include "core/assets/formats/phong_material.h"

#include "core/assets/rig/mip_chain.h"
#include "core/base/maths.h"

#include <map>

namespace rigkiln {
namespace {

/// An opacity map as one grey channel: its alpha if that is used anywhere, and otherwise its brightness.
QImage opacitiesOf(const QImage& map) {
    if (map.hasAlphaChannel()) {
        QImage alpha = map.convertToFormat(QImage::Format_Alpha8);
        for (int y = 0; y < alpha.height(); ++y) {
            if (std::ranges::min(std::span(alpha.constScanLine(y), alpha.width())) < 255) {
                alpha.reinterpretAsFormat(QImage::Format_Grayscale8);
                return alpha;
            }
        }
    }
    return map;
}

/// Returns the texture that has the colours of `colourMap`, or white for -1, and `opacityMap` as its alpha. If either
/// cannot be decoded, it notes that and returns `colourMap`.
int textureWithOpacity(Rig& rig, int colourMap, int opacityMap) {
    Texture merged = rig.textures[colourMap >= 0 ? colourMap : opacityMap];
    merged.name = formatted("{} cut out by {}", colourMap >= 0 ? merged.name : "white", rig.textures[opacityMap].name);
    const auto isSame = [&](const Texture& other) {
        return other.name == merged.name && other.wrapU == merged.wrapU && other.wrapV == merged.wrapV;
    };
    if (const auto known = std::ranges::find_if(rig.textures, isSame); known != rig.textures.end()) {
        return static_cast<int>(known - rig.textures.begin());
    }
    QImage white(1, 1, QImage::Format_RGB32);
    white.fill(Qt::white);
    const Result<QImage> colours = colourMap >= 0 ? decodeImage(merged) : white;
    const Result<QImage> opacities = decodeImage(rig.textures[opacityMap]).transform(opacitiesOf);
    if (!colours || !opacities) {
        rig.note("broken-texture", (colours ? opacities : colours).error().message);
        return colourMap;
    }
    const auto enlarged = [size = colours->size().expandedTo(opacities->size())](const QImage& image) {
        return image.convertToFormat(QImage::Format_RGB32)
            .scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    QImage image = enlarged(*colours).convertToFormat(QImage::Format_ARGB32);
    const QImage greys = enlarged(*opacities);
    for (int y = 0; y < image.height(); ++y) {
        const std::span row(reinterpret_cast<QRgb*>(image.scanLine(y)), image.width());
        const std::span greyRow(reinterpret_cast<const QRgb*>(greys.constScanLine(y)), row.size());
        std::ranges::transform(row, greyRow, row.begin(), [](QRgb colour, QRgb grey) {
            return qRgba(qRed(colour), qGreen(colour), qBlue(colour), qGray(grey));
        });
    }
    merged.encoded = encodePng(image);
    rig.textures.push_back(std::move(merged));
    return static_cast<int>(rig.textures.size()) - 1;
}

} // namespace

int addMaterial(Rig& rig, const PhongMaterial& source) {
    // These formats have no notion of a back face, and their tools draw both.
    Material material{.name = source.name,
                      .doubleSided = true,
                      .baseColourTexture = source.colourMap.texture,
                      .normalTexture = source.normalMap.texture,
                      .emissiveTexture = source.emissionMap.texture};
    if (material.baseColourTexture >= 0) {
        material.baseColour = glm::vec4(1);
    } else if (isFinite(source.colour) && (source.colour != glm::vec3(0) || !source.colourMap.isNamed)) {
        material.baseColour = {glm::clamp(source.colour, 0.0f, 1.0f), 1}; // Black under a missing map means nothing.
    }

    const glm::vec3 emission =
        source.emissionMap.isNamed ? glm::vec3(material.emissiveTexture >= 0 ? 1 : 0) : source.emission;
    if (const glm::vec3 light = source.emissionFactor * emission; isFinite(light)) {
        material.emissive = glm::max(light, 0.0f);
    }

    if (const int map = source.opacityMap.texture; map >= 0 && map != material.baseColourTexture) {
        material.baseColourTexture = textureWithOpacity(rig, material.baseColourTexture, map);
    }
    // Exporters disagree on which end of the scale is opaque, so a wholly clear material is taken for a solid one.
    constexpr float slack = 0.01f;
    if (source.opacityMap.isNamed) {
        material.alphaCutoff = material.baseColourTexture >= 0 ? 0.5f : 0;
    } else if (source.opacity > slack && source.opacity < 1 - slack) {
        material.baseColour.a = source.opacity;
        material.alphaCutoff = source.opacity / 2;
        material.isBlended = true;
    }
    rig.materials.push_back(std::move(material));
    return static_cast<int>(rig.materials.size()) - 1;
}

void dropUnusedTextures(Rig& rig) {
    std::vector<Texture> all = std::exchange(rig.textures, {});
    std::map<int, int> places{{-1, -1}};
    for (Material& material : rig.materials) {
        for (const auto slot : std::views::keys(textureSlots)) {
            const auto [place, isNew] = places.try_emplace(material.*slot, rig.textures.size());
            if (isNew) {
                rig.textures.push_back(std::move(all[material.*slot]));
            }
            material.*slot = place->second;
        }
    }
}

} // namespace rigkiln
