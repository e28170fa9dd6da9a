#include "core/documents/library/sources.h"

#include "core/documents/compare/report.h"
#include "core/documents/library/baseline_folder.h"
#include "core/documents/samples/samples.h"

namespace rigkiln {
namespace {

/// The path from the working folder, which the path may reach under another name, through a link.
Path fromWorkingFolder(const Path& path) {
    const Path absolute = absolutePath(path);
    for (Path folder = absolute; folder.has_relative_path(); folder = folder.parent_path()) {
        if (std::error_code error; std::filesystem::equivalent(folder, ".", error)) {
            return absolute.lexically_relative(folder);
        }
    }
    return absolute.lexically_proximate(absolutePath("x").parent_path());
}

/// A report on one source has a project of its worst frame, which is no asset.
bool isOfReport(const Path& file) {
    return toText(file.filename()) == worstProjectName && isFile(file.parent_path() / reportKey);
}

} // namespace

std::string relativeIfInside(const std::string& path) {
    const Path relative = toPath(path).is_absolute() ? fromWorkingFolder(toPath(path)) : Path();
    return !relative.empty() && *relative.begin() != ".." ? toText(relative) : path;
}

std::string assetNameOf(const std::string& source) {
    if (source.starts_with(samplePrefix)) {
        return source;
    }
    Path name;
    for (const Path& part : fromWorkingFolder(toPath(source)).relative_path()) {
        if (part != ".." && part != "." && !part.empty()) {
            name /= part;
        }
    }
    return toText(name);
}

Result<std::vector<LibrarySource>> listLibrary(std::span<const std::string> sources) {
    RK_TRY(items, listBatch(sources));
    std::vector<LibrarySource> library;
    std::map<QString, std::string> firsts; // Some disks ignore letter case.
    for (const BatchItem& item : items) {
        LibrarySource own{relativeIfInside(item.source), assetNameOf(item.source), item.error,
                          !std::ranges::contains(sources, item.source)};
        const auto [first, isNew] =
            firsts.try_emplace(toQString(BaselineFolder::folderOf(own.asset)).toCaseFolded(), own.source);
        if ((!isNew && absolutePath(toPath(first->second)) == absolutePath(toPath(own.source))) ||
            (own.isFromFolder && isOfReport(toPath(own.source)))) {
            continue;
        }
        if (!isNew) {
            own.error =
                fail("{}: a report could not tell it from {}; rename one of them", own.source, first->second).error();
            own.asset = own.source + " (name clash)";
        }
        library.push_back(std::move(own));
    }
    return library;
}

std::string clipLabelOf(const LoadedScene& loaded) {
    return loaded.clip() == restPose ? "" : loaded.asset().clipLabels[loaded.clip()];
}

} // namespace rigkiln
