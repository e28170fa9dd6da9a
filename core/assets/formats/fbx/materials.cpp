#include "core/assets/formats/fbx/materials.h"

#include "core/assets/formats/locate.h"
#include "core/assets/formats/phong_material.h"
#include "core/base/maths.h"

namespace rigkiln::fbx {

namespace {

std::string fileOf(const Object& object) {
    const Record& record = *object.record;
    for (const char* key : {"RelativeFilename", "FileName", "Filename"}) {
        if (!record[key].text().empty()) {
            return std::string(record[key].text());
        }
    }
    return object.name;
}

/// The texture on the first of a material's `properties` that has one, or null.
const Object* textureOn(const Object& material, std::initializer_list<std::string_view> properties) {
    for (const std::string_view property : properties) {
        const Object* layered = material.childOn(property, "LayeredTexture");
        if (const Object* texture =
                layered != nullptr ? layered->childOn("", "Texture") : material.childOn(property, "Texture")) {
            return texture;
        }
    }
    return nullptr;
}

UvMapping mappingOf(const Object& texture) {
    const Record& set = texture.property("UVSet");
    UvMapping mapping{set.values.empty() ? "" : std::string(set.text(set.values.size() - 1)),
                      glm::vec2(texture.vector("Scaling", glm::dvec3(1))), glm::vec2(texture.vector("Translation"))};
    if (!isFinite(mapping.scale) || !isFinite(mapping.offset) || mapping.scale == glm::vec2(0)) {
        return {mapping.set};
    }
    return mapping;
}

/// Maya keeps the transparency in the colour, and 3ds Max in the factor. Most exporters also write the outcome.
float opacityOf(const Object& material) {
    const glm::dvec3 clear = material.vector("TransparentColor", glm::dvec3(1)) * material.number("TransparencyFactor");
    return static_cast<float>(material.number("Opacity", 1 - (clear.r + clear.g + clear.b) / 3));
}

class TextureReader {
public:
    TextureReader(const Document& document, Path folder, Rig& rig) : folder_(std::move(folder)), rig_(rig) {
        for (const Object* texture : document.all("Texture")) {
            linkFile(rig, folder_, fileOf(*texture));
            linkFile(rig, folder_, (*texture->record)["FileName"].text());
        }
        // Where several videos name one file, only one has its content.
        for (const Object* video : document.all("Video")) {
            QByteArray bytes;
            for (const Value& part : (*video->record)["Content"].values) {
                bytes += document.isAscii() ? QByteArray::fromBase64(QByteArray(part.bytes)) : QByteArray(part.bytes);
            }
            if (!bytes.isEmpty()) {
                embedded_.emplace(fileOf(*video), bytes);
            }
        }
    }

    /// Reads one of a material's textures, which may be null. The first that has an image sets `mapping`.
    PhongMaterial::Map read(const Object* texture, bool srgb, std::optional<UvMapping>& mapping) {
        if (texture == nullptr) {
            return {};
        }
        const auto [entry, isNew] = known_.try_emplace({fileOf(*texture), srgb}, -1);
        if (isNew) {
            entry->second = add(*texture, srgb);
        }
        if (entry->second >= 0) {
            const UvMapping own = mappingOf(*texture);
            mapping = mapping.value_or(own);
            if (own != mapping) {
                rig_.note("texture-left-out",
                          formatted("texture \"{}\" has another UV set or tiling than its material's "
                                    "first texture, and is drawn with that one's",
                                    fileOf(*texture)));
            } else if (texture->vector("Rotation") != glm::dvec3(0)) {
                rig_.note("texture-left-out",
                          formatted("texture \"{}\" is rotated, and is drawn as if it were not", fileOf(*texture)));
            }
        }
        return {true, entry->second};
    }

private:
    int add(const Object& texture, bool srgb) {
        const std::string name = fileOf(texture);
        const Object* video = texture.childOn("", "Video");
        const auto embedded = embedded_.find(video != nullptr ? fileOf(*video) : name);
        const std::optional<Path> file = locateFile(folder_, name).or_else([&] {
            return locateFile(folder_, (*texture.record)["FileName"].text());
        });
        Result<QByteArray> bytes = fail("the file is missing");
        if (embedded != embedded_.end() || file) {
            bytes = embedded != embedded_.end() ? embedded->second : readFile(*file);
        }
        const auto wrap = [&](const char* key) { return texture.number(key) == 0 ? Wrap::Repeat : Wrap::Clamp; };
        return addTextureOrNote(rig_,
                                {.name = name, .srgb = srgb, .wrapU = wrap("WrapModeU"), .wrapV = wrap("WrapModeV")},
                                std::move(bytes));
    }

    Path folder_;
    Rig& rig_;
    std::map<std::string, QByteArray> embedded_;
    std::map<std::pair<std::string, bool>, int> known_;
};

} // namespace

std::map<const Object*, MaterialUse> readMaterials(const Document& document, const Path& folder, Rig& rig) {
    TextureReader textures(document, folder, rig);
    std::map<const Object*, MaterialUse> uses;
    for (const Object* source : document.all("Material")) {
        std::optional<UvMapping> mapping;
        const auto mapOn = [&](std::initializer_list<std::string_view> properties, bool srgb) {
            return textures.read(textureOn(*source, properties), srgb, mapping);
        };
        const PhongMaterial material{
            .name = source->name,
            .colour = source->vector("DiffuseColor", glm::dvec3(0.8)),
            .emission = source->vector("EmissiveColor"),
            .emissionFactor = static_cast<float>(source->number("EmissiveFactor", 1)),
            .opacity = opacityOf(*source),
            .colourMap = mapOn({"DiffuseColor", "Maya|baseColor", "Maya|TEX_color_map",
                                "3dsMax|Parameters|base_color_map", "3dsMax|main|base_color_map"},
                               true),
            .normalMap =
                mapOn({"NormalMap", "Maya|normalCamera", "Maya|TEX_normal_map", "3dsMax|main|norm_map"}, false),
            .emissionMap = mapOn({"EmissiveColor"}, true),
            .opacityMap = mapOn({"TransparentColor", "TransparencyFactor"}, true)};
        uses[source] = {addMaterial(rig, material), mapping.value_or(UvMapping())};
    }
    dropUnusedTextures(rig);
    return uses;
}

} // namespace rigkiln::fbx
