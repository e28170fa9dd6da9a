#include "core/assets/retarget/add_clips.h"

#include "core/assets/retarget/conform.h"
#include "core/assets/retarget/match_names.h"
#include "core/assets/retarget/retarget.h"
#include "core/assets/rig/constraints.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

namespace rigkiln {
namespace {

template <class Named>
std::vector<int> matchByName(const std::vector<Named>& from, const std::vector<Named>& to) {
    return matchNames(namesOf(from), namesOf(to));
}

/// Puts a morph channel's weights in the order of `to`'s targets. False if one of them has no namesake.
bool reorderWeights(Channel& channel, const Mesh& from, const Mesh& to) {
    const std::vector<int> places = matchByName(from.morphTargets, to.morphTargets);
    if (std::ranges::contains(places, -1)) {
        return false;
    }
    const std::vector<float> given = std::exchange(channel.values, {});
    for (std::size_t value = 0; value < given.size() / places.size(); ++value) {
        const bool tangent = channel.interpolation == Interpolation::Cubic && value % 3 != 1;
        for (const MorphTarget& target : to.morphTargets) {
            channel.values.push_back(tangent ? 0 : target.restWeight);
        }
        for (std::size_t i = 0; i < places.size(); ++i) {
            channel.values[value * to.morphTargets.size() + places[i]] = given[value * places.size() + i];
        }
    }
    channel.width = static_cast<int>(to.morphTargets.size());
    return true;
}

/// Whether a clip's name is an exporter's default, which every clip gets unless the user names it.
bool isPlaceholder(std::string_view name) {
    return name.empty() || name == "Take 001" || name.contains("mixamo.com") || name == "Unreal Take";
}

/// The names of what a donor's clips animate, by whether the rig has it.
struct Coverage {
    std::set<std::string> matched;
    std::set<std::string> strays;
};

/// Gives channels the rig's targets, and drops those that have none. `nodes` and `meshes` have the rig's for each of
/// the donor's.
void redirect(std::vector<Channel>& channels, const Rig& donor, const Rig& rig, std::span<const int> nodes,
              std::span<const int> meshes, Coverage& coverage) {
    for (Channel& channel : std::exchange(channels, {})) {
        const bool isMorph = channel.property == Property::MorphWeights;
        const int target = isMorph ? meshes[channel.target] : nodes[channel.target];
        const bool fits =
            target >= 0 && (!isMorph || reorderWeights(channel, donor.meshes[channel.target], rig.meshes[target]));
        (fits ? coverage.matched : coverage.strays)
            .insert(isMorph ? donor.meshes[channel.target].name : donor.nodes[channel.target].name);
        if (fits) {
            channel.target = target;
            channels.push_back(std::move(channel));
        }
    }
}

/// Passes on those of the donor's own findings that bear on its clips.
void noteDonorsFindings(const Rig& donor, Rig& rig) {
    constexpr std::array<FindingCode, 7> codes{"approximate-import",  "broken-link",         "clip-left-out",
                                               "keys-outside-take",   "unsupported-channel", "unsupported-constraint",
                                               "unsupported-deformer"};
    for (const Finding& finding : donor.findings) {
        if (std::ranges::contains(codes, finding.code)) {
            rig.note(finding.code, formatted("\"{}\": {}", donor.name, finding.message));
        }
    }
}

void noteMatch(const SkeletonMatch& match, const Coverage& coverage, float unitRatio, Rig& rig) {
    const std::string& name = match.donor.rig().name;
    if (!coverage.strays.empty() && (match.isSame || !match.isHumanoid)) {
        rig.note("unmatched-channel", formatted(R"("{}" animates {} with no match in the rig: {})", name,
                                                counted(std::ssize(coverage.strays), "node"),
                                                listed(std::vector(coverage.strays.begin(), coverage.strays.end()))));
    }
    if (!match.isSame) {
        rig.note("retargeted", formatted(R"("{}" has another skeleton; its clips are carried over to {} of the rig)",
                                         name, counted(match.drivenCount(), "joint")));
    } else if (unitRatio != 1) {
        rig.note("clip-unit",
                 formatted(R"("{}" is in another unit than the rig, so its lengths were multiplied by {:.4g})", name,
                           unitRatio));
    }
    for (const std::string& doubt : match.doubts) {
        rig.note(
            "doubtful-match",
            formatted(R"("{}" may pose wrongly: {}; check its bone map (--bone-map, or Clip files in the Rig panel))",
                      name, doubt));
    }
}

} // namespace

Result<> addClips(const Rig& donor, Rig& rig, const BoneMap& map) {
    if (donor.clips.empty()) {
        return fail("it holds no clip");
    }
    if (donor.hasCaches()) {
        return fail("it is a cache with meshes of its own, which cannot move another's; open it by itself");
    }
    RK_TRY(match, matchSkeletons(rig, donor, map));
    const std::vector<int> nodes = match.targets();
    const std::vector<int> meshes = matchByName(donor.meshes, rig.meshes);
    const Conformer conformer(donor, rig, nodes);
    Coverage coverage;
    std::vector<Clip> clips = donor.clips;
    for (Clip& clip : clips) {
        clip.name = isPlaceholder(clip.name) ? donor.name : clip.name;
        conformer.conform(clip);
        redirect(clip.channels, donor, rig, nodes, meshes, coverage);
    }
    // Unrelated skeletons still share a name or two, such as "root".
    const auto& [matched, strays] = coverage;
    if (!match.isHumanoid && (matched.empty() || (map.empty() && strays.size() > 9 * matched.size()))) {
        return std::unexpected(
            Error{formatted("it is for another skeleton: {} of the {} nodes that it animates have a namesake in "
                            "\"{}\", and the two are not both humanoids; pair their joints in a bone map (--bone-map)",
                            matched.size(), matched.size() + strays.size(), rig.name),
                  Error::Kind::NeedsBoneMap});
    }
    const std::optional<Retargeter> retargeter = match.isSame ? std::nullopt : std::optional<Retargeter>(match);
    parallelEach(clips.size(), [&](std::size_t i) {
        if (retargeter) {
            std::erase_if(clips[i].channels,
                          [](const Channel& channel) { return channel.property != Property::MorphWeights; });
            clips[i].channels.append_range(retargeter->channelsOf(donor.clips[i]));
        }
        applyConstraints(rig, clips[i]);
    });
    noteDonorsFindings(donor, rig);
    noteMatch(match, coverage, conformer.unitRatio(), rig);
    rig.clips.append_range(clips | std::views::as_rvalue);
    return {};
}

} // namespace rigkiln
