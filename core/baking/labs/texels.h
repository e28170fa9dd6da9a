#pragma once

#include "core/assets/formats/labs/layout.h"
#include "core/baking/sources/animation_source.h"

namespace rigkiln::labs {

/// The frames of one clip that are exported.
struct ExportedFrames {
    const AnimationSource* source = nullptr;
    ClipSection section;
    std::string clip; ///< The clip's label.
    int count = 0;
    float fps = 0;
    bool loops = false; ///< The frame after the last is the first.
    float maxError = 0;
    std::int64_t maxTexels = 0;

    [[nodiscard]] Instant at(float frame) const { return {&section, std::min(frame / fps, section.duration())}; }
    /// Fails if this many texels do not fit a texture.
    [[nodiscard]] Result<> checkFits(std::int64_t texels) const;
};

/// What an export's textures hold, in our axes. Its elements are vertices, pieces, corners or particles.
struct Texels {
    Mode mode = Mode::Soft;
    Rig mesh;                            ///< It has the UV sets of its mode, but for the lookups.
    std::vector<std::uint32_t> elements; ///< The element of each vertex, through the meshes.
    int elementCount = 0;
    Box bounds;
    float largestScale = 1;
    float mostTurns = 1;
    bool startsAsMesh = true; ///< In rigid mode, the first frame leaves the mesh as it is.
    // These have each element in each frame. A fluid has the points of all its frames instead.
    std::vector<glm::vec4> positions;
    std::vector<glm::vec4> rotations;
    std::vector<glm::vec4> colours;
    std::vector<std::uint32_t> points; ///< The point of each of a fluid's corners in each frame.
};

/// Encodes the frames in the mode that fits their motion.
[[nodiscard]] Result<Texels> encodeTexels(const ExportedFrames& frames, const Progress& progress);

/// Encodes them as rigid pieces, or gives nothing if they are not that.
[[nodiscard]] Result<std::optional<Texels>> encodePieces(const ExportedFrames& frames, const Progress& progress);

} // namespace rigkiln::labs
