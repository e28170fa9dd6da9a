#pragma once

#include "core/assets/rig/mesh.h"
#include "core/base/progress.h"

// What bones leave of soft motion is often a few shapes that come and go. They are its principal components (Alexa and
// Müller, "Representing Animations by Principal Components", 2000), taken before skinning so that they are ordinary
// morphs. Each is found by power iteration on the vertices that are still too far off, and a vertex takes only as many
// as it needs.
namespace rigkiln {

/// What would have to be added to each vertex's position and normal at rest, in each frame, for its bones to get it
/// right.
class SkinResiduals {
public:
    /// The most vertices times frames that may be held.
    static constexpr std::int64_t maxSize = 12'000'000;

    SkinResiduals(std::size_t vertexCount, std::size_t frameCount)
        : frameCount_(frameCount), values_(vertexCount * 6 * frameCount) {}

    void set(std::size_t vertex, std::size_t frame, glm::vec3 position, glm::vec3 normal);
    [[nodiscard]] std::size_t vertexCount() const { return values_.size() / (6 * frameCount_); }
    [[nodiscard]] std::size_t frameCount() const { return frameCount_; }
    /// One of a vertex's six numbers, through all frames.
    [[nodiscard]] std::span<float> curve(std::size_t vertex, int component) {
        return std::span(values_).subspan((6 * vertex + component) * frameCount_, frameCount_);
    }

private:
    std::size_t frameCount_;
    std::vector<float> values_;
};

struct PrincipalShapes {
    std::vector<std::vector<float>> weights; ///< Each shape's weight in each frame, from -1 to 1.
    /// Each vertex's deltas, which are those of the first so many shapes.
    std::vector<std::vector<MorphDelta>> deltas;
    std::size_t unfinished = 0; ///< The number of vertices that the shapes do not bring within the limits.
};

/// What becomes of a vertex that the shapes do not bring within the limits.
enum class Unfinished {
    LosesDeltas, ///< It will get a correction of its own instead.
    KeepsDeltas, ///< Nothing else will help it. The shapes then serve all positions first, and normals with what is
                 ///< left.
};

/// Finds up to `maxShapes` that bring the vertices within `maxError`, and their normals within `maxChord`.
[[nodiscard]] Result<PrincipalShapes> findPrincipalShapes(SkinResiduals residuals, float maxError, float maxChord,
                                                          int maxShapes, Unfinished unfinished,
                                                          const Progress& progress);

} // namespace rigkiln
