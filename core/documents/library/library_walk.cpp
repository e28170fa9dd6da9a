#include "core/documents/library/library_walk.h"

namespace rigkiln {
namespace {

/// Shows another clip, by default halfway through it, since the first frames of many clips are the same pose.
Result<LoadedScene> withClip(const LoadedScene& loaded, int clip, std::optional<double> time,
                             const Progress& progress) {
    Scene scene = loaded.scene();
    scene.clip = loaded.asset().clipLabels[clip];
    scene.restPose = false;
    scene.time = time.value_or(loaded.asset().clipDurations[clip] / 2);
    return LoadedScene::build(scene, &loaded, nullptr, progress);
}

Result<> visitSource(const LibraryWalk& walk, std::size_t index,
                     const std::function<Result<>(const LibraryClip&)>& visit, const Progress& progress) {
    const LibrarySource& source = walk.sources[index];
    const Result<LoadedScene> first = source.error ? std::unexpected(*source.error) : walk.load(source);
    // A library's folders often hold files of clips beside the characters that they are for.
    const bool isPassedOver = !first && first.error().kind == Error::Kind::OnlyClips && source.isFromFolder;
    if (walk.onLoaded && (first || isPassedOver)) {
        walk.onLoaded(source, first);
    }
    if (!first) { // Each shard that tried says so, since another machine may have read the file and done only its part.
        return isPassedOver ? Result<>() : visit({source, "", first});
    }
    const std::vector<std::string>& labels = first->asset().clipLabels;
    if (!walk.allClips || labels.empty()) {
        return walk.shard.contains(index) ? visit({source, clipLabelOf(*first), first}) : Result<>();
    }
    for (int clip = 0; clip < std::ssize(labels); ++clip) {
        if (!walk.splitsClips() || walk.shard.contains(index + clip)) {
            RK_CHECK(visit({source, labels[clip], withClip(*first, clip, walk.time, progress)}));
        }
    }
    return {};
}

} // namespace

Result<> LibraryWalk::forEachClip(const std::function<Result<>(const LibraryClip&)>& visit,
                                  const Progress& progress) const {
    for (std::size_t i = 0; i < sources.size(); ++i) {
        RK_CHECK(carryOn(progress));
        if (splitsClips() || shard.contains(i)) {
            RK_CHECK(visitSource(*this, i, visit, progress));
        }
    }
    return {};
}

} // namespace rigkiln
