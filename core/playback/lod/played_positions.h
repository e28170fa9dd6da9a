#pragma once

#include "core/playback/vat/vat.h"

namespace rigkiln {

/// Where a bake's vertices are in the frames of some clips. The vertices of all meshes are numbered through.
class PlayedPositions {
public:
    /// Decodes the bake's own meshes.
    PlayedPositions(const Vat& vat, std::span<const int> clips);

    /// Decodes one more mesh that plays from the same bake.
    void addMesh(const Vat& vat, const Mesh& mesh);

    std::vector<std::uint32_t> starts{0};       ///< Each mesh's first vertex, then the end.
    std::vector<std::uint32_t> twins;           ///< The mesh's first vertex that is in the same place in every frame.
    std::vector<std::vector<glm::vec3>> frames; ///< The positions in each frame; evenly thinned if there are too many.
    float stray = 0;                            ///< The furthest that a vertex moves to a frame that was left out.

private:
    std::vector<std::pair<int, bool>> bakeFrames_; ///< Each of the clips' frames, and whether `frames` has it.
};

} // namespace rigkiln
