#pragma once

#include "core/assets/deform/deltas.h"
#include "core/assets/image/planes.h"
#include "core/base/aligned.h"
#include "core/playback/vat/descriptor.h"

namespace rigkiln {

/// A few frames, with a plane of floats for each channel of each stream. Reuse one to reuse its memory.
class FrameBlock {
public:
    /// Frames that a block should have: whole SIMD vectors, and whole 16-row chunks of an EXR.
    static constexpr int usualFrames = 16;

    /// Makes room, and keeps nothing. Only a `wide` block has tangents, or a fourth channel.
    void reshape(int frames, std::size_t texels, bool wide);
    /// Makes room for frames of a bake, and keeps nothing.
    void reshape(int frames, const VatDescriptor& descriptor) {
        reshape(frames, descriptor.layout.texelsPerFrame(), isWide(descriptor));
    }
    /// Zeroes every plane from texel `first` on.
    void clearFrom(std::size_t first) const;

    [[nodiscard]] int frames() const { return frames_; }
    [[nodiscard]] std::size_t texels() const { return texels_; }
    [[nodiscard]] float* plane(int stream, int frame, int channel) const {
        if (channel == 3) {
            return tangents().plane(frame, stream);
        }
        return stream == 2 ? tangents().plane(frame, 3 + channel) : deltas().plane(frame, 3 * stream + channel);
    }
    [[nodiscard]] Planes planes(int stream, int frame) const {
        return {plane(stream, frame, 0), plane(stream, frame, 1), plane(stream, frame, 2)};
    }
    /// The first `channels` of a texel; a missing fourth is 1.
    [[nodiscard]] glm::vec4 texel(int stream, int frame, std::size_t index, int channels = 3) const;
    void setTexel(int stream, int frame, std::size_t index, glm::vec4 value, int channels = 3) const;

    /// Positions and normals, as the deforming kernel writes them.
    [[nodiscard]] DeltaPlanes deltas() const { return {memory_.data(), stride_}; }
    /// Tangents in the normals' places. The positions' places hold the fourth channels.
    [[nodiscard]] DeltaPlanes tangents() const { return {deltas().plane(frames_, 0), stride_}; }

    [[nodiscard]] static std::size_t bytesFor(int frames, const VatDescriptor& descriptor);
    /// The number of frames for a block of which every thread has one: fewer than usual where they are very large.
    [[nodiscard]] static int framesFor(const VatDescriptor& descriptor);

private:
    [[nodiscard]] static bool isWide(const VatDescriptor& descriptor) {
        return descriptor.channelCount() > 3 || descriptor.streamCount > 2;
    }

    int frames_ = 0;
    int planeCount_ = 0;
    std::size_t texels_ = 0;
    std::size_t stride_ = 0;
    AlignedArray<float> memory_;
};

/// Fills a block with frames of a bake as they are played: deltas or bones, in our axes. Use one from one thread.
using FrameSource = std::function<Result<>(FrameRange frames, FrameBlock& block)>;

/// Makes a source for each thread that asks.
using FrameSources = std::function<FrameSource()>;

/// Reads `frames` on all threads, a block at a time. `visit` is given the block and its first frame.
[[nodiscard]] Result<> forEachBlock(const VatDescriptor& descriptor, FrameRange frames, const FrameSources& sources,
                                    const std::function<void(const FrameBlock&, int)>& visit);

} // namespace rigkiln
