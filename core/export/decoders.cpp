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
    for (const FileRecord& file : manifest.files()) {
        const std::string kind = extensionOf(toPath(file.name));
        const Path settings = folder / toPath(file.name + ".import");
        if (std::error_code error;
            kind != ".json" && !std::filesystem::exists(std::filesystem::symlink_status(settings, error))) {
            RK_CHECK(writeFile(settings,
                               resource(kind == ".glb" ? ":/import/godot_mesh.ini" : ":/import/godot_texture.ini")));
        }
    }
    return {};
}

/// Whether a text file is the recorded one, apart from the line endings that Git gives it on Windows.
bool isSameText(QByteArray text, const FileRecord& record) {
    return FileRecord::of(record.name, text.replace("\r\n", "\n")) == record;
}

enum class Author { Unknown, User, SamePreset, OtherPreset };

/// Asks the folder's manifests who wrote a file that has a decoder's name. It is the user's version of the decoder if
/// a bake for `preset` is there, and no bake lists these bytes.
Author authorOf(const Path& file, const QByteArray& text, Preset preset) {
    const std::string name = toText(file.filename());
    for (std::size_t other = 0; other < presets.words.size(); ++other) {
        const auto files = decoderFiles(static_cast<Preset>(other));
        if (files.contains(name) && isSameText(text, FileRecord::of(name, files.at(name)))) {
            return Author::OtherPreset;
        }
    }
    Author author = Author::Unknown;
    for (const Path& candidate : listFolder(file.parent_path(), false).files) {
        const Result<Manifest> manifest = isManifestName(candidate) ? readManifest(candidate) : fail("");
        if (manifest && std::ranges::any_of(manifest->decoder, std::bind_front(isSameText, text))) {
            return manifest->shape.preset == preset ? Author::SamePreset : Author::OtherPreset;
        }
        if (manifest && manifest->shape.preset == preset) {
            author = Author::User;
        }
    }
    return author;
}

} // namespace

std::map<std::string, QByteArray> decoderFiles(Preset preset) {
    std::map<std::string, QByteArray> files;
    for (const QFileInfo& entry : QDir(":/decoders/" + QString::fromUtf8(presets[preset])).entryInfoList(QDir::Files)) {
        files[entry.fileName().toStdString()] = resource(entry.filePath()).replace("\r\n", "\n");
    }
    return files;
}

Result<DecoderUpdate> DecoderUpdate::plan(Preset preset, const Path& folder, const WritePolicy& policy) {
    DecoderUpdate update;
    for (const auto& [name, ours] : decoderFiles(preset)) {
        const Path file = folder / toPath(name);
        const Result<QByteArray> found = readFile(file);
        if (found && isSameText(*found, FileRecord::of(name, ours))) {
            continue;
        }
        const Author author = found ? authorOf(file, *found, preset) : Author::Unknown;
        if (author == Author::User) {
            update.findings.push_back(
                {"changed-decoder",
                 formatted("{} differs from Rigkiln's and is kept; delete it to get a new one", toText(file))});
            continue;
        }
        Ownership ownership{folder, policy};
        if (author != Author::Unknown) {
            ownership.earlier = {{FileRecord::of(name, *found)},
                                 author == Author::OtherPreset ? "another preset's decoder" : ""};
        }
        RK_CHECK(ownership.claim({&name, 1}));
        update.due[name] = ours;
    }
    return update;
}

Result<> DecoderUpdate::write(const Manifest& manifest, const Path& folder) const {
    for (const auto& [name, text] : due) {
        RK_CHECK(writeFile(folder / toPath(name), text));
    }
    return manifest.shape.preset == Preset::Godot ? writeGodotSettings(manifest, folder) : Result<>();
}

} // namespace rigkiln
