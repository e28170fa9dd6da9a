#include "core/baking/compact/compactor.h"

#include "core/baking/compact/clip_fit.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

using compact::FittedClip;

int largestSide(const BakeSettings& settings) {
    return static_cast<int>(std::bit_floor<unsigned>(settings.maxSize));
}

/// Fills pages with whole clips. Each page starts with the records, so that a decoder needs only the clip's own.
std::vector<compact::Word> fillPages(compact::Words records, std::span<const FittedClip> clips,
                                     const BakeSettings& settings, VatDescriptor& descriptor) {
    std::size_t total = records.size();
    for (const FittedClip& clip : clips) {
        total += clip.words.size();
    }
    const auto side = static_cast<std::size_t>(largestSide(settings));
    const std::size_t width = std::min(std::bit_ceil(static_cast<std::size_t>(std::ceil(std::sqrt(total)))), side);
    descriptor.layout = {static_cast<int>(width), 1};
    descriptor.pages.clear();

    std::vector<compact::Word> words;
    std::size_t pageStart = 0;
    const auto endPage = [&] {
        const std::size_t rows = divideUp(words.size() - pageStart, width);
        descriptor.pages.back().height = static_cast<int>(settings.powerOfTwo ? std::bit_ceil(rows) : rows);
        words.resize(pageStart += width * descriptor.pages.back().height);
    };
    for (const auto& [clip, baked] : std::views::zip(clips, descriptor.clips)) {
        if (!words.empty() && words.size() - pageStart + clip.words.size() > side * side) {
            endPage();
        }
        if (words.size() == pageStart) {
            descriptor.pages.push_back({{baked.frames.first, 0}});
            words.append_range(records);
        }
        baked.address = static_cast<std::uint32_t>(words.size() - pageStart);
        descriptor.pages.back().frames.count += baked.frames.count;
        words.append_range(clip.words);
    }
    endPage();
    return words;
}

} // namespace

Compactor::Compactor(const AnimationSource& source, std::span<const ClipSection> sections)
    : fitter_(std::in_place_type<compact::TrackFitter>, source, sections) {
    if (const Result<Skeleton> skeleton = source.skeleton(); skeleton && skeleton->rig->hasCaches()) {
        fitter_.emplace<compact::CacheFitter>(source, sections);
    }
}

Result<Vat> Compactor::bake(VatDescriptor descriptor, const BakeSettings& settings, const Progress& progress) {
    RK_TRY(fitted,
           std::visit([&](auto& fitter) { return fitter.fit(descriptor, largestSide(settings), progress); }, fitter_));
    int frameCount = 0;
    descriptor.fps = 0;
    for (const auto& [own, clip] : std::views::zip(fitted.clips, descriptor.clips)) {
        clip.frames = {frameCount, static_cast<int>(own.phases.size())};
        clip.phases = own.phases;
        clip.bounds = own.bounds;
        descriptor.fps = std::max(descriptor.fps, clip.rate());
        frameCount = clip.frames.end();
        if (frameCount > maxFrames) {
            return fail(
                "clip \"{}\" takes the bake past the limit of {} frames; allow a greater error or bake fewer clips",
                clip.name, grouped(maxFrames));
        }
    }
    descriptor.lookups = fitted.lookups;
    descriptor.boneCount = fitted.boneCount;
    descriptor.contents = fitted.contents;
    Vat vat{.descriptor = descriptor, .mesh = fitted.mesh};
    vat.setWords(fillPages(fitted.records, fitted.clips, settings, vat.descriptor));
    return vat;
}

} // namespace rigkiln
