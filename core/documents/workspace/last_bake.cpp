#include "core/documents/workspace/last_bake.h"

#include "core/baking/files/bake_ownership.h"
#include "core/baking/files/decoders.h"
#include "core/baking/pipeline/write_labs.h"
#include "core/base/staging.h"
#include "core/base/text.h"

namespace rigkiln {

Result<LastBake> findLastBake(const BakeJob& job, const Path& folder) {
    using enum LastBake::State;
    const std::string name = bakeName(job.rig->name, job.settings);
    const Path file = isForLabs(job.settings) ? folder / toPath(name + "_labs.json") : manifestPath(folder, name);
    restoreIfMissing(file);
    if (!isFile(file) || isForLabs(job.settings)) {
        return LastBake{isFile(file) ? Labs : Missing, file};
    }
    RK_TRY(manifest, readManifest(file));
    LastBake last{UpToDate, file, manifest, manifest.changedFiles(folder)};
    if (manifest.edited) {
        last.changedFiles.push_back(toText(file.filename()));
    }
    const bool isAsNow = manifest.origin.fingerprint == job.fingerprint;
    if (!isAsNow && !job.originIn(folder).source.isSourceOf(manifest.origin.source)) {
        last.state = OfAnotherRig;
    } else if (!last.changedFiles.empty()) {
        last.state = FilesChanged;
    } else if (!isAsNow) {
        last.state = OutOfDate;
    }
    return last;
}

std::vector<Path> filesOfBake(const Path& manifestFile, const Manifest& manifest) {
    std::set<std::string> names{toText(manifestFile.filename())};
    names.insert_range(namesOf(manifest.files()));
    names.insert_range(namesOf(manifest.decoder));
    names.insert_range(std::views::keys(engineFilesOf(manifest)));
    std::vector<Path> files;
    for (const std::string& name : names) {
        if (Path file = manifestFile.parent_path() / toPath(name); isFile(file)) {
            files.push_back(std::move(file));
        }
    }
    return files;
}

} // namespace rigkiln
