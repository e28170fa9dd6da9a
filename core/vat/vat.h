#pragma once

#include "core/deform/deform.h"
#include "core/vat/shape.h"

namespace rigkiln {

/// The two frames that a phase lies between, and the share of the second.
struct FrameBlend {
    int first = 0;
    int second = 0;
    float share = 0;
};

/// `phase` runs from 0 at the first of `frames` to 1 at the last. There is no blend from the last to the first.
[[nodiscard]] FrameBlend blendAt(float phase, FrameRange frames);

/// The bones that a vertex follows, heaviest first. The weights sum to 1.
struct BoneWeights {
    glm::vec4 bones{0};
    glm::vec4 weights{1, 0, 0, 0};

    bool operator==(const BoneWeights&) const = default;
};

/// A bone's two texels.
struct BoneTexels {
    glm::vec4 translation; ///< With a uniform scale in w.
    glm::vec4 rotation;    ///< A quaternion, x y z w.
};

/// The bone `share` of the way between two frames: translation and scale along a line, and rotation along the
/// shorter chord, normalised. A zero quaternion does not turn.
[[nodiscard]] glm::mat4 boneMatrix(const BoneTexels& from, const BoneTexels& to, float share);

/// A bake in memory, ready to play. Whatever its files' conventions, it is in our axes and units.
struct Vat {
    VatShape shape;
    /// What the texels move, in the world. Mesh::secondUvs holds the lookup UVs of VatShape::lookups.
    std::shared_ptr<const Rig> mesh;
    // RGBA in the shape's held format, frame after frame with no break between pages: deltas with alpha 1, or bones.
    QByteArray positions;
    QByteArray normals;
    std::vector<BoneWeights> weights;   ///< With bones, for each texel of the lookups.
    std::optional<BakeSettings> recipe; ///< What it was baked with, if that is known.

    /// `stream` is `positions` or `normals`; `index` counts texels through the frame.
    [[nodiscard]] glm::vec4 texel(const QByteArray& stream, int frame, std::size_t index) const;
    /// A vertex of `rest`, which has lookup UVs, as a decoder plays it. Its normal is not normalised.
    [[nodiscard]] PosedVertex play(const Mesh& rest, int vertex, const FrameBlend& blend) const;
    /// Appends where the vertices of `rest` are in a frame.
    void appendPositions(const Mesh& rest, int frame, std::vector<glm::vec3>& out) const;
};

} // namespace rigkiln
