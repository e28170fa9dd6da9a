#include "core/assets/rig/cut.h"

#include "core/assets/rig/frame_times.h"
#include "core/base/text.h"

#include <algorithm>

namespace rigkiln {
namespace {

/// Drops the keys that lie beyond the nearest ones around a span of time, and counts the others from its start.
void trimChannel(Channel& channel, float from, float to) {
    const std::ptrdiff_t first =
        std::max<std::ptrdiff_t>(std::ranges::upper_bound(channel.times, from) - channel.times.begin() - 1, 0);
    const std::ptrdiff_t end =
        std::min(std::ranges::upper_bound(channel.times, to) - channel.times.begin() + 1, std::ssize(channel.times));
    const std::ptrdiff_t perKey = std::ssize(channel.values) / std::ssize(channel.times);
    channel.values = std::vector(channel.values.begin() + first * perKey, channel.values.begin() + end * perKey);
    channel.times = std::vector(channel.times.begin() + first, channel.times.begin() + end);
    std::ranges::for_each(channel.times, [from](float& time) { time -= from; });
}

Result<Clip> cutOut(Clip clip, const std::string& label, const ClipCut& cut) {
    const std::vector<float> times = cutFrameTimes(clip);
    if (cut.name.empty() || cut.first < 0 || cut.last < cut.first || cut.last >= std::ssize(times)) {
        return fail(R"(the cut "{}" is of frames {} to {}; it needs a name, and clip "{}" has frames 0 to {})",
                    cut.name, cut.first, cut.last, label, times.size() - 1);
    }
    const float from = times[cut.first];
    clip.name = cut.name;
    clip.start += from;
    clip.duration = times[cut.last] - from;
    std::ranges::for_each(clip.channels, [&](Channel& channel) { trimChannel(channel, from, times[cut.last]); });
    std::ranges::for_each(clip.caches, [&](CacheChannel& channel) { channel.start += channel.speed * from; });
    if (!clip.sampleTimes.empty()) {
        clip.sampleTimes.assign(times.begin() + cut.first, times.begin() + cut.last + 1);
        std::ranges::for_each(clip.sampleTimes, [from](float& time) { time -= from; });
    }
    return clip;
}

} // namespace

std::vector<float> cutFrameTimes(const Clip& clip) {
    if (!clip.sampleTimes.empty()) {
        return clip.sampleTimes;
    }
    const auto count =
        static_cast<int>(std::min<std::int64_t>(frameCountFor(clip.duration, usualSourceFps), maxSamples));
    std::vector<float> times(count);
    std::ranges::generate(times, [&, frame = 0]() mutable { return frameTime(frame++, count, clip.duration); });
    return times;
}

Result<> cutClips(Rig& rig, std::span<const ClipCut> cuts) {
    if (!cuts.empty() && rig.clips.empty()) {
        return fail("\"{}\" has no clip to cut", rig.name);
    }
    const std::vector<std::string> labels = clipLabels(rig.clips);
    std::vector<std::vector<Clip>> pieces(rig.clips.size());
    for (const ClipCut& cut : cuts) {
        if (std::ranges::count(cuts, cut.name, &ClipCut::name) > 1) {
            return fail("two cuts are named \"{}\"", cut.name);
        }
        RK_TRY(index, cut.clip.empty() ? 0 : findName(labels, cut.clip, "clip"));
        RK_TRY(piece, cutOut(rig.clips[index], labels[index], cut));
        pieces[index].push_back(std::move(piece));
    }
    for (auto [whole, own] : std::views::zip(rig.clips, pieces)) {
        if (own.empty()) {
            own.push_back(std::move(whole));
        }
    }
    rig.clips.assign_range(pieces | std::views::join | std::views::as_rvalue);
    return {};
}

Result<> setSourceFps(Rig& rig, float fps) {
    if (std::ranges::none_of(rig.clips, &Clip::lacksRate)) {
        return fail("\"{}\" has a rate of its own; a source rate is for PC2 files and OBJ sequences, which have none",
                    rig.name);
    }
    const float speed = fps / usualSourceFps;
    for (Clip& clip : rig.clips | std::views::filter(&Clip::lacksRate)) {
        clip.duration /= speed;
        std::ranges::for_each(clip.sampleTimes, [speed](float& time) { time /= speed; });
        std::ranges::for_each(clip.caches, [speed](CacheChannel& channel) { channel.speed = speed; });
    }
    return {};
}

} // namespace rigkiln
