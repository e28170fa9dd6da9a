#include "core/playback/vat/frame_block.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <algorithm>

namespace rigkiln {

namespace {

std::size_t strideFor(std::size_t texels) {
    constexpr std::size_t line = cacheLine / sizeof(float);
    // An odd number of lines keeps the planes from competing for the same cache sets.
    return (divideUp(texels, line) | 1) * line;
}

} // namespace

void FrameBlock::reshape(int frames, std::size_t texels, bool wide) {
    frames_ = frames;
    planeCount_ = frames * DeltaPlanes::perFrame * (wide ? 2 : 1);
    texels_ = texels;
    stride_ = strideFor(texels);
    memory_.makeRoom(stride_ * planeCount_);
}

void FrameBlock::clearFrom(std::size_t first) const {
    for (int plane = 0; plane < planeCount_; ++plane) {
        std::fill_n(memory_.data() + plane * stride_ + first, stride_ - first, 0.0f);
    }
}

glm::vec4 FrameBlock::texel(int stream, int frame, std::size_t index, int channels) const {
    glm::vec4 value(1);
    for (int channel = 0; channel < channels; ++channel) {
        value[channel] = plane(stream, frame, channel)[index];
    }
    return value;
}

void FrameBlock::setTexel(int stream, int frame, std::size_t index, glm::vec4 value, int channels) const {
    for (int channel = 0; channel < channels; ++channel) {
        plane(stream, frame, channel)[index] = value[channel];
    }
}

std::size_t FrameBlock::bytesFor(int frames, const VatDescriptor& descriptor) {
    return strideFor(descriptor.layout.texelsPerFrame()) * DeltaPlanes::perFrame * frames *
           (isWide(descriptor) ? 2 : 1) * sizeof(float);
}

int FrameBlock::framesFor(const VatDescriptor& descriptor) {
    constexpr std::size_t budget = std::size_t{256} << 20;
    return static_cast<int>(std::clamp<std::size_t>(budget / threadCount() / bytesFor(1, descriptor), 1, usualFrames));
}

Result<> forEachBlock(const VatDescriptor& descriptor, FrameRange frames, const FrameSources& sources,
                      const std::function<void(const FrameBlock&, int)>& visit) {
    const int step = FrameBlock::framesFor(descriptor);
    const int run = 8 * step; // A run is long enough to make opening a source cheap beside it.
    return parallelTry(divideUp(frames.count, run), [&](std::size_t task) -> Result<> {
        const FrameSource source = sources();
        FrameBlock block;
        const int begin = frames.first + static_cast<int>(task) * run;
        const int end = std::min(begin + run, frames.end());
        for (int first = begin; first < end; first += step) {
            RK_CHECK(source({first, std::min(step, end - first)}, block));
            visit(block, first);
        }
        return {};
    });
}

} // namespace rigkiln
