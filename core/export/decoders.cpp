#include "core/export/decoders.h"

#include <QDir>
#include <QResource>

namespace rigkiln {

namespace {

QByteArray resource(const QString& name) {
    return QResource(name).uncompressedData();
}

/// Godot reads these before it first imports a file, and then fills them in.
Result<> writeGodotSettings(const Manifest& manifest, const Path& folder) {
    for (const BakedFile& file : manifest.files()) {
        const std::string kind = extensionOf(toPath(file.name));
        const Path settings = folder / toPath(file.name + ".import");
        if (kind != ".json" && !isFile(settings)) {
            RK_CHECK(writeFile(settings,
                               resource(kind == ".glb" ? ":/import/godot_mesh.ini" : ":/import/godot_texture.ini")));
        }
    }
    return {};
}

} // namespace

Result<std::vector<Finding>> writeDecoder(const Manifest& manifest, const Path& folder) {
    const Preset preset = manifest.shape.preset;
    std::vector<Finding> findings;
    for (const QFileInfo& entry : QDir(":/decoders/" + QString::fromUtf8(presets[preset])).entryInfoList(QDir::Files)) {
        const QByteArray ours = resource(entry.filePath());
        const Path file = folder / toPath(entry.fileName());
        if (!isFile(file)) {
            RK_CHECK(writeFile(file, ours));
        } else if (readFile(file) != ours) {
            findings.push_back(
                {"changed-decoder",
                 std::format("{} differs from Rigkiln's and is kept; delete it to get a new one", toText(file))});
        }
    }
    RK_CHECK(preset == Preset::Godot ? writeGodotSettings(manifest, folder) : Result<>());
    return findings;
}

} // namespace rigkiln
