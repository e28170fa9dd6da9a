#pragma once

#include "core/assets/rig/rig.h"

#include <map>

namespace rigkiln {

/// Plays keys that show and hide nodes. A mesh that a clip hides gets a node that is scaled to nothing meanwhile.
class AnimatedVisibility {
public:
    explicit AnimatedVisibility(Rig& rig) : rig_(rig) {}

    /// Adds keys of one number, which is 0 while `node` is hidden, to a clip.
    void addKeys(int node, std::size_t clip, const Channel& keys);
    [[nodiscard]] bool hasKeys(int node) const { return keys_.contains(node); }

    /// Makes a mesh vanish while `node` is hidden. Call it once all keys have been added, and before the rig is
    /// finished. A skinned mesh does not follow its node, so it gets a finding instead.
    void hideWith(Mesh& mesh, int node, bool isVisibleAtRest);

private:
    Rig& rig_;
    std::multimap<int, std::pair<std::size_t, Channel>> keys_; ///< The clip and the keys, by node.
};

} // namespace rigkiln
