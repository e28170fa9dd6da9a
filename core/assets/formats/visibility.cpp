#include "core/assets/formats/visibility.h"

namespace rigkiln {

void AnimatedVisibility::addKeys(int node, std::size_t clip, const Channel& keys) {
    keys_.emplace(node, std::pair(clip, keys));
}

void AnimatedVisibility::hideWith(Mesh& mesh, int node, bool isVisibleAtRest) {
    if (!mesh.joints.empty()) {
        rig_.note("unsupported-channel",
                  formatted("the visibility of the skinned mesh \"{}\" is animated, which is not played", mesh.name));
        return;
    }
    rig_.nodes.push_back(
        {rig_.nodes[node].name + " (visibility)", mesh.node, {.scale = glm::vec3(isVisibleAtRest ? 1 : 0)}});
    mesh.node = static_cast<int>(rig_.nodes.size()) - 1;
    const auto [first, last] = keys_.equal_range(node);
    for (const auto& [clip, keys] : std::ranges::subrange(first, last) | std::views::values) {
        Channel& channel = rig_.clips[clip].channels.emplace_back(mesh.node, Property::Scale, Interpolation::Step);
        for (const auto& [time, value] : std::views::zip(keys.times, keys.values)) {
            channel.addKey(time, {.scale = glm::vec3(value != 0 ? 1 : 0)});
        }
    }
}

} // namespace rigkiln
