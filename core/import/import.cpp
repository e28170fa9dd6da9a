#include "core/import/import.h"

#include "core/base/reject.h"
#include "core/import/assimp_reader.h"
#include "core/import/finish.h"
#include "core/import/gltf/reader.h"
#include "core/import/merge_clips.h"

#include <QFile>

namespace rigkiln {
namespace {

/// A GLB under another name must not reach Assimp, which would pose it wrongly.
bool isGltf(const Path& file) {
    const std::string extension = extensionOf(file);
    QFile content(file);
    return extension == ".gltf" || extension == ".glb" || extension == ".vrm" ||
           (content.open(QIODevice::ReadOnly) && content.read(4) == "glTF");
}

Result<Rig> read(const Path& file) {
    RK_CHECK(checkReadable(file));
    return guarded(file, [&] {
        Rig rig = isGltf(file) ? gltf::read(file) : readWithAssimp(file);
        rig.name = toText(file.stem());
        finishRig(rig);
        return rig;
    });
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
    if (const Result<> merged = mergeClips(donor, rig); !merged) {
        return fail("{}: {}", toText(file), merged.error().message);
    }
    return {};
}

std::span<const std::string_view> rigExtensions() {
    static constexpr std::array<std::string_view, 11> extensions{".gltf", ".glb", ".vrm",     ".fbx", ".dae", ".x",
                                                                 ".obj",  ".iqm", ".md5mesh", ".ply", ".stl"};
    return extensions;
}

} // namespace rigkiln
