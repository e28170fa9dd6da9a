#pragma once

#include "core/assets/deform/deform.h"
#include "core/playback/vat/descriptor.h"

namespace rigkiln {

/// A bake in memory, ready to play. Whatever its files' conventions, it is in our axes and units.
struct Vat {
    VatDescriptor descriptor;
    /// The mesh that the texels move, in the world. Mesh::lookups holds the lookup UVs of VatDescriptor::lookups.
    std::shared_ptr<const Rig> mesh;
    // These are RGBA in the descriptor's held format, frame after frame with no break between pages: deltas with
    // alpha 1, or bones.
    QByteArray positions;
    QByteArray normals;
    std::vector<BoneWeights> weights; ///< The bone weights of each lookup texel; only with bones.
    // A packed bake has these two in place of all the above texels.
    std::vector<std::uint32_t> words;          ///< Its pages, end to end.
    std::vector<std::uint32_t> frameAddresses; ///< Where each frame starts among the words.

    std::optional<BakeSettings> recipe; ///< What it was baked with, if that is known.

    [[nodiscard]] VertexTables tables() const { return {weights, words}; }
    /// Gives a packed bake, which has its descriptor, the words of its pages. They must have been checked.
    void setWords(std::vector<std::uint32_t> pages);
    struct WordRange {
        std::size_t first = 0;
        std::size_t count = 0;
    };
    /// Where the values of the tracks that move lie among the words, in a frame of a packed bake.
    [[nodiscard]] WordRange valuesIn(int frame) const;

    /// One texel of a frame. `stream` is `positions` or `normals`, and `index` counts texels through the frame.
    [[nodiscard]] glm::vec4 texel(const QByteArray& stream, int frame, std::size_t index) const;
    /// A vertex of `rest`, which has lookup UVs, as a decoder plays it. Its normal is not normalised.
    [[nodiscard]] PosedVertex play(const Mesh& rest, int vertex, const FrameBlend& blend) const {
        return descriptor.encoding->play(*this, rest, vertex, blend);
    }
    [[nodiscard]] VertexLook look(const Mesh& rest, int vertex, const FrameBlend& blend) const {
        return descriptor.encoding->look(*this, rest, vertex, blend);
    }
    /// The box around the mesh at rest. Particles have no place there, so with those it is that of the first clip.
    [[nodiscard]] Box restBounds() const;
    /// Appends where the vertices of `rest` are in a frame.
    void appendPositions(const Mesh& rest, int frame, std::vector<glm::vec3>& out) const;
};

} // namespace rigkiln
