#include "core/baking/compact/track_fitter.h"

#include "core/base/parallel.h"
#include "core/base/text.h"

#include <numeric>

namespace rigkiln::compact {
namespace {

PackedContents contentsOf(const TrackModel& model, std::span<const FittedClip> clips) {
    PackedContents contents{
        .trackCount = model.trackCount(),
        .morphCount = static_cast<int>(model.skin().weights.size()),
        .correctedVertices = model.correctedVertexCount(),
        .morphBytes = 4 * static_cast<std::int64_t>(model.packed().words.size() - model.packed().firstShape),
        .colouredVertices = static_cast<int>(
            std::ranges::count_if(model.skin().records.colours, [](int own) { return own != noTrack; }))};
    for (const FittedClip& clip : clips) {
        const auto sum = [&](int first, int end) {
            return std::reduce(clip.trackBytes.begin() + first, clip.trackBytes.begin() + end);
        };
        contents.morphBytes += sum(0, model.bones()[0].firstTrack);
        contents.boneBytes += sum(model.bones()[0].firstTrack, model.firstCorrection());
        contents.correctionBytes += sum(model.firstCorrection(), model.trackCount());
    }
    return contents;
}

} // namespace

std::size_t FittedBake::wordCount() const {
    return std::ranges::fold_left(clips, records.size(),
                                  [](std::size_t sum, const FittedClip& clip) { return sum + clip.words.size(); });
}

std::unexpected<Error> clipTooLarge(const std::string& clip, int side, float maxError) {
    return fail("clip \"{}\" needs more than a texture of {} x {} to stay within {}; raise the maximum size, allow a "
                "greater error or bake a range",
                clip, side, side, millimetres(maxError));
}

Result<> TrackFitter::survey(const Allowances& allowances, const Progress& progress) {
    if (!skin_) {
        RK_TRY(skin, makeSkin(source_, sections_, progress));
        skin_ = std::move(skin);
    }
    // Even an exact skin has its weights rounded, which shows under a very small budget.
    if (residuals_.empty() && (!skin_->isExact || allowances.caution > 0)) {
        const Allowances finest({.maxError = 1e-6f * source_.restBounds().longestSide()}, 0);
        RK_TRY(model, TrackModel::make(source_, *skin_, {}, finest));
        RK_TRY(residuals, measureResiduals(*model, sections_, progress));
        residuals_ = std::move(residuals);
    }
    return {};
}

Result<FittedBake> TrackFitter::fit(const VatDescriptor& descriptor, int side, const Progress& progress) {
    // A sharp peak rises further above the samples beside it than a round one does.
    ErrorBudget aim = descriptor.budget;
    aim.maxError *= source_.bendsBetweenKeys() ? 0.9f : 1;
    const bool isSampled =
        std::ranges::all_of(sections_, [&](const ClipSection& section) { return source_.isSampled(section.clip); });
    for (int caution = 0; caution <= Allowances::maxCaution; ++caution) {
        Allowances allowances(aim, caution);
        RK_CHECK(survey(allowances, partOf(progress, 0, 0.15f)));
        const auto needsCorrection = [&](glm::vec2 own) {
            return own.x > allowances.of(allowances.uncorrected, 1, 0) ||
                   own.y > allowances.of(allowances.uncorrected, 0, 1);
        };
        if (isSampled && std::ranges::any_of(residuals_, needsCorrection)) {
            allowances.favourCorrections();
        }
        Result<FittedBake> fitted = fitWith(allowances, descriptor, side, partOf(progress, 0.15f, 1));
        if (fitted || fitted.error().kind != Error::Kind::Different) {
            return fitted;
        }
    }
    return different(
        formatted("\"{}\" cannot be baked to within {}: its own floats are not that precise; allow a greater error",
                  source_.name(), millimetres(descriptor.budget.maxError)));
}

Result<FittedBake> TrackFitter::fitWith(const Allowances& allowances, VatDescriptor descriptor, int side,
                                        const Progress& progress) const {
    RK_TRY(model, TrackModel::make(source_, *skin_, residuals_, allowances));
    FittedBake fitted{model->mesh(), model->lookups(), model->packed().words, std::vector<FittedClip>(sections_.size()),
                      static_cast<int>(model->bones().size())};
    descriptor.lookups = fitted.lookups;
    descriptor.contents = {.trackCount = model->trackCount()};
    descriptor.layout = {model->trackCount(), 1}; // The meter sizes its blocks by this.
    const ErrorMeter meter(source_, descriptor, *fitted.mesh, {.words = fitted.records},
                           ErrorMeter::Sampling::Quarters);

    const std::size_t pageWords = std::size_t{1} * side * side;
    const std::size_t maxWords = pageWords - std::min(pageWords, fitted.records.size());
    constexpr std::size_t stepsPerClip = 1000;
    Tally tally(progress, stepsPerClip * sections_.size());
    RK_CHECK(parallelTry(sections_.size(), [&](std::size_t i) -> Result<> {
        RK_TRY(coding, chooseCoding(*model, sections_[i], allowances, tally.canceller()));
        coding.keepsEverySample |= keepsEverySample_;
        RK_TRY(clip, fitClip(coding, meter, maxWords, tally, stepsPerClip));
        if (clip.words.empty() || clip.words.size() > maxWords) {
            return clipTooLarge(descriptor.clips[i].name, side, descriptor.budget.maxError);
        }
        fitted.clips[i] = std::move(clip);
        return {};
    }));
    fitted.contents = contentsOf(*model, fitted.clips);
    return fitted;
}

} // namespace rigkiln::compact
