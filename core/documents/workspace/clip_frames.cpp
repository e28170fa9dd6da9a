#include "core/documents/workspace/clip_frames.h"

#include "core/playback/vat/layout.h"

namespace rigkiln {
namespace {

BakeSettings atTimelineRate(BakeSettings settings, const Asset& asset, const std::string& label) {
    for (const auto& [own, clip] : std::views::zip(asset.clipLabels, asset.rig->clips)) {
        if (own == label && settings.fps == 0 && clip.sampleTimes.size() > 1) {
            settings.fps = static_cast<float>(clip.sampleTimes.size() - 1) / clip.duration;
        }
    }
    return settings;
}

} // namespace

std::pair<int, int> rangeInFrames(const BakeSettings& settings, const Asset& asset, const std::string& clip,
                                  float duration) {
    return framesOf(atTimelineRate(settings, asset, clip), clip, duration);
}

Result<> setRangeInFrames(BakeSettings& settings, const Asset& asset, const std::string& clip, float duration,
                          int first, int last) {
    BakeSettings changed = atTimelineRate(settings, asset, clip);
    RK_CHECK(setFrames(changed, clip, duration, first, last));
    settings.ranges = std::move(changed.ranges);
    return {};
}

} // namespace rigkiln
