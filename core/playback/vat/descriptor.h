#pragma once

#include "core/base/box.h"
#include "core/playback/vat/convention.h"
#include "core/playback/vat/encoding.h"
#include "core/playback/vat/layout.h"

namespace rigkiln {

/// The most frames that one bake may have, over all its clips.
inline constexpr int maxFrames = 1'000'000;

/// What a clip of the rest pose is called.
inline constexpr std::string_view restLabel = "(rest pose)";

/// How far from its source a bake may play.
struct ErrorBudget {
    /// A normal can turn over in no time, as where a triangle of cloth folds flat. Frames are not put nearer together
    /// than this many seconds for the sake of normals.
    static constexpr float minIntervalForNormals = 1e-3f;
    float maxError = 0;   ///< The distance allowed for a vertex, in world units; 0 if the bake does not record it.
    float maxDegrees = 0; ///< The angle allowed for a normal; 0 for any.
    bool isMet = false;   ///< The frames were chosen to meet it. Otherwise it is only what the bake is judged by.
    bool operator==(const ErrorBudget&) const = default;
};

/// What a packed bake is made of.
struct PackedContents {
    int trackCount = 0;
    int morphCount = 0;
    int correctedVertices = 0; ///< The number of vertices that have frames of their own.
    std::int64_t boneBytes = 0;
    std::int64_t morphBytes = 0; ///< The size of the shapes and their weights.
    std::int64_t correctionBytes = 0;

    // The rest describes a bake of a cache.
    int pieceCount = 0;        ///< The number of rigid pieces.
    int foundBoneCount = 0;    ///< The number of bones that were found from soft motion.
    int softVertices = 0;      ///< The number of vertices that are in no rigid piece, and whose triangles stay.
    int changingTriangles = 0; ///< The most triangles that the meshes whose topology changes have in any frame.
    int particleSlots = 0;
    int dynamicMeshes = 0;       ///< The number of meshes whose topology changes, or that are of particles.
    int colouredVertices = 0;    ///< The number of vertices whose colours change.
    std::int64_t pointBytes = 0; ///< The size of the points and lookups of changing meshes and particles.

    /// Whether some vertices find their points anew in each frame.
    [[nodiscard]] bool isDynamic() const { return dynamicMeshes > 0; }
    [[nodiscard]] bool isOfCache() const { return isDynamic() || pieceCount > 0 || softVertices > 0; }
    /// Whether a decoder must look for colours or sprites.
    [[nodiscard]] bool hasLooks() const { return isDynamic() || colouredVertices > 0; }
    bool operator==(const PackedContents&) const = default;
};

/// The frames that share a texture.
struct VatPage {
    FrameRange frames;
    int height = 0; ///< The number of rows, with padding and packed normals.

    bool operator==(const VatPage&) const = default;
};

/// Describes a bake: all of it but its mesh and texels.
struct VatDescriptor {
    const TexelConvention* convention = nullptr; ///< The target's convention, which lives as long as the program.
    const Encoding* encoding = nullptr;          ///< The encoding lives as long as the program too.
    PixelFormat format = PixelFormat::Exr16;
    RootMotion rootMotion = RootMotion::Keep;
    float fps = 0; ///< The frame rate asked for, or the highest that a clip needed for a budget.
    int vertexCount = 0;
    int boneCount = 0;
    int streamCount = 2; ///< The bake has the first so many of its encoding's streams.
    bool packed = false;
    VatLayout layout;  ///< The layout of a frame's vertices, or of its bones.
    VatLayout lookups; ///< The layout of the vertices; with bones, in the weights table.
    /// What a stored position of 0 and of 1 stand for, in the preset's axes and unit.
    Box range{glm::vec3(0), glm::vec3(1)};
    std::vector<VatClip> clips;
    std::vector<VatPage> pages;
    ErrorBudget budget;
    PackedContents contents;

    [[nodiscard]] const Encoding::Traits& traits() const { return encoding->traits(); }
    [[nodiscard]] bool isBanded() const { return convention->isBanded; }
    /// Whether positions are stored between 0 and 1.
    [[nodiscard]] bool isRemapped() const {
        return !traits().isPacked && (isPng(format) || convention->remapsPositions);
    }
    /// Whether the textures after the first hold normals and tangents as whole unit vectors, and not as deltas.
    [[nodiscard]] bool hasUnitNormals() const {
        return traits().storesDeltas && (isPng(format) || convention->hasUnitNormals);
    }
    /// Whether texels are stored just as they are played.
    [[nodiscard]] bool isPlain() const {
        return traits().storesDeltas && !hasUnitNormals() && !isRemapped() && convention->axes == glm::mat3(1) &&
               convention->unit == 1;
    }
    /// The number of values in a texel that hold data.
    [[nodiscard]] int channelCount() const { return traits().channels; }
    [[nodiscard]] std::string_view streamName(int stream) const { return traits().streams[stream].name; }

    /// The number of streams that playing gives a vertex: its position, and perhaps its normal and tangent.
    [[nodiscard]] int playedStreams() const { return traits().isPacked ? 2 : streamCount; }

    [[nodiscard]] int frameCount() const { return clips.empty() ? 0 : clips.back().frames.end(); }
    [[nodiscard]] std::size_t clipOf(int frame) const;
    [[nodiscard]] std::size_t pageOf(int frame) const;
    /// The row of a page that holds row `row` of one of its frames.
    [[nodiscard]] int rowOf(const VatPage& page, int stream, int frame, int row) const;

    /// How texels are held in memory: as half floats only where that loses nothing.
    [[nodiscard]] PixelFormat heldFormat() const { return isPlain() ? format : PixelFormat::Exr32; }
    /// The bytes that one frame of one stream takes in memory, as RGBA.
    [[nodiscard]] std::size_t frameBytes() const { return layout.texelsPerFrame() * 4 * channelBytes(heldFormat()); }
    /// The bytes that all textures take, as an engine holds them.
    [[nodiscard]] std::int64_t deviceBytes() const;

    bool operator==(const VatDescriptor&) const = default;
};

} // namespace rigkiln
