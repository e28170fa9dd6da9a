#include "core/assets/retarget/clip_files.h"

#include "core/assets/formats/cache/point_cache.h"
#include "core/assets/formats/formats.h"
#include "core/assets/formats/import.h"
#include "core/assets/retarget/add_clips.h"
#include "core/base/parallel.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <QDir>

#include <algorithm>

namespace rigkiln {

namespace {

Result<> addClipsOf(const Path& file, const Rig& donor, Rig& rig, const BoneMap& map) {
    std::ranges::copy(donor.files, std::back_inserter(rig.files));
    if (const Result<> added = addClips(donor, rig, map); !added) {
        return std::unexpected(Error{formatted("{}: {}", toText(file), added.error().message), added.error().kind});
    }
    return {};
}

} // namespace

Result<> importClips(const Path& file, Rig& rig, const BoneMap& map) {
    if (isPointCacheFile(file)) {
        return addPointCacheClip(file, rig);
    }
    RK_TRY(donor, importRigOrClips(file));
    return addClipsOf(file, donor, rig, map);
}

Result<> importClipFolder(const Path& folder, const Path& own, Rig& rig, const BoneMap& map, const Progress& progress) {
    FolderListing listing = listFolder(folder, true);
    for (const auto& [path, error] : listing.unreadable) {
        rig.note("clip-left-out", error.message);
    }
    std::vector<Path>& files = listing.files;
    std::erase_if(files, [&](const Path& file) { return file == own || !isAnimatedRigFile(file); });
    std::vector<Result<Rig>> donors(files.size());
    Tally tally(progress, files.size());
    const Progress askInTurn = tally.canceller();
    RK_CHECK(parallelTry(files.size(), [&](std::size_t i) {
        const CancelScope scope(askInTurn);
        donors[i] = importRigOrClips(files[i]);
        if (!donors[i]) {
            return tally.add();
        }
        // Names that clash are numbered in order, so a new file would otherwise rename the others' clips.
        for (Clip& clip : donors[i]->clips) {
            clip.name = donors[i]->clips.size() == 1 ? donors[i]->name : donors[i]->name + '/' + clip.name;
        }
        return tally.add();
    }));
    Result<> outcome = fail("{}: there is no animation file in this folder", toText(folder));
    for (std::size_t i = 0; i < files.size(); ++i) {
        const Result<> added =
            isPointCacheFile(files[i])
                ? addPointCacheClip(files[i], rig)
                : donors[i].and_then([&](const Rig& donor) { return addClipsOf(files[i], donor, rig, map); });
        if (!added) {
            rig.note("clip-left-out", added.error().message);
            rig.files.push_back(toText(files[i]));
        }
        outcome = outcome ? outcome : added;
    }
    return outcome;
}

std::vector<Path> importClipsBeside(const Path& file, Rig& rig) {
    const std::string& extension = formatByName(file).clipsBeside;
    if (extension.empty()) {
        return {};
    }
    std::vector<Path> added;
    for (const QFileInfo& entry :
         QDir(absolutePath(file).parent_path())
             .entryInfoList({"*." + QString::fromStdString(extension)}, QDir::Files, QDir::Name)) {
        const Path clipFile = entry.filesystemAbsoluteFilePath();
        const Result<Rig> donor = importRigOrClips(clipFile);
        if (!donor) {
            rig.note("clip-left-out", donor.error().message);
        } else if (namesOf(donor->nodes) != namesOf(rig.nodes) || !addClipsOf(clipFile, *donor, rig, {})) {
            rig.note("clip-left-out", formatted("{} is for another skeleton", toText(clipFile.filename())));
        } else {
            added.push_back(clipFile);
        }
    }
    return added;
}

} // namespace rigkiln
