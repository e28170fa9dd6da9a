#pragma once

#include "core/rig/rig.h"
#include "core/scene/scene.h"

namespace rigkiln {

/// A built-in scene, made by code.
struct Sample {
    std::string_view source; ///< "sample:NAME".
    std::string_view title;
    Rig (*makeRig)();
    void (*setUp)(Scene&);
    float yaw = Camera().yaw; ///< Of the side that it is best seen from.
};

[[nodiscard]] std::span<const Sample> samples();

[[nodiscard]] Result<Scene> sampleScene(const std::string& source);
[[nodiscard]] Result<Rig> sampleRig(const std::string& source);

} // namespace rigkiln
