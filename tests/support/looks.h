#pragma once

#include "core/documents/workspace/frames.h"

namespace rigkiln::test {

/// A square of `squareRig` that glows in a colour, and reflects nothing while the scene is `unlit`.
struct Pane {
    glm::vec4 colour; ///< Linear, with its alpha. Under 1, it is blended.
    float z = 0;
    float tilt = 0; ///< How much z grows with x.
};

[[nodiscard]] Rig panesRig(const std::vector<Pane>& panes);

/// A look with no light and no tone mapping, over black.
inline const Look unlit{.sunStrength = 0,
                        .skyStrength = 0,
                        .toneMapping = ToneMapping::None,
                        .backgroundColour = glm::u8vec3(0),
                        .floor = Floor::None};

/// A frame of 64 x 64 pixels that looks at the panes from 8 along +Z.
[[nodiscard]] Frame panesFrame(const std::vector<Pane>& panes, const Look& look = unlit);

} // namespace rigkiln::test
