#include "core/scene/baking.h"

#include "core/base/versions.h"
#include "core/cloth/cloth.h"
#include "core/export/decoders.h"
#include "core/export/fingerprint.h"
#include "core/import/import.h"
#include "core/scene/bake_json.h"
#include "core/scene/cloth_json.h"
#include "core/scene/edits.h"
#include "core/scene/project.h"

#include <QDirListing>
#include <QJsonDocument>
#include <QRegularExpression>

namespace rigkiln {

namespace {

bool isBakeable(const Path& file) {
    static const QRegularExpression ours(R"(_vat(_lod\d+)?\.glb$)");
    const std::string extension = extensionOf(file);
    const bool isStatic = extension == ".obj" || extension == ".ply" || extension == ".stl";
    const bool wasBaked =
        toQString(file).contains(ours) || isFile(Path(file).replace_extension().concat("-remap_info.json"));
    return isProject(file) ||
           (std::ranges::contains(rigExtensions(), extension) && !isClipFile(file) && !isStatic && !wasBaked);
}

Result<> addFolder(const Path& folder, std::vector<BatchItem>& items) {
    std::vector<Path> files;
    for (const QDirListing::DirEntry& entry :
         QDirListing(toQString(folder), QDirListing::IteratorFlag::FilesOnly | QDirListing::IteratorFlag::Recursive |
                                            QDirListing::IteratorFlag::ResolveSymlinks)) {
        files.push_back(toPath(entry.filePath()));
    }
    std::erase_if(files, std::not_fn(isBakeable));
    if (files.empty()) {
        return fail("{}: there is no rig or project in this folder", toText(folder));
    }
    std::ranges::sort(files);
    for (const Path& file : files) {
        const Path within = absolutePath(file).lexically_relative(absolutePath(folder / "x").parent_path());
        items.push_back({toText(file), within.parent_path()});
    }
    return {};
}

} // namespace

Result<BakeJob> BakeJob::of(const Scene& scene, const Asset& asset, std::shared_ptr<const Rig> skinned) {
    if (asset.vat) {
        return fail("{}: this is a bake already; bake its rig instead", scene.source);
    }
    RK_TRY(rig, skinned ? std::move(skinned) : applySkinning(asset.rig, scene));
    RK_TRY(cloth, setUpCloth(rig, scene.cloth));
    QJsonObject bake = toJson(scene.bake);
    bake.remove("verify");
    const QByteArray recipe =
        QJsonDocument(QJsonArray{toJson(programVersion()), bake, toJson(scene.cloth)}).toJson(QJsonDocument::Compact);
    return BakeJob{rig, cloth, scene.bake, {toText(toPath(scene.source).filename()), fingerprintOf(*rig, recipe)}};
}

std::optional<WrittenBake> BakeJob::findUpToDate(const Path& folder) const {
    const Path file = manifestPath(folder, rig->name);
    const Result<Manifest> manifest = readManifest(file);
    if (!manifest || manifest->origin.fingerprint != origin.fingerprint ||
        (settings.verify && manifest->errors.empty())) {
        return std::nullopt;
    }
    std::error_code error;
    const auto written = std::filesystem::last_write_time(file, error);
    const bool untouched = std::ranges::all_of(manifest->files(), [&](const BakedFile& own) {
        return fileSize(folder / toPath(own.name)) == own.bytes &&
               std::filesystem::last_write_time(folder / toPath(own.name), error) <= written;
    });
    if (!untouched) {
        return std::nullopt;
    }
    const Result<std::vector<Finding>> decoder =
        writeDecoder(*manifest, folder); // It may have been deleted, to get a new one.
    return decoder ? std::optional(WrittenBake{file, *manifest, *decoder}) : std::nullopt;
}

Result<std::vector<BatchItem>> listBatch(std::span<const std::string> sources) {
    std::vector<BatchItem> items;
    for (const std::string& source : sources) {
        if (std::error_code error; std::filesystem::is_directory(toPath(source), error)) {
            RK_CHECK(addFolder(toPath(source), items));
        } else {
            items.push_back({source});
        }
    }
    // Found here, before any is loaded, so that every shard refuses the same ones. Some disks ignore letter case.
    std::map<QString, std::string> firsts;
    for (BatchItem& item : items) {
        const Path source = toPath(item.source);
        if (!isProject(source)) {
            const auto [first, isNew] =
                firsts.try_emplace(toQString(item.subfolder / source.stem()).toLower(), item.source);
            item.clash = isNew ? "" : first->second;
        }
    }
    return items;
}

} // namespace rigkiln
