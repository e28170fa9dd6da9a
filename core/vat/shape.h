#pragma once

#include "core/base/box.h"
#include "core/vat/layout.h"
#include "core/vat/preset.h"

namespace rigkiln {

/// The most frames that one bake may have, over all its clips.
inline constexpr int maxFrames = 1'000'000;

/// What a clip of the rest pose is called.
inline constexpr std::string_view restLabel = "(rest pose)";

struct VatClip {
    std::string name;
    float duration = 0; ///< Seconds from the first frame to the last.
    FrameRange frames;
    Box bounds;      ///< Of every vertex in every frame, as stored.
    float start = 0; ///< Seconds into the rig's clip.
    bool loops = false;
    float seam = 0;      ///< The furthest that a vertex ends from its start in the rig, less the root's travel.
    bool closed = false; ///< The seam was taken out.
    std::string root;    ///< The node whose travel over the ground is the clip's; empty if there is none.

    /// Its own frames a second.
    [[nodiscard]] float rate() const { return duration > 0 ? static_cast<float>(frames.count - 1) / duration : 0; }

    bool operator==(const VatClip&) const = default;
};

/// The frames that share a texture.
struct VatPage {
    FrameRange frames;
    int height = 0; ///< Rows, with padding and packed normals.

    bool operator==(const VatPage&) const = default;
};

/// The kinds of texture in a bake. With bones, the first holds translation and scale, and the second a quaternion.
enum class VatStream { Position, Normal, Tangent };
inline constexpr Names<VatStream, 3> vatStreams{{"position", "normal", "tangent"}};

/// The shape of a bake: all but its mesh and texels.
struct VatShape {
    Preset preset = Preset::Native;
    VatMode mode = VatMode::Vertices;
    VatFormat format = VatFormat::Exr16;
    RootMotion rootMotion = RootMotion::Keep;
    float fps = 0; ///< As asked for, or the highest that a budget needed.
    int vertexCount = 0;
    int boneCount = 0;
    int streamCount = 2; ///< The first so many of VatStream.
    bool packed = false;
    VatLayout layout;  ///< Of a frame: its vertices, or its bones.
    VatLayout lookups; ///< Of the vertices; with bones, in the table of their weights.
    /// What a stored position of 0 and of 1 stand for, in the preset's axes and unit.
    Box range{glm::vec3(0), glm::vec3(1)};
    std::vector<VatClip> clips;
    std::vector<VatPage> pages;

    [[nodiscard]] const Convention& convention() const { return conventionOf(preset); }
    [[nodiscard]] bool hasBones() const { return mode != VatMode::Vertices; }
    [[nodiscard]] bool isBanded() const { return convention().paging == Paging::OnePage; }
    /// Whether positions are stored between 0 and 1.
    [[nodiscard]] bool isRemapped() const { return isPng(format) || preset == Preset::OpenVat; }
    [[nodiscard]] bool hasUnitNormals() const { return !hasBones() && (isPng(format) || convention().unitNormals); }
    /// Whether texels are stored just as they are played.
    [[nodiscard]] bool isPlain() const { return !hasBones() && !hasUnitNormals(); }
    /// Those that hold data.
    [[nodiscard]] int channelCount() const { return hasBones() ? 4 : 3; }
    [[nodiscard]] std::string_view streamName(int stream) const;

    [[nodiscard]] int frameCount() const { return clips.empty() ? 0 : clips.back().frames.end(); }
    [[nodiscard]] std::size_t clipOf(int frame) const;
    [[nodiscard]] std::size_t pageOf(int frame) const;
    /// The row of a page that holds row `row` of one of its frames.
    [[nodiscard]] int rowOf(const VatPage& page, int stream, int frame, int row) const;

    /// How texels are held in memory: as half floats only where that loses nothing.
    [[nodiscard]] VatFormat heldFormat() const { return isPlain() ? format : VatFormat::Exr32; }
    /// One frame of one stream in memory, as RGBA.
    [[nodiscard]] std::size_t frameBytes() const { return layout.texelsPerFrame() * 4 * channelBytes(heldFormat()); }
    /// All textures, as an engine holds them.
    [[nodiscard]] std::int64_t deviceBytes() const;

    bool operator==(const VatShape&) const = default;
};

} // namespace rigkiln
