#pragma once

#include "core/assets/deform/deform.h"
#include "core/base/box.h"
#include "core/playback/vat/vat_clip.h"

#include <memory>

namespace rigkiln {

struct Vat;
struct VatDescriptor;

/// The bones that a vertex follows, heaviest first. The weights sum to 1.
struct BoneWeights {
    glm::vec4 bones{0};
    glm::vec4 weights{1, 0, 0, 0};

    bool operator==(const BoneWeights&) const = default;
};

/// What a bake's vertices look up beside its frames. An encoding uses one of the two at most.
struct VertexTables {
    std::span<const BoneWeights> weights; ///< The bone weights of each lookup texel.
    std::span<const std::uint32_t> words; ///< Words that start with the records of a packed bake.
};

/// What playing gives a vertex beside its position and its normal.
struct VertexLook {
    glm::vec3 colour{1};    ///< A factor on the mesh's own colour.
    float spriteRadius = 0; ///< It is above 0 for a sprite's corner, which the renderer turns to face the viewer.
};
/// One of the textures that hold a frame.
struct VatStream {
    /// The kind decides how a target's axes and unit apply to a texel.
    enum class Kind { Offset, Direction, Rotation };

    std::string_view name;
    Kind kind = Kind::Offset;
};

/// What a bake's frames hold, and how they are played; users call it the mode. This is the half that playback needs.
/// BakeEncoding adds the half that makes frames and files.
class Encoding {
public:
    struct Traits {
        std::string_view name;  ///< The encoding's name in flags and files, such as "vertex".
        std::string_view title; ///< The encoding's name for people.
        std::array<std::string_view, 2>
            texelNouns; ///< What one texel and several stand for, such as "bone" and "bones".

        std::vector<VatStream> streams; ///< All that it can have. A bake has the first so many.
        int channels = 3;               ///< The values that are used in a texel.

        /// A texel is a vertex's own delta from the mesh, so that it moves along a line between frames.
        bool storesDeltas = false;
        /// A frame can hold any pose, so that only rounding keeps it from the source.
        bool isLossless = false;
        /// The frames can hold normals and tangents of the vertices' own.
        bool storesNormals = false;
        /// The textures hold a stream of words, with frames at uneven times, and not a row of texels for each frame.
        /// Such a bake is made whole for a budget, and not frame by frame.
        bool isPacked = false;
        /// Each vertex has a lookup UV of its own in the mesh's file, by which it is known if the mesh is reordered.
        bool hasVertexLookups = true;
        /// The number by which render/shaders/vat.glsl chooses this encoding's own file.
        std::uint32_t shader = 0;
    };

    explicit Encoding(Traits traits) : traits_(std::move(traits)) {}
    Encoding(const Encoding&) = delete;
    Encoding& operator=(const Encoding&) = delete;
    virtual ~Encoding() = default;

    [[nodiscard]] const Traits& traits() const { return traits_; }
    [[nodiscard]] std::string_view name() const { return traits_.name; }

    /// The number of texels in a frame that hold data.
    [[nodiscard]] virtual int usedTexels(const VatDescriptor& descriptor) const = 0;
    /// The size of the table that vertices look up beside the frames, or 0 if there is none.
    [[nodiscard]] virtual std::int64_t tableBytes(const VatDescriptor& /*descriptor*/) const { return 0; }

    /// Plays a vertex of `mesh`, which has lookup UVs, as a decoder does. Its normal is not normalised.
    [[nodiscard]] virtual PosedVertex play(const Vat& vat, const Mesh& mesh, int vertex,
                                           const FrameBlend& blend) const = 0;
    [[nodiscard]] virtual VertexLook look(const Vat& /*vat*/, const Mesh& /*mesh*/, int /*vertex*/,
                                          const FrameBlend& /*blend*/) const {
        return {};
    }
    [[nodiscard]] virtual glm::vec3 positionIn(const Vat& vat, const Mesh& mesh, int vertex, int frame) const {
        return play(vat, mesh, vertex, {frame, frame}).position;
    }
    /// The furthest that the rounding of the other streams moves a vertex of a mesh that lies within `rest`.
    [[nodiscard]] virtual float extraRounding(PixelFormat /*format*/, const Box& /*rest*/) const { return 0; }

private:
    Traits traits_;
};

} // namespace rigkiln
