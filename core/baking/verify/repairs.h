#pragma once

#include "core/assets/image/float_image.h"
#include "core/assets/rig/finding.h"
#include "core/baking/files/stored_bake.h"

namespace rigkiln {

/// A guess at what was done to a texture, as the way to undo it.
struct Repair {
    FindingCode fault; ///< The fault's code; empty for leaving the texture as it is.
    bool flipsRows = false;
    float (*curve)(float) = nullptr; ///< The function to apply to each stored channel, or null.
    glm::mat3 channels{1};           ///< Exchanges and reverses stored channels.
    glm::mat3 axes{1};               ///< Exchanges and reverses axes, after the channels are decoded.

    /// What happened to `file`, and the way out.
    [[nodiscard]] Finding describe(const std::string& file) const;
};

/// All repairs: first the one that changes nothing, and then every guess, likeliest first.
[[nodiscard]] std::span<const Repair> repairs();

/// The textures of one page, whole in memory.
class PageTexels {
public:
    /// Holds on to the bake.
    [[nodiscard]] static Result<PageTexels> read(const StoredBake& bake, std::size_t page);

    [[nodiscard]] FrameRange frames() const { return page_.frames; }
    /// A texel in our axes and unit, and for normals as the files have them: whole, or as deltas.
    [[nodiscard]] glm::vec3 at(int stream, int frame, int texel, const Repair& repair = {}) const;
    /// Whether the page has several frames, and those of a stream are all the same.
    [[nodiscard]] bool isStill(int stream) const { return frames().count > 1 && repeats(stream, *this); }
    /// Whether each frame of a stream is the same as the first frame of `other`.
    [[nodiscard]] bool repeats(int stream, const PageTexels& other) const;
    /// Whether a row of a frame is all black or all white. `count` is the number of its texels that are used.
    [[nodiscard]] bool isBlank(int stream, int frame, int row, int count) const;

private:
    const VatDescriptor* descriptor_ = nullptr;
    VatPage page_;
    std::vector<std::shared_ptr<const FloatImage>> images_; ///< The image of each stream.
    std::vector<glm::mat4> decodings_;
};

} // namespace rigkiln
