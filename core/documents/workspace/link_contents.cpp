#include "core/documents/workspace/link_contents.h"

#include "core/assets/formats/cache/point_files.h"
#include "core/assets/formats/import.h"
#include "core/base/reject.h"
#include "core/documents/workspace/asset.h"

namespace rigkiln {

namespace {

OpenedFile filesOfRig(const Path& file, const Rig& rig) {
    OpenedFile opened{file, {file}};
    for (const std::string& read : rig.files) {
        opened.reads.insert(absolutePath(toPath(read)));
    }
    // A bake lists its files whether or not they are there.
    std::erase_if(opened.reads, std::not_fn(isFile));
    for (const Finding& finding : rig.findings) {
        if (finding.code == "missing-texture" || finding.code == "missing-materials" ||
            finding.code == "missing-cache") {
            opened.missing.push_back({finding.code, formatted("{}: {}", toText(file.filename()), finding.message)});
        }
    }
    return opened;
}

Result<OpenedFile> openClipFile(const Path& file) {
    if (!isPointCacheFile(file)) {
        return importRigOrClips(file).transform(std::bind_front(filesOfRig, file));
    }
    return guarded(file, [&] {
        OpenedFile opened{file, {file}};
        for (const Path& part : openPointCache(file, usualSourceFps).files) {
            opened.reads.insert(absolutePath(part));
        }
        return opened;
    });
}

} // namespace

Result<OpenedFile> openLinkedFile(const Scene& scene, const Path& file, LinkKind kind, const Progress& progress) {
    const CancelScope scope(progress);
    if (kind == LinkKind::Sky || kind == LinkKind::CrowdData) {
        return OpenedFile{file, {file}};
    }
    if (kind == LinkKind::Clips) {
        return openClipFile(file);
    }
    const bool readsSequence = kind == LinkKind::Source ? scene.cache.readsSequence : kind == LinkKind::CrowdRig;
    RK_TRY(asset,
           loadAsset({.source = toText(file), .swingsSpringBones = false, .cache = {.readsSequence = readsSequence}},
                     progress));
    return filesOfRig(file, asset.vat ? *asset.vat->mesh : *asset.rig);
}

Result<std::vector<OpenedFile>> openLink(const Scene& scene, const Path& link, LinkKind kind,
                                         const Progress& progress) {
    if (!isFolder(link)) {
        RK_TRY(opened, openLinkedFile(scene, link, kind, progress));
        return std::vector{std::move(opened)};
    }
    const FolderListing listing = listFolder(link, true);
    if (!listing.unreadable.empty()) {
        return std::unexpected(listing.unreadable[0].second);
    }
    std::vector<OpenedFile> all;
    for (const Path& file : listing.files) {
        RK_CHECK(carryOn(progress));
        if (file != toPath(scene.source) && isFile(file) && isAnimatedRigFile(file)) {
            // A file that cannot be read does not stop a folder from loading, and is the user's all the same.
            all.push_back(openLinkedFile(scene, file, kind, progress).value_or(OpenedFile{file, {file}}));
        }
    }
    RK_CHECK(carryOn(progress));
    return all;
}

} // namespace rigkiln
