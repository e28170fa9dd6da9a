#include "core/documents/workspace/bake_job.h"

#include "core/assets/cloth/cloth.h"
#include "core/assets/formats/cache/obj_sequence.h"
#include "core/assets/formats/import.h"
#include "core/assets/formats/labs/stored_export.h"
#include "core/assets/rig/serial.h"
#include "core/baking/bake/settings_json.h"
#include "core/baking/bake/summary.h"
#include "core/baking/files/bake_ownership.h"
#include "core/baking/files/decoders.h"
#include "core/base/digest.h"
#include "core/base/staging.h"
#include "core/base/versions.h"
#include "core/documents/project/cloth_json.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/edits.h"

#include <QJsonDocument>

namespace rigkiln {

namespace {

/// Labs' files that we wrote have our list beside them.
bool isForeignLabsExport(const Path& file) {
    const auto isOurList = [](const Path& own) { return toText(own.filename()).ends_with("_labs.json"); };
    return labs::isDataFile(file) && labs::dataFileOf(file) &&
           std::ranges::none_of(listFolder(file.parent_path(), false).files, isOurList);
}
Result<> addFolder(const Path& folder, std::vector<BatchItem>& items) {
    const FolderListing listing = listFolder(folder, true);
    for (const auto& [path, error] : listing.unreadable) {
        items.push_back({.source = toText(path), .error = error});
    }
    std::vector<Path> files;
    std::ranges::copy_if(listing.files, std::back_inserter(files), [](const Path& file) {
        return (isAnimatedRigFile(file) && !isClipFile(file)) || isForeignLabsExport(file);
    });
    std::set<Path> inSequences;
    for (const Path& file : listing.files) {
        if (const auto sequence = inSequences.contains(absolutePath(file)) ? std::nullopt : findObjSequence(file)) {
            inSequences.insert_range(std::views::values(sequence->frames));
            files.push_back(file);
        }
    }
    std::ranges::copy_if(listing.files, std::back_inserter(files), isProject);
    if (files.empty() && listing.unreadable.empty()) {
        return fail("{}: there is no rig or project in this folder", toText(folder));
    }

    for (const Path& file : files) {
        const Path within = absolutePath(file).lexically_relative(absolutePath(folder / "x").parent_path());
        items.push_back({toText(file), within.parent_path()});
    }
    return {};
}

} // namespace

Result<BakeJob> BakeJob::of(const Scene& scene, const Asset& asset, std::shared_ptr<const Rig> skinned) {
    if (!asset.canBeBaked()) {
        return fail("{}: this is a bake already; bake its rig instead", scene.source);
    }
    RK_TRY(rig, skinned ? std::move(skinned) : applySkinning(asset.rig, scene));
    RK_TRY(cloth, setUpCloth(rig, scene.cloth));
    QJsonObject bake = toJson(scene.bake);
    bake.remove("verify");
    const QByteArray recipe =
        QJsonDocument(QJsonArray{toJson(programVersion()), bake, toJson(scene.cloth)}).toJson(QJsonDocument::Compact);
    const std::string content = digestOf(*rig);
    return BakeJob{rig,          cloth,         scene.bake,
                   scene.source, content,       digestOf(QByteArray::fromStdString(content) + recipe),
                   {},           {asset.inputs}};
}

Result<WrittenBake> BakeJob::run(const Path& folder, const Progress& progress) const {
    return bakeToFolder({*rig, cloth}, settings, folder, progress, originIn(folder), policy);
}

Result<> BakeJob::checkCanRun(const Path& folder) const {
    RK_TRY(plan, planBake({*rig, cloth}, settings));
    return checkCanWrite(plan, folder, originIn(folder), policy);
}

Origin BakeJob::originIn(const Path& folder) const {
    return {SourceId::of(source, folder, rigDigest, project), fingerprint};
}

std::optional<WrittenBake> BakeJob::findUpToDate(const Path& folder) const {
    const Path file = manifestPath(folder, bakeName(rig->name, settings));
    restoreIfMissing(file);
    const Result<Manifest> manifest = readManifest(file);
    if (!manifest || manifest->origin.fingerprint != fingerprint || (settings.verify && manifest->errors.empty())) {
        return std::nullopt;
    }
    if (manifest->edited || !manifest->changedFiles(folder).empty()) {
        return std::nullopt;
    }
    // The decoder may have been deleted, to get a new one.
    const Result<DecoderUpdate> decoder = DecoderUpdate::plan(*manifest, folder, policy);
    if (!decoder || !decoder->write(folder)) {
        return std::nullopt;
    }
    WrittenBake written{file, *manifest, findOverBudget(manifest->descriptor, manifest->errors, settings)};
    written.findings.append_range(decoder->findings);
    return written;
}

Result<std::vector<BatchItem>> listBatch(std::span<const std::string> sources) {
    std::vector<BatchItem> items;
    for (const std::string& source : sources) {
        if (isFolder(toPath(source))) {
            RK_CHECK(addFolder(toPath(source), items));
        } else {
            items.push_back({source});
        }
    }
    // Clashes are found here, before any source is loaded, so that every shard refuses the same ones. Some disks
    // ignore letter case.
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
