#include "core/import/merge_clips.h"

#include "core/base/text.h"

#include <deque>
#include <map>
#include <set>

namespace rigkiln {
namespace {

/// For each of `from`, the index of its namesake in `to`, or -1.
template <class Named>
std::vector<int> matchByName(const std::vector<Named>& from, const std::vector<Named>& to) {
    std::map<std::string, std::deque<int>> unmatched;
    for (int i = 0; i < std::ssize(to); ++i) {
        unmatched[to[i].name].push_back(i);
    }
    std::vector<int> matches;
    for (const Named& item : from) {
        std::deque<int>& namesakes = unmatched[item.name];
        matches.push_back(namesakes.empty() ? -1 : namesakes.front());
        if (!namesakes.empty()) {
            namesakes.pop_front();
        }
    }
    return matches;
}

} // namespace

Result<> mergeClips(const Rig& donor, Rig& rig) {
    if (donor.clips.empty()) {
        return fail("it holds no clip");
    }
    const std::vector<int> nodes = matchByName(donor.nodes, rig.nodes);
    const std::vector<int> meshes = matchByName(donor.meshes, rig.meshes);
    std::set<std::string> strays;
    std::vector<Clip> clips;
    bool matched = false;
    for (const Clip& source : donor.clips) {
        Clip& clip = clips.emplace_back(source.name.empty() ? donor.name : source.name, source.duration);
        for (Channel channel : source.channels) {
            const bool morph = channel.property == Property::MorphWeights;
            const int target = (morph ? meshes : nodes)[channel.target];
            if (target < 0 || (morph && std::ssize(rig.meshes[target].morphTargets) != channel.width)) {
                strays.insert(morph ? donor.meshes[channel.target].name : donor.nodes[channel.target].name);
                continue;
            }
            channel.target = target;
            clip.channels.push_back(std::move(channel));
            matched = true;
        }
    }
    if (!matched) {
        return fail("none of the nodes that it animates has a namesake in \"{}\"", rig.name);
    }
    if (!strays.empty()) {
        rig.note("unmatched-channel", std::format(R"("{}" animates {} with no match in the rig, such as "{}")",
                                                  donor.name, counted(std::ssize(strays), "node"), *strays.begin()));
    }
    rig.clips.insert(rig.clips.end(), std::move_iterator(clips.begin()), std::move_iterator(clips.end()));
    return {};
}

} // namespace rigkiln
