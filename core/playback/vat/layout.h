#pragma once

#include "core/assets/rig/frame_times.h"
#include "core/playback/vat/settings.h"

#include <glm/glm.hpp>

#include <span>
#include <vector>

namespace rigkiln {

/// Where a vertex's texel lies within a frame. A frame's rows stay together, and frames run down the page.
struct VatLayout {
    int width = 0; ///< The number of texels in a row.
    int rowsPerFrame = 0;

    [[nodiscard]] std::size_t texelsPerFrame() const { return static_cast<std::size_t>(width) * rowsPerFrame; }
    [[nodiscard]] glm::ivec2 texel(int vertex, int frame = 0) const {
        return {vertex % width, frame * rowsPerFrame + vertex / width};
    }

    /// The centre of a vertex's texel as a fraction of one frame, so that it holds for pages of any height.
    [[nodiscard]] glm::vec2 lookupUv(int vertex) const {
        return (glm::vec2(texel(vertex)) + 0.5f) / glm::vec2(width, rowsPerFrame);
    }
    /// The texel within a frame that a lookup UV points at.
    [[nodiscard]] glm::ivec2 texelAt(glm::vec2 uv) const {
        return glm::clamp(uv * glm::vec2(width, rowsPerFrame), glm::vec2(0), glm::vec2(width - 1, rowsPerFrame - 1));
    }

    /// The index within a frame of the texel that a lookup UV points at.
    [[nodiscard]] int indexAt(glm::vec2 uv) const {
        const glm::ivec2 at = texelAt(uv);
        return at.y * width + at.x;
    }

    bool operator==(const VatLayout&) const = default;
};

/// The fewest rows of at most `maxSize` texels, made even: the padding is under one texel a row.
[[nodiscard]] Result<VatLayout> chooseLayout(std::int64_t vertexCount, int maxSize);

/// A run of frames, numbered through the whole bake.
struct FrameRange {
    int first = 0;
    int count = 0;

    [[nodiscard]] int end() const { return first + count; }
    bool operator==(const FrameRange&) const = default;
};

/// Cuts consecutive clips into pages of at most `framesPerPage`. Only a clip that no page could hold is split.
[[nodiscard]] std::vector<FrameRange> paginate(std::span<const FrameRange> clips, int framesPerPage);

/// The first and last frame of a clip's range, as a bake of the whole clip at the settings' rate would number them.
[[nodiscard]] std::pair<int, int> framesOf(const BakeSettings& settings, const std::string& clip, float duration);

/// Sets a clip's range from frame numbers. It is kept in seconds, so that it outlasts a change of rate.
[[nodiscard]] Result<> setFrames(BakeSettings& settings, const std::string& clip, float duration, int first, int last);

} // namespace rigkiln
