#include "core/baking/targets/pages.h"

#include "core/baking/encodings/registry.h"
#include "core/base/text.h"

#include <bit>

namespace rigkiln {

int powerOfTwoFrom(std::int64_t size) {
    return static_cast<int>(std::bit_ceil(static_cast<std::uint32_t>(std::min<std::int64_t>(size, 1 << 30))));
}

Result<> layOutPages(VatDescriptor& descriptor, const BakeSettings& settings, const PageRules& rules) {
    const int maxSize =
        settings.powerOfTwo ? static_cast<int>(std::bit_floor<unsigned>(settings.maxSize)) : settings.maxSize;
    const auto layOutTexels = [&](int count) -> Result<VatLayout> {
        RK_TRY(chosen, chooseLayout(count, maxSize));
        if (settings.powerOfTwo || rules.fullRows) {
            chosen.width = std::min(settings.powerOfTwo ? powerOfTwoFrom(count) : count, maxSize);
        }
        return chosen;
    };
    RK_TRY(lookups, layOutTexels(descriptor.vertexCount));
    RK_TRY(layout, layOutTexels(descriptor.encoding->usedTexels(descriptor)));
    descriptor.lookups = lookups;
    descriptor.layout = layout;

    const int halves = descriptor.packed ? 2 : 1;
    const int framesPerPage = maxSize / halves / layout.rowsPerFrame;
    if (framesPerPage == 0 || !encodingOf(descriptor).fits(descriptor, maxSize)) {
        return fail("one frame does not fit a texture of {} x {}; raise the maximum size", maxSize, maxSize);
    }
    std::vector<FrameRange> runs;
    for (const VatClip& clip : descriptor.clips) {
        if (!rules.splitsClips && clip.frames.count > framesPerPage) {
            return fail("clip \"{}\" has {} frames, and a texture of {} rows holds {}; the decoder needs it in one, so "
                        "raise the maximum size, lower the rate or bake a range",
                        clip.name, grouped(clip.frames.count), maxSize, grouped(framesPerPage));
        }
        runs.push_back(clip.frames);
    }
    if (!rules.oneClipAPage) {
        runs = paginate(runs, framesPerPage);
    }
    descriptor.pages.clear();
    for (const FrameRange frames : runs) {
        const int rows = frames.count * layout.rowsPerFrame;
        descriptor.pages.push_back({frames, halves * (settings.powerOfTwo ? powerOfTwoFrom(rows) : rows)});
    }
    return {};
}

} // namespace rigkiln
