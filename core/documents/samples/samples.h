#pragma once

#include "core/assets/rig/rig.h"
#include "core/documents/project/scene.h"

namespace rigkiln {

/// A built-in scene, made by code.
struct Sample {
    std::string_view source; ///< The sample's source, as "sample:NAME".
    std::string_view title;
    Rig (*makeRig)();
    void (*setUp)(Scene&);
    float yaw = Camera().yaw; ///< The yaw, in radians, that it is best seen from.
};

[[nodiscard]] std::span<const Sample> samples();
/// Built-in meshes for a crowd to stand on. They are sources as the samples are.
[[nodiscard]] std::span<const Sample> scenerySamples();

[[nodiscard]] Result<Scene> sampleScene(const std::string& source);
[[nodiscard]] Result<Rig> sampleRig(const std::string& source);

} // namespace rigkiln
