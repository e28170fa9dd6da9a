#pragma once

#include "core/vat/baker.h"

namespace rigkiln {

/// A texel whose value is known. A few for each page, kept in the manifest, let `verify` tell what was done to a
/// texture without the rig.
struct Probe {
    int stream = 0;
    int frame = 0;      ///< Through the bake.
    int texel = 0;      ///< Through the frame.
    glm::vec3 value{0}; ///< In our axes and unit; a whole normal where the files have those.
};

/// The places of a page's probes, in the order that the manifest keeps their values.
[[nodiscard]] std::vector<Probe> probePlaces(const VatShape& shape, std::size_t page);

/// Their values, as the baker's files will hold them.
[[nodiscard]] Result<std::vector<glm::vec3>> takeProbes(const Baker& baker, const TexelCoding& coding,
                                                        std::size_t page);

/// Where the vertices are that look up a few texels; NaN for a texel that none does.
[[nodiscard]] std::vector<glm::vec3> takeMeshProbes(const VatShape& shape, const Rig& mesh);

} // namespace rigkiln
