#include "core/vat/shape.h"

#include <algorithm>

namespace rigkiln {

std::string_view VatShape::streamName(int stream) const {
    constexpr std::array<std::string_view, 2> ofBones{"translation", "rotation"};
    return hasBones() ? ofBones[stream] : vatStreams.words[stream];
}

std::size_t VatShape::clipOf(int frame) const {
    return std::ranges::upper_bound(clips, frame, {}, [](const VatClip& clip) { return clip.frames.end(); }) -
           clips.begin();
}

std::size_t VatShape::pageOf(int frame) const {
    return std::ranges::upper_bound(pages, frame, {}, [](const VatPage& page) { return page.frames.end(); }) -
           pages.begin();
}

int VatShape::rowOf(const VatPage& page, int stream, int frame, int row) const {
    const int own = frame - page.frames.first;
    const int top = packed && stream == 1 ? page.height / 2 : 0;
    return top + (isBanded() ? row * page.frames.count + own : own * layout.rowsPerFrame + row);
}

std::int64_t VatShape::deviceBytes() const {
    std::int64_t rows = 0;
    for (const VatPage& page : pages) {
        rows += page.height;
    }
    const std::size_t weights = mode == VatMode::WeightedBones ? 2 * lookups.texelsPerFrame() * sizeof(glm::vec4) : 0;
    return rows * layout.width * 4 * channelBytes(format) * (streamCount - (packed ? 1 : 0)) +
           static_cast<std::int64_t>(weights);
}

} // namespace rigkiln
