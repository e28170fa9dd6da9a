#pragma once

#include "core/playback/crowd/place_list.h"
#include "core/playback/crowd/placing.h"
#include "core/playback/crowd/terrain.h"

namespace rigkiln {

/// What the files of a crowd's settings hold.
struct StagingInputs {
    const Terrain* terrain = nullptr; ///< If set, the crowd gains a last character and instance, which draw it.
    const PlaceList* list = nullptr;
};

struct StagedCrowd {
    Crowd crowd;
    std::vector<std::string> notes; ///< Where the crowd is not as it was asked for, and why.
};

/// The crowd of any placement at time 0. `size` is the main character's longest side.
[[nodiscard]] Result<StagedCrowd> stageCrowd(const CrowdSettings& settings, std::span<const CharacterSpec> specs,
                                             float size, const StagingInputs& inputs = {});

} // namespace rigkiln
