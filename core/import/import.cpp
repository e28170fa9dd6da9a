#include "core/import/import.h"

#include "core/base/parallel.h"
#include "core/base/reject.h"
#include "core/base/text.h"
#include "core/import/fbx/reader.h"
#include "core/import/finish.h"
#include "core/import/gltf/document.h"
#include "core/import/gltf/reader.h"
#include "core/import/iqm.h"
#include "core/import/md5/reader.h"
#include "core/import/merge_clips.h"
#include "core/import/worker.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>

namespace rigkiln {
namespace {

/// A file under another name must not reach Assimp, which would pose it wrongly.
bool startsWith(const Path& file, QByteArrayView magic) {
    QFile content(file);
    return content.open(QIODevice::ReadOnly) && content.read(magic.size()) == magic;
}

auto readerFor(const Path& file) {
    if (extensionOf(file) == ".md5mesh" || isClipFile(file)) {
        return isClipFile(file) ? md5::readClip : md5::readMesh;
    }
    const std::string extension = extensionOf(file);
    if (extension == ".gltf" || extension == ".glb" || extension == ".vrm" || startsWith(file, "glTF")) {
        return gltf::read;
    }
    if (extension == ".fbx" || startsWith(file, "Kaydara FBX") || startsWith(file, "; FBX")) {
        return fbx::read;
    }
    return extension == ".iqm" || startsWith(file, "INTERQUAKEMODEL") ? readIqm : readInWorker;
}

Result<Rig> read(const Path& file) {
    RK_CHECK(checkReadable(file));
    return guarded(file, [&] {
        const auto reader = readerFor(file);
        if (reader != readInWorker && (startsWith(file, "\xff\xfe") || startsWith(file, "\xfe\xff"))) {
            reject("it is text in UTF-16; save it as UTF-8");
        }
        Rig rig = reader(file);
        rig.name = toText(file.stem());
        rig.files.push_back(toText(absolutePath(file)));
        finishRig(rig);
        return rig;
    });
}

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

Result<> addClips(const Path& file, const Rig& donor, Rig& rig) {
    std::ranges::copy(donor.files, std::back_inserter(rig.files));
    if (const Result<> merged = mergeClips(donor, rig); !merged) {
        return fail("{}: {}", toText(file), merged.error().message);
    }
    return {};
}

} // namespace

Result<Rig> importRig(const Path& file) {
    RK_TRY(rig, read(file));
    if (rig.meshes.empty()) {
        return fail("{}: it holds no triangles{}", toText(file),
                    rig.clips.empty() ? "" : ", only clips; open a character and add this file as an animation");
    }
    return std::move(rig);
}

Result<> importClips(const Path& file, Rig& rig) {
    RK_TRY(donor, read(file));
    return addClips(file, donor, rig);
}

bool isAnimatedRigFile(const Path& file) {
    const std::string extension = extensionOf(file);
    const bool isStatic = extension == ".obj" || extension == ".ply" || extension == ".stl";
    return std::ranges::contains(rigExtensions(), extension) && !isStatic && !isBakedMesh(file) && !isOpenVatMesh(file);
}

bool isBakedMesh(const Path& file) {
    return extensionOf(file) == ".glb" && gltf::generatorOf(file) == "Rigkiln";
}

Result<> importClipFolder(const Path& folder, const Path& own, Rig& rig) {
    FolderListing listing = listFolder(folder, true);
    for (const auto& [path, error] : listing.unreadable) {
        rig.note("clip-left-out", error.message);
    }
    std::vector<Path>& files = listing.files;
    std::erase_if(files, [&](const Path& file) { return file == own || !isAnimatedRigFile(file); });
    std::vector<Result<Rig>> donors(files.size());
    parallelEach(files.size(), [&](std::size_t i) {
        donors[i] = read(files[i]);
        // Names that clash are numbered in order, so a new file would otherwise rename the others' clips.
        for (Clip& clip : donors[i] ? std::span(donors[i]->clips) : std::span<Clip>()) {
            clip.name = donors[i]->clips.size() == 1 ? donors[i]->name : donors[i]->name + '/' + clip.name;
        }
    });
    Result<> outcome = fail("{}: there is no animation file in this folder", toText(folder));
    for (std::size_t i = 0; i < files.size(); ++i) {
        const Result<> added = donors[i].and_then([&](const Rig& donor) { return addClips(files[i], donor, rig); });
        if (!added) {
            rig.note("clip-left-out", added.error().message);
            rig.files.push_back(toText(files[i]));
        }
        outcome = outcome ? outcome : added;
    }
    return outcome;
}

bool isClipFile(const Path& file) {
    return extensionOf(file) == ".md5anim";
}

std::vector<Path> importClipsBeside(const Path& file, Rig& rig) {
    if (extensionOf(file) != ".md5mesh") {
        return {};
    }
    std::vector<Path> added;
    for (const QFileInfo& entry :
         QDir(absolutePath(file).parent_path()).entryInfoList({"*.md5anim"}, QDir::Files, QDir::Name)) {
        const Path clipFile = entry.filesystemAbsoluteFilePath();
        const Result<Rig> donor = read(clipFile);
        if (!donor) {
            rig.note("clip-left-out", donor.error().message);
        } else if (namesOf(donor->nodes) != namesOf(rig.nodes) || !addClips(clipFile, *donor, rig)) {
            rig.note("clip-left-out", formatted("{} is for another skeleton", toText(clipFile.filename())));
        } else {
            added.push_back(clipFile);
        }
    }
    return added;
}

std::span<const std::string_view> rigExtensions() {
    static constexpr std::array<std::string_view, 12> extensions{
        ".gltf", ".glb", ".vrm", ".fbx", ".dae", ".x", ".obj", ".iqm", ".md5mesh", ".md5anim", ".ply", ".stl"};
    return extensions;
}

} // namespace rigkiln
