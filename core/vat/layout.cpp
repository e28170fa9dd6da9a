#include "core/vat/layout.h"

#include "core/base/maths.h"
#include "core/base/text.h"

namespace rigkiln {

Result<VatLayout> chooseLayout(std::int64_t vertexCount, int maxSize) {
    const auto rows = divideUp<std::int64_t>(vertexCount, maxSize);
    if (rows > maxSize) {
        return fail("one frame of {} vertices does not fit a texture of {} x {}; raise the maximum size",
                    grouped(vertexCount), maxSize, maxSize);
    }
    return VatLayout{static_cast<int>(divideUp(vertexCount, rows)), static_cast<int>(rows)};
}

std::vector<FrameRange> paginate(std::span<const FrameRange> clips, int framesPerPage) {
    std::vector<FrameRange> pages;
    for (const FrameRange& clip : clips) {
        if (!pages.empty() && pages.back().count + clip.count <= framesPerPage) {
            pages.back().count += clip.count;
            continue;
        }
        for (int first = clip.first; first < clip.end(); first += framesPerPage) {
            pages.push_back({first, std::min(framesPerPage, clip.end() - first)});
        }
    }
    return pages;
}

std::int64_t frameCountFor(float duration, float fps) {
    const double intervals = std::min(double{duration} * fps, 1e15);
    // Durations are floats, so a whole number of frames may come out a hair over, and must not gain a frame.
    const double noise = 1e-3 + 5e-7 * intervals;
    return std::max<std::int64_t>(2, static_cast<std::int64_t>(std::ceil(intervals - noise)) + 1);
}

float frameTime(int frame, int frameCount, float duration) {
    return static_cast<float>(double{duration} * frame / (frameCount - 1));
}

} // namespace rigkiln
