#include "core/documents/workspace/tinting.h"

#include "core/base/text.h"

namespace rigkiln {

Result<std::set<std::string>> tintedMeshes(const Role& role, const Rig& rig, std::span<const Material> materials) {
    std::vector<std::string> names = namesOf(rig.materials);
    names.append_range(namesOf(rig.meshes));
    for (const std::string& name : role.tinted) {
        RK_CHECK(findName(names, name, "material or mesh"));
    }
    std::set<std::string> tinted;
    for (const Mesh& mesh : rig.meshes) {
        const Material& material = materials[mesh.material];
        if (role.tinted.empty()
                ? !material.skin || !role.tintMask.empty()
                : std::ranges::contains(role.tinted, mesh.name) || std::ranges::contains(role.tinted, material.name)) {
            tinted.insert(mesh.name);
        }
    }
    if (!role.tintMask.empty() && std::ranges::all_of(rig.meshes, [](const Mesh& mesh) { return mesh.uvs.empty(); })) {
        return fail("\"{}\" has no UVs for a tint mask; name the materials to tint instead", rig.name);
    }
    return tinted;
}

Result<std::shared_ptr<const MipChain>> readTintMask(const Path& file) {
    RK_TRY(bytes, readFile(file));
    Texture texture{.name = toText(file), .encoded = bytes, .srgb = false};
    RK_TRY(image, decodeImage(texture));
    image.convertTo(QImage::Format_ARGB32_Premultiplied); // This turns what is transparent black.
    image.reinterpretAsFormat(QImage::Format_RGB32);
    texture.encoded = encodePng(image.convertToFormat(QImage::Format_Grayscale8));
    RK_TRY(levels, makeMipChain(texture));
    return std::make_shared<MipChain>(std::move(levels));
}

} // namespace rigkiln
