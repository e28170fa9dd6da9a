#include "core/assets/formats/import.h"

#include "core/assets/formats/fbx/writer.h"
#include "core/assets/formats/finish.h"
#include "core/assets/formats/formats.h"
#include "core/assets/formats/gltf/document.h"
#include "core/assets/formats/labs/stored_export.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <QFile>
#include <QRegularExpression>

namespace rigkiln {
namespace {

/// Whether the file is the mesh of another program's OpenVAT export: the first of its name, in the order of reading.
bool isOpenVatMesh(const Path& file) {
    std::string name = toText(file.stem());
    const auto has = [&](const char* ending) { return isFile(file.parent_path() / toPath(name + ending)); };
    name.resize(name.size() - (name.ends_with("_vat") && !has("-remap_info.json") ? 4 : 0));
    const std::array endings{".glb", ".gltf", ".fbx", "_vat.glb", "_vat.fbx"};
    const auto* const first = std::ranges::find_if(endings.data(), endings.data() + endings.size(), has);
    return has("-remap_info.json") && !has("_vat.json") && first != endings.data() + endings.size() &&
           name + *first == toText(file.filename());
}

} // namespace

Result<Rig> importRigOrClips(const Path& file) {
    RK_CHECK(checkReadable(file));
    return guarded(file, [&] {
        QFile content(file);
        const QByteArray start = content.open(QIODevice::ReadOnly) ? content.read(32) : QByteArray();
        if (start.startsWith("version https://git-lfs")) {
            reject("this is a Git LFS pointer, not the model; run `git lfs pull`");
        }
        const ImportFormat& format = formatOf(file, start);
        if (!format.readsUtf16 && (start.startsWith("\xff\xfe") || start.startsWith("\xfe\xff"))) {
            reject("it is text in UTF-16; save it as UTF-8");
        }
        Rig rig = format.read(file);
        rig.name = toText(file.stem());
        rig.files.push_back(toText(absolutePath(file)));
        finishRig(rig);
        return rig;
    });
}

Result<Rig> importRig(const Path& file) {
    RK_TRY(rig, importRigOrClips(file));
    if (rig.meshes.empty() && rig.clips.empty()) {
        return fail("{}: it holds no triangles", toText(file));
    }
    if (rig.meshes.empty()) {
        return std::unexpected(
            Error{formatted("{}: it holds no triangles, only clips; open a character and add this file as an animation",
                            toText(file)),
                  Error::Kind::OnlyClips});
    }
    for (Clip& clip : rig.clips) {
        clip.name = clip.name == mixamoClipName ? rig.name : clip.name;
    }
    return std::move(rig);
}

bool isAnimatedRigFile(const Path& file) {
    const ImportFormat& format = formatByName(file);
    return !format.extension.empty() && !format.isStatic && !isBakedMesh(file) && !isOpenVatMesh(file) &&
           !(toText(file.stem()).ends_with("_mesh") && labs::dataFileOf(file));
}

bool isBakedMesh(const Path& file) {
    if (QFile content(file); extensionOf(file) == ".fbx") {
        return isFile(file) && content.open(QIODevice::ReadOnly) && startsLikeOurFbx(content.read(1024));
    }
    return extensionOf(file) == ".glb" && gltf::generatorOf(file) == "Rigkiln";
}

bool isClipFile(const Path& file) {
    return formatByName(file).holdsOnlyClips;
}

} // namespace rigkiln
