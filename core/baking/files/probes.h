#pragma once

#include "core/baking/bake/baker.h"

namespace rigkiln {

/// A texel whose value is known. A few for each page, kept in the manifest, let `verify` tell what was done to a
/// texture without the rig.
struct Probe {
    int stream = 0;
    int frame = 0;      ///< The frame's index within the whole bake.
    int texel = 0;      ///< The texel's index within the frame.
    glm::vec3 value{0}; ///< The value in our axes and unit; a whole normal if the files have those.
};

/// The places of a page's probes, in the order that the manifest keeps their values.
[[nodiscard]] std::vector<Probe> probePlaces(const VatDescriptor& descriptor, std::size_t page);

/// The values of a page's probes, as the baker's files will hold them.
[[nodiscard]] Result<std::vector<glm::vec3>> takeProbes(const Baker& baker, const TexelCoding& coding,
                                                        std::size_t page);

/// The positions of the vertices that look up a few chosen texels; NaN for a texel that no vertex looks up.
[[nodiscard]] std::vector<glm::vec3> takeMeshProbes(const VatDescriptor& descriptor, const Rig& mesh);

} // namespace rigkiln
