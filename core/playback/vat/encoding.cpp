#include "core/playback/vat/encoding.h"

#include "core/playback/vat/descriptor.h"

namespace rigkiln {

FrameBlend blendAt(float phase, FrameRange frames) {
    const float at = glm::clamp(phase, 0.0f, 1.0f) * static_cast<float>(frames.count - 1);
    const auto first = static_cast<int>(at);
    return {frames.first + first, frames.first + std::min(first + 1, frames.count - 1), at - static_cast<float>(first)};
}

double Encoding::framePhase(const VatClip& clip, int frame) const {
    return static_cast<double>(frame) / (clip.frames.count - 1);
}

FrameBlend Encoding::framesAt(const VatClip& clip, float phase) const {
    return blendAt(phase, clip.frames);
}

} // namespace rigkiln
