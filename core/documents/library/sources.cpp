#include "core/documents/library/sources.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/documents/compare/baseline.h"
#include "core/documents/samples/samples.h"

namespace rigkiln {
namespace {

Path workingFolder() {
    return absolutePath("x").parent_path();
}

QString caseFolded(const std::string& text) {
    return QString::fromStdString(text).toCaseFolded();
}

} // namespace

std::string relativeIfInside(const std::string& path) {
    const Path relative = toPath(path).lexically_normal().lexically_relative(workingFolder());
    return toPath(path).is_absolute() && !relative.empty() && *relative.begin() != ".." ? toText(relative) : path;
}

std::string assetNameOf(const std::string& source) {
    if (source.starts_with(samplePrefix)) {
        return source;
    }
    Path name;
    for (const Path& part : absolutePath(toPath(source)).lexically_proximate(workingFolder()).relative_path()) {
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
        const auto [first, isNew] = firsts.try_emplace(caseFolded(toText(baselineFolderOf(own.asset))), own.source);
        if (!isNew && absolutePath(toPath(first->second)) == absolutePath(toPath(own.source))) {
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

Result<LoadedScene> withClip(const LoadedScene& loaded, int clip, std::optional<double> time,
                             const Progress& progress) {
    Scene scene = loaded.scene();
    scene.clip = loaded.asset().clipLabels[clip];
    scene.restPose = false;
    scene.time = time.value_or(loaded.asset().clipDurations[clip] / 2);
    return LoadedScene::build(scene, &loaded, nullptr, progress);
}

std::string clipLabelOf(const LoadedScene& loaded) {
    return loaded.clip() == restPose ? "" : loaded.asset().clipLabels[loaded.clip()];
}

Path baselineFolderOf(const std::string& asset) {
    std::string name = asset;
    std::ranges::replace(name, ':', '_'); // Windows does not allow the colon of a sample's name.
    return toPath(name);
}

Path baselineFileOf(const std::string& asset, std::span<const std::string> clipLabels, int clip) {
    std::string name = "rest-pose";
    if (clip != restPose) {
        const std::string& label = clipLabels[clip];
        const bool isAlone =
            std::ranges::count(clipLabels, caseFolded(label), caseFolded) == 1 && caseFolded(label) != caseFolded(name);
        // Two labels can give one file name, so a digest keeps them apart where that could happen.
        name =
            fileNamePart(label) == label && isAlone ? label : fileNamePart(label) + '-' + digestOf(label).substr(0, 6);
    }
    return baselineFolderOf(asset) / toPath(name + std::string(baselineExtension));
}

} // namespace rigkiln
