#pragma once

#include "render/crowd/device_crowd.h"
#include "render/model/model.h"

namespace rigkiln::gpu {

/// What every pass of one view draws from.
struct Subject {
    const Model& model;
    const DeviceCrowd* crowd = nullptr;
    ViewKind viewKind = ViewKind::Camera;
    /// The view's uniforms come first, then the camera's lights and the crowd's bindings, where there are any.
    std::vector<Binding> bindings;

    /// Whether the compute rasteriser draws some of it.
    [[nodiscard]] bool usesCompute() const { return crowd != nullptr && crowd->statistics().crossover > 0; }
};

} // namespace rigkiln::gpu
