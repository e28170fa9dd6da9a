#include "core/assets/retarget/merge_clips.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace rigkiln {

namespace {

/// Fails if two clips set the same property of a node, or with `byNode`, any of its properties.
Result<> checkApart(const Rig& rig, bool byNode) {
    std::map<std::pair<int, Property>, std::size_t> owners;
    for (std::size_t clip = 0; clip < rig.clips.size(); ++clip) {
        for (const Channel& channel : rig.clips[clip].channels) {
            const bool isMorph = channel.property == Property::MorphWeights;
            const std::size_t owner =
                owners.try_emplace({channel.target, byNode && !isMorph ? Property::Rotation : channel.property}, clip)
                    .first->second;
            if (owner != clip) {
                const std::vector<std::string> labels = clipLabels(rig.clips);
                return fail(R"(the clips cannot be merged: "{}" and "{}" both move "{}")", labels[owner], labels[clip],
                            isMorph ? rig.meshes[channel.target].name : rig.nodes[channel.target].name);
            }
        }
    }
    return {};
}

} // namespace

Result<> mergeClips(Rig& rig) {
    RK_CHECK(checkApart(rig, false));
    if (rig.clips.size() < 2) {
        return {};
    }
    if (rig.hasCaches()) {
        return fail("the clips cannot be merged, since one is a cache");
    }
    Clip whole{rig.name};
    for (Clip& clip : rig.clips) {
        for (Channel& channel : clip.channels) {
            std::ranges::for_each(channel.times, [&](float& time) { time += clip.start; });
            whole.channels.push_back(std::move(channel));
        }
    }
    startAtZero(whole);
    for (const Clip& clip : rig.clips) { // A clip may hold its last pose after its last key.
        whole.duration = std::max(whole.duration, clip.start + clip.duration - whole.start);
    }
    rig.clips = {std::move(whole)};
    return {};
}

bool hasSplitClips(const Rig& rig) {
    return rig.clips.size() >= 3 &&
           std::ranges::none_of(rig.clips, [](const Clip& clip) { return clip.channels.empty(); }) &&
           checkApart(rig, true);
}

} // namespace rigkiln
