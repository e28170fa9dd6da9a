#include "core/documents/library/baseline_folder.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/documents/samples/samples.h"

namespace rigkiln {
namespace {

QString inOneCase(const std::string& text) {
    return QString::fromStdString(text).toCaseFolded();
}

bool liesUnder(const Path& path, const Path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

} // namespace

BaselineFolder::BaselineFolder(const Path& root) : root_(root) {
    const Path absolute = absolutePath(root / "x").parent_path();
    for (const Path& file : listFolder(absolute, true).files) {
        if (extensionOf(file) == baselineExtension) {
            files_.push_back(file.lexically_relative(absolute));
        }
    }
    // A short clip may have had room for only one frame, so the baseline with the most frames tells best.
    constexpr int maxRead = 50;
    for (const Path& file : files_ | std::views::take(maxRead)) {
        if (const Result<Sampling> sampling = Baseline::samplingOf(root / file);
            sampling && (!usualSampling_ || sampling->frameCount > usualSampling_->frameCount)) {
            usualSampling_ = *sampling;
        }
    }
}

Path BaselineFolder::folderOf(const std::string& asset) {
    std::string name = asset;
    std::ranges::replace(name, ':', '_'); // Windows does not allow the colon of a sample's name.
    return toPath(name);
}

Path BaselineFolder::fileOf(const std::string& asset, std::span<const std::string> clipLabels, int clip) {
    std::string name = "rest-pose";
    if (clip != restPose) {
        const std::string& label = clipLabels[clip];
        const bool isAlone =
            std::ranges::count(clipLabels, inOneCase(label), inOneCase) == 1 && inOneCase(label) != inOneCase(name);
        // Two labels can give one file name, so a digest keeps them apart where that could happen.
        name =
            fileNamePart(label) == label && isAlone ? label : fileNamePart(label) + '-' + digestOf(label).substr(0, 6);
    }
    return folderOf(asset) / toPath(name + std::string(baselineExtension));
}

std::optional<Sampling> BaselineFolder::samplingFor(const Path& file) const {
    const Result<Sampling> sampling = Baseline::samplingOf(root_ / file);
    return sampling ? std::optional(*sampling) : usualSampling_;
}

void BaselineFolder::noteClips(const std::string& asset, std::span<const std::string> clipLabels, bool hasMesh) {
    std::set<Path>& expected = expected_[folderOf(asset)];
    for (int clip = restPose; hasMesh && clip < std::ssize(clipLabels); ++clip) {
        expected.insert(fileOf(asset, clipLabels, clip));
    }
}

std::vector<LibraryCase> BaselineFolder::findOrphans(std::span<const LibrarySource> sources,
                                                     std::span<const std::string> searched) const {
    std::set<Path> known;
    for (const LibrarySource& source : sources) {
        known.insert(folderOf(source.asset));
    }
    for (const Sample& sample : samples()) {
        known.insert(folderOf(std::string(sample.source)));
    }
    std::vector<Path> folders;
    for (const std::string& source : searched) {
        if (isFolder(toPath(source))) {
            folders.push_back(folderOf(assetNameOf(source)));
        }
    }
    std::vector<LibraryCase> orphans;
    for (const Path& file : files_) {
        const Path asset = file.parent_path();
        const char* lost = nullptr;
        if (const auto expected = expected_.find(asset);
            expected != expected_.end() && !expected->second.contains(file)) {
            lost = expected->second.empty() ? "mesh" : "clip";
        } else if (!known.contains(asset) && !isPresent(asset) &&
                   std::ranges::any_of(folders, std::bind_front(liesUnder, asset))) {
            lost = "asset";
        }
        if (lost != nullptr) {
            orphans.push_back(
                {.asset = toText(asset),
                 .clip = toText(file.stem()),
                 .status = CaseStatus::Failed,
                 .summary = formatted("it has a baseline, but the {} is gone; if that is intended, delete {}", lost,
                                      toText(root_ / file))});
        }
    }
    return orphans;
}

std::string digestIfPresent(const Path& file) {
    return isPresent(file) ? FileRecord::measure(file.parent_path(), toText(file.filename())).digest : "";
}

} // namespace rigkiln
