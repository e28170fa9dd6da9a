#pragma once

#include "core/base/box.h"
#include "core/base/result.h"

#include <cstdint>

namespace rigkiln {

struct CrowdSettings {
    static constexpr int mostInstances = 100'000;

    bool shown = false;
    int count = 1000;
    float spacing = 1; ///< Between neighbours, in lengths of the character's longest side.
    std::uint32_t seed = 1;

    bool operator==(const CrowdSettings&) const = default;
};

[[nodiscard]] Result<> validate(const CrowdSettings& settings);

struct Instance {
    glm::vec3 position;
    float phase; ///< 0 to 1 through the clip.
};

/// A square grid of instances at one instant. Each one's state is a closed form of these values and its index,
/// which render/shaders/vat.vert evaluates on the device.
struct Crowd {
    int count = 1;
    int columns = 1;
    float spacing = 0; ///< World units.
    std::uint32_t seed = 0;
    float phase = 0;       ///< Of the shared clock, 0 to 1.
    float phaseSpread = 0; ///< 1 gives each instance its own phase; 0 keeps them together.

    /// The first instance's place, such that the grid is centred on the origin.
    [[nodiscard]] glm::vec3 origin() const;
    [[nodiscard]] Instance instance(int index) const;
    /// The box around all instances, given that around one at the origin.
    [[nodiscard]] Box bounds(const Box& one) const;
};

/// `size` is the character's longest side. The clip loops, so `time` may be any number of seconds.
[[nodiscard]] Crowd placeCrowd(const CrowdSettings& settings, float size, double time, float duration);

} // namespace rigkiln
