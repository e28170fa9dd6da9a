#pragma once

#include "core/base/box.h"
#include "core/rig/rig.h"
#include "core/vat/layout.h"
#include "core/vat/settings.h"

#include <memory>

namespace rigkiln {

/// The most frames that one bake may have, over all its clips.
inline constexpr int maxFrames = 1'000'000;

struct VatClip {
    std::string name;
    float duration = 0; ///< Seconds from the first frame to the last.
    FrameRange frames;
    Box bounds; ///< Of every vertex in every frame, as stored.

    bool operator==(const VatClip&) const = default;
};

/// The kinds of texture in a bake.
enum class VatStream { Position, Normal, Tangent };
inline constexpr Names<VatStream, 3> vatStreams{{"position", "normal", "tangent"}};

/// The shape of a bake: all but its mesh and texels.
struct VatShape {
    VatFormat format = VatFormat::Exr16;
    float fps = 0; ///< As asked for. A clip's own rate is (frames - 1) / duration.
    int vertexCount = 0;
    int streamCount = 2; ///< The first so many of VatStream.
    VatLayout layout;
    std::vector<VatClip> clips;
    std::vector<FrameRange> pages;

    [[nodiscard]] int frameCount() const { return clips.empty() ? 0 : clips.back().frames.end(); }
    /// One frame of one stream, as RGBA.
    [[nodiscard]] std::size_t frameBytes() const { return layout.texelsPerFrame() * 4 * channelBytes(format); }
    /// All textures, as a device holds them.
    [[nodiscard]] std::int64_t deviceBytes() const {
        return static_cast<std::int64_t>(frameBytes()) * frameCount() * streamCount;
    }

    bool operator==(const VatShape&) const = default;
};

/// A bake in memory, ready to play.
struct Vat {
    VatShape shape;
    /// The rest pose in the world, with no joints to speak of. Mesh::secondUvs holds the lookup UVs.
    std::shared_ptr<const Rig> mesh;
    // Deltas as RGBA in the shape's format, frame after frame with no break between pages. Alpha is 1.
    QByteArray positions;
    QByteArray normals;

    /// The delta at a texel within a frame. `stream` is `positions` or `normals`.
    [[nodiscard]] glm::vec3 delta(const QByteArray& stream, int frame, glm::ivec2 texel) const;
    /// Appends where the vertices of `rest`, which has lookup UVs, are in a frame.
    void appendPositions(const Mesh& rest, int frame, std::vector<glm::vec3>& out) const;
};

/// The two frames that a phase lies between, counted within the clip, and the share of the second.
struct FrameBlend {
    int first = 0;
    int second = 0;
    float share = 0;
};

/// `phase` runs from 0 at the clip's first frame to 1 at its last. There is no blend from the last to the first.
[[nodiscard]] FrameBlend blendAt(float phase, int frameCount);

} // namespace rigkiln
