#include "core/baking/bake/choice.h"

#include "core/baking/bake/budget.h"
#include "core/baking/bake/in_memory.h"
#include "core/baking/bake/loops.h"
#include "core/baking/bake/options.h"
#include "core/baking/measure/error_meter.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

using Chosen = Result<std::unique_ptr<Baker>>;

bool isCancelled(const Chosen& chosen) {
    return !chosen && chosen.error().kind == Error::Kind::Cancelled;
}

/// How large a source gets, from a few instants of each section.
struct PosedSize {
    Box all;
    float longestSide = 0; ///< The longest side of any one pose.

    PosedSize(const AnimationSource& source, std::span<const ClipSection> sections) : all(source.restBounds()) {
        constexpr int count = 8;
        FrameBlock block;
        for (const ClipSection& section : sections) {
            std::array<Instant, count> instants;
            std::ranges::generate(instants, [&, i = 0]() mutable {
                return Instant{&section, frameTime(i++, count, section.duration())};
            });
            source.sample(instants, block, 0);
            for (int frame = 0; frame < count; ++frame) {
                Box box;
                for (int axis = 0; axis < 3; ++axis) {
                    std::tie(box.min[axis], box.max[axis]) =
                        storedRange({source.rest(0).planes()[axis], source.vertexCount()},
                                    {block.plane(0, frame, axis), source.vertexCount()}, PixelFormat::Exr32);
                }
                if (std::isfinite(box.diagonal())) {
                    all.add(box);
                    longestSide = std::max(longestSide, box.longestSide());
                }
            }
        }
    }
};

/// The most frames that a bake like `own` can have, and be smaller than `rival`.
std::int64_t affordableFrames(VatDescriptor own, const BakeSettings& settings, const VatDescriptor& rival) {
    own.format = std::ranges::min(possibleFormats(settings, encodingOf(own)), {}, channelBytes);
    own.pages = {{.height = own.layout.rowsPerFrame * (own.packed ? 2 : 1)}};
    const std::int64_t table = own.encoding->tableBytes(own);
    return (rival.deviceBytes() - table) / (own.deviceBytes() - table);
}

/// A search for even frames goes by positions alone.
Result<bool> keepsNormals(const Baker& baker, const Progress& progress) {
    const VatDescriptor& descriptor = baker.descriptor();
    const ErrorMeter meter(baker.source(), descriptor, *baker.mesh(), baker.tables(), ErrorMeter::Sampling::Quarters);
    std::vector<ErrorMeter::MeasuredClip> clips = measuredClipsOf(descriptor, baker.source(), baker.sections());
    for (ErrorMeter::MeasuredClip& clip : clips) {
        clip.wantsAllNormals = true;
    }
    RK_TRY(errors, meter.measure(clips, storedFrames(baker), progress));
    return descriptor.budget.maxDegrees == 0 || overall(errors).normalDegrees <= descriptor.budget.maxDegrees;
}

/// Finds the least error whose bake fits a memory. Sizes fall roughly with the error's square root.
class MemorySearch {
public:
    MemorySearch(std::int64_t limit, float finest, float coarsest)
        : limit_(static_cast<double>(limit)), finest_(finest), coarsest_(coarsest) {}

    /// Takes in the size at an error, which is infinite where there is no bake. Returns the next to try, if any.
    std::optional<float> next(float error, double bytes) {
        const bool fits = bytes <= limit_;
        (fits ? fitting_ : tooLarge_) = glm::dvec2(error, bytes);
        if (fits ? bytes >= 0.97 * limit_ || error <= finest_ : error >= coarsest_) {
            return std::nullopt;
        }
        const double aim = 0.985 * limit_;
        if (!fitting_ || !tooLarge_) {
            exponent_ *= 1.5; // Sizes level off at both ends, so each further step is longer.
            const double factor = std::clamp(std::pow(bytes / aim, exponent_), 1 / 8.0, 32.0);
            return std::clamp(static_cast<float>(error * factor), finest_, coarsest_);
        }
        if (fitting_->x < 1.03 * tooLarge_->x || ++narrowings_ > 6) {
            return std::nullopt;
        }
        const double way =
            std::isfinite(tooLarge_->y) ? std::log(aim / fitting_->y) / std::log(tooLarge_->y / fitting_->y) : 0.5;
        return static_cast<float>(fitting_->x * std::pow(tooLarge_->x / fitting_->x, std::clamp(way, 0.1, 0.9)));
    }

private:
    double limit_;
    float finest_;
    float coarsest_;
    // Each is an error and its size.
    std::optional<glm::dvec2> fitting_;
    std::optional<glm::dvec2> tooLarge_;
    double exponent_ = 1.4;
    int narrowings_ = 0;
};

} // namespace

Result<std::unique_ptr<BakeChooser>> BakeChooser::begin(BakePlan plan, const Progress& progress) {
    RK_CHECK(plan.source->prepare(plan.sourceClips, progress));
    RK_TRY(sections, chooseSections(plan));
    RK_CHECK(plan.source->simulate(sections, progress));
    return std::make_unique<BakeChooser>(std::move(plan), std::move(sections));
}

BakeChooser::BakeChooser(BakePlan plan, std::vector<ClipSection> sections)
    : plan_(std::move(plan)), sections_(std::move(sections)), compactor_(*plan_.source, sections_) {
    const PosedSize posed(*plan_.source, sections_);
    const float atRest = plan_.source->restBounds().longestSide();
    const float ofRig = atRest > 0.01f * posed.longestSide ? atRest : posed.longestSide; // It may grow from nothing.
    const float ofCache = plan_.source->sizeInMotion(plan_.sourceClips);
    const float size = ofCache > 0 ? ofCache : ofRig;
    // A cache's points are read as they are, and carry no rounding from a chain of joints.
    const float floatNoise = std::max((ofCache > 0 ? 4e-7f : 2e-6f) * posed.all.reach(), 1e-12f);
    usualError_ = std::max(Budget::usualFraction * size, floatNoise);
    finestError_ = std::max(usualError_ / 100, floatNoise);
    coarsestError_ = std::max(4 * posed.all.diagonal(), usualError_);
}

ErrorBudget BakeChooser::budgetFor(float maxError) const {
    const BakeSettings& settings = plan_.settings;
    const float following = std::min(Budget::usualDegrees * std::max(maxError / usualError_, 1.0f), 180.0f);
    const float degrees = settings.budget.maxDegrees > 0 ? settings.budget.maxDegrees : following;
    return {maxError, settings.normals == Normals::None ? 0 : degrees, true};
}

/// Returns null where the encoding is no match for `rival`.
Chosen BakeChooser::bakeIn(const BakeEncoding& encoding, const ErrorBudget& budget, const Baker* rival,
                           const Progress& progress) {
    RK_TRY(plan, planIn(plan_, encoding));
    plan.descriptor.budget = budget;
    if (encoding.traits().isPacked) {
        RK_TRY(vat, compactor_.bake(plan.descriptor, plan.settings, progress));
        return std::make_unique<Baker>(std::move(plan), sections_, std::move(vat));
    }
    if (rival != nullptr && rival->descriptor().contents.hasLooks()) { // No other encoding has colours.
        return nullptr;
    }
    // Even frames need about as many as freely placed ones at best, so most encodings are ruled out with no search.
    const std::int64_t frameLimit =
        rival != nullptr ? affordableFrames(plan.descriptor, plan.settings, rival->descriptor()) : maxFrames;
    if (rival != nullptr &&
        frameLimit < std::max<std::int64_t>(rival->descriptor().frameCount() * 3 / 4, 2 * std::ssize(sections_))) {
        return nullptr;
    }
    RK_CHECK(plan.encoder->checkCarries(sections_));
    const bool isLastResort =
        possibleEncodings(plan.settings).value().size() == 1 || (rival == nullptr && encoding.traits().isLossless);
    const Baker unsettled(plan, sections_);
    RK_TRY(descriptor, isLastResort
                           ? Result<std::optional<VatDescriptor>>(meetBudget(unsettled, Shortfall::Fails, progress))
                           : tryBudget(unsettled, frameLimit, progress));
    if (!descriptor || (rival != nullptr && descriptor->deviceBytes() >= rival->descriptor().deviceBytes())) {
        return nullptr;
    }
    plan.descriptor = std::move(*descriptor);
    auto baker = std::make_unique<Baker>(std::move(plan), sections_);
    RK_CHECK(baker->measureRange());
    if (!isLastResort) {
        RK_TRY(isSound, keepsNormals(*baker, partOf(progress, 1, 1)));
        return isSound ? std::move(baker) : nullptr;
    }
    return baker;
}

Chosen BakeChooser::smallestWithin(float maxError, const Progress& progress) {
    Chosen best = nullptr;
    std::optional<Error> reason;
    const auto encodings = possibleEncodings(plan_.settings).value();
    for (const BakeEncoding* encoding : encodings) {
        // Once there is a bake, the others are nearly always ruled out at once.
        Chosen own = bakeIn(*encoding, budgetFor(maxError), best->get(), *best ? partOf(progress, 1, 1) : progress);
        if (isCancelled(own)) {
            return own;
        }
        if (own && *own) {
            best = std::move(own);
        } else if (!own && !reason && (encoding->traits().isLossless || encodings.size() == 1)) {
            reason = own.error();
        }
    }
    return *best ? std::move(best)
                 : std::unexpected(reason.value_or(Error{"no mode meets the budget", Error::Kind::Different}));
}

/// Returns the planned encoding's bake: at its fixed rate, or as near to the budget as rates get it.
Chosen BakeChooser::nearestTo(const ErrorBudget& budget, const Progress& progress) const {
    BakePlan plan = plan_;
    plan.descriptor.budget = budget;
    RK_CHECK(plan.encoder->checkCarries(sections_));
    if (plan.settings.hasFixedRate()) {
        plan.descriptor.budget.isMet = false;
    } else {
        RK_TRY(descriptor, meetBudget(Baker(plan, sections_), Shortfall::IsAllowed, progress));
        plan.descriptor = std::move(descriptor);
    }
    auto baker = std::make_unique<Baker>(std::move(plan), sections_);
    RK_CHECK(baker->measureRange());
    return baker;
}

Chosen BakeChooser::mostExactWithin(std::int64_t maxMemory, float firstError, const Progress& progress) {
    MemorySearch search(maxMemory, finestError_, coarsestError_);
    std::unique_ptr<Baker> best;
    Chosen last;
    float done = 0;
    for (std::optional error = firstError; error;) {
        const float from = std::exchange(done, done + (1 - done) / 3); // It is not known how many tries there will be.
        last = smallestWithin(*error, partOf(progress, from, done));
        if (isCancelled(last)) {
            return last;
        }
        const double bytes = last ? static_cast<double>((*last)->descriptor().deviceBytes()) : INFINITY;
        if (bytes <= static_cast<double>(maxMemory)) {
            best = std::move(*last);
        }
        error = search.next(*error, bytes);
    }
    if (best || !last) {
        return best ? std::move(best) : std::move(last);
    }
    return different(
        formatted("no bake fits {}: the smallest takes {}; allow more memory, or bake fewer clips or meshes",
                  byteSize(maxMemory), byteSize((*last)->descriptor().deviceBytes())));
}

Chosen BakeChooser::withinBoth(const Budget& budget, const Progress& progress) {
    Chosen exact = smallestWithin(budget.maxError, partOf(progress, 0, 0.5f));
    if (isCancelled(exact) || (exact && (*exact)->descriptor().deviceBytes() <= budget.maxMemory)) {
        return exact;
    }
    const Chosen small = mostExactWithin(budget.maxMemory, 2 * budget.maxError, partOf(progress, 0.5f, 1));
    if (isCancelled(small)) {
        return cancelled();
    }
    const std::string error =
        exact ? formatted("an error of {} needs {}, which is over the memory of {}", millimetres(budget.maxError),
                          byteSize((*exact)->descriptor().deviceBytes()), byteSize(budget.maxMemory))
              : exact.error().message;
    const std::string memory = small ? formatted("that memory allows an error of {}",
                                                 millimetres(1.005 * (*small)->descriptor().budget.maxError))
                                     : small.error().message;
    return different(formatted("the two limits cannot both be met: {}; {}", error, memory));
}

/// Adds an error that can be reached to the reason why a packed bake cannot reach `maxError`.
Error BakeChooser::withReachable(Error reason, float maxError, const Progress& progress) {
    float error = std::max(2 * maxError, finestError_ / 8);
    while (error < usualError_) {
        if (const Chosen chosen = smallestWithin(error, progress); chosen || isCancelled(chosen)) {
            reason.message += formatted(", such as {}", millimetres(1.005 * error));
            return chosen ? reason : chosen.error();
        }
        error *= 2;
    }
    return reason;
}

Chosen BakeChooser::choose(const Progress& progress) {
    const Budget& budget = plan_.settings.budget;
    if (budget.maxMemory > 0) {
        return budget.maxError > 0 ? withinBoth(budget, progress)
                                   : mostExactWithin(budget.maxMemory, usualError_, progress);
    }
    if (budget.maxError > 0 || plan_.descriptor.traits().isPacked) {
        const float maxError = budget.maxError > 0 ? budget.maxError : usualError_;
        Chosen chosen = smallestWithin(maxError, progress);
        if (!chosen && chosen.error().kind == Error::Kind::Different && plan_.descriptor.traits().isPacked) {
            return std::unexpected(withReachable(chosen.error(), maxError, partOf(progress, 1, 1)));
        }
        return chosen;
    }
    // The user has chosen a rate, a mode, a format or a layout, and no limit. If that rules the default budget out, the
    // choice stands, and the bake says how far off it is.
    if (possibleEncodings(plan_.settings).value().size() > 1) {
        if (Chosen chosen = smallestWithin(usualError_, progress); chosen || isCancelled(chosen)) {
            return chosen;
        }
    }
    return nearestTo(budgetFor(usualError_), progress);
}

Chosen prepareBake(BakePlan plan, const Progress& progress) {
    const float beginning = &plan.source->unsimulated() == plan.source.get() ? 0.1f : 0.5f;
    RK_TRY(chooser, BakeChooser::begin(std::move(plan), partOf(progress, 0, beginning)));
    return chooser->choose(partOf(progress, beginning, 1));
}

} // namespace rigkiln
