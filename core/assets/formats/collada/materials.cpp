#include "core/assets/formats/collada/materials.h"

#include "core/assets/formats/locate.h"
#include "core/assets/formats/phong_material.h"

#include <algorithm>

namespace rigkiln::collada {

namespace {

std::string trimmedText(const Element& element) {
    return QByteArrayView(element.text).trimmed().toByteArray().toStdString();
}

/// A slot's colour and alpha, or `otherwise` if it has none.
glm::vec4 colourOf(const Element& slot, glm::vec4 otherwise) {
    const std::vector<double> c = slot["color"].numbers();
    return c.size() >= 3 ? glm::vec4(c[0], c[1], c[2], c.size() > 3 ? c[3] : 1) : otherwise;
}

/// Collada's `opaque` says whether the alpha or the colour counts, and which of 0 and 1 is opaque.
float opacityOf(const Element& shading) {
    const Element& transparent = shading["transparent"];
    if (!transparent["color"].present()) {
        return 1;
    }
    const std::string mode = transparent.attribute("opaque", "A_ONE");
    const glm::vec4 colour = colourOf(transparent, glm::vec4(1));
    const std::vector<double> factor = shading["transparency"]["float"].numbers();
    const float value = (mode.starts_with("RGB") ? (colour.r + colour.g + colour.b) / 3 : colour.a) *
                        (factor.empty() ? 1 : static_cast<float>(factor[0]));
    return mode.ends_with("ZERO") ? 1 - value : value;
}

class MaterialReader {
public:
    MaterialReader(const Document& document, Path folder, Rig& rig)
        : document_(document), folder_(std::move(folder)), rig_(rig) {}

    PhongMaterial read(const Element& source) {
        const Element& profile = document_.find(source["instance_effect"].attribute("url"))["profile_COMMON"];
        const Element& technique = profile["technique"];
        PhongMaterial material{.name = source.attribute("name", source.attribute("id"))};
        for (const char* model : {"phong", "blinn", "lambert", "constant"}) {
            if (const Element& shading = technique[model]; shading.present()) {
                readShading(profile, shading, material);
            }
        }
        for (const Element* extra : technique["extra"].children) {
            if (material.normalMap.texture < 0) {
                material.normalMap = mapOf(profile, (*extra)["bump"], false);
            }
        }
        return material;
    }

    /// The file of an <image>, with the URL's escapes undone.
    [[nodiscard]] static std::string fileOf(const Element& image) {
        const Element& from = image["init_from"];
        const std::string url = trimmedText(from["ref"].present() ? from["ref"] : from);
        return QByteArray::fromPercentEncoding(
                   QByteArray::fromStdString(url.substr(url.starts_with("file://") ? 7 : 0)))
            .toStdString();
    }

private:
    void readShading(const Element& profile, const Element& shading, PhongMaterial& material) {
        // A constant material has only an emission, which stands for its colour.
        const bool isLit = shading["diffuse"].present();
        const Element& colour = shading[isLit ? "diffuse" : "emission"];
        material.colour = colourOf(colour, glm::vec4(material.colour, 1));
        material.colourMap = mapOf(profile, colour, true);
        if (isLit) {
            material.emission = colourOf(shading["emission"], glm::vec4(0));
            material.emissionMap = mapOf(profile, shading["emission"], true);
        }
        material.opacity = opacityOf(shading);
        // Exporters disagree on what a map means in the other modes, so there the colour map's own alpha cuts.
        if (const Element& transparent = shading["transparent"]; transparent.attribute("opaque", "A_ONE") == "A_ONE") {
            material.opacityMap = mapOf(profile, transparent, true);
        } else {
            material.opacityMap.isNamed = transparent["texture"].present();
        }
    }

    /// A <texture> names a sampler, which names a surface, which names an <image>. Exporters skip either step.
    [[nodiscard]] const Element& imageOf(const Element& profile, std::string name) const {
        for (int step = 0; step < 2; ++step) {
            for (const Element* parameter : profile.all("newparam")) {
                if (parameter->attribute("sid") == name) {
                    const Element& sampler = (*parameter)["sampler2D"];
                    name = sampler["instance_image"].attribute(
                        "url",
                        trimmedText(sampler.present() ? sampler["source"] : (*parameter)["surface"]["init_from"]));
                    break;
                }
            }
        }
        return document_.find(name);
    }

    PhongMaterial::Map mapOf(const Element& profile, const Element& slot, bool srgb) {
        if (!slot["texture"].present()) {
            return {};
        }
        const std::string sampler = slot["texture"].attribute("texture");
        const Element& image = imageOf(profile, sampler);
        const std::string name = image.present() ? fileOf(image) : sampler;
        const auto [entry, isNew] = known_.try_emplace({name, srgb}, -1);
        if (isNew) {
            const std::optional<Path> file = locateFile(folder_, name);
            entry->second = addTextureOrNote(rig_, {.name = name, .srgb = srgb},
                                             file ? readFile(*file) : fail("the file is missing"));
        }
        return {true, entry->second};
    }

    const Document& document_;
    Path folder_;
    Rig& rig_;
    std::map<std::pair<std::string, bool>, int> known_;
};

} // namespace

std::map<const Element*, int> readMaterials(const Document& document, const Path& folder, Rig& rig) {
    for (const Element* image : document.inLibraries("library_images", "image")) {
        linkFile(rig, folder, MaterialReader::fileOf(*image));
    }
    MaterialReader reader(document, folder, rig);
    std::map<const Element*, int> indices;
    for (const Element* source : document.inLibraries("library_materials", "material")) {
        indices[source] = addMaterial(rig, reader.read(*source));
    }
    dropUnusedTextures(rig);
    return indices;
}

} // namespace rigkiln::collada
