#include "ui/panels/bake_estimate.h"

#include "core/baking/bake/choice.h"
#include "core/baking/pipeline/write_labs.h"

namespace rigkiln {
namespace {

/// The settings without those that the curve does not depend on.
BakeSettings withoutLimits(BakeSettings settings) {
    settings.fps = 0;
    settings.budget.maxError = 0;
    settings.budget.maxMemory = 0;
    return settings;
}

/// The settings without those that only name or add files.
BakeSettings withoutFileOptions(BakeSettings settings) {
    settings.name.clear();
    settings.lods = 0;
    settings.verify = true;
    return settings;
}

} // namespace

/// What one point of the curve leaves for the next. Only one job uses it at a time.
struct BakeEstimate::Tracer {
    LoadedScene loaded; ///< It keeps the rig alive.
    BakeSettings settings;
    std::unique_ptr<BakeChooser> chooser;

    Result<TradeOffChart::Point> pointAt(float factor, const Progress& progress) {
        if (!chooser) {
            RK_TRY(plan, planBake({*loaded.rig(), loaded.cloth()}, settings));
            RK_TRY(begun, BakeChooser::begin(std::move(plan), progress));
            chooser = std::move(begun);
        }
        const float error = factor * chooser->usualError();
        RK_TRY(baker, chooser->smallestWithin(error, progress));
        return TradeOffChart::Point{error, static_cast<double>(baker->descriptor().deviceBytes())};
    }
};

BakeEstimate::BakeEstimate(Document& document) : document_(document) {
    connect(&document, &Document::sceneChanged, this, &BakeEstimate::follow);
    connect(&document, &Document::loadedChanged, this, &BakeEstimate::follow);
}

void BakeEstimate::setActive(bool isActive) {
    if (std::exchange(isActive_, isActive) != isActive) {
        carryOn();
    }
}

void BakeEstimate::follow() {
    const LoadedScene* loaded = document_.loaded();
    if (loaded == nullptr) {
        return;
    }
    const BakeSettings settings = withoutFileOptions(document_.scene().bake);
    const bool isSameRig = loaded_ && loaded_->rig() == loaded->rig() && loaded_->cloth() == loaded->cloth();
    if (isSameRig && settings == settings_) {
        return;
    }
    if (!isSameRig || withoutLimits(settings) != withoutLimits(settings_)) {
        curve_.clear();
        nextPoint_ = 0;
    }
    loaded_ = *loaded;
    settings_ = settings;
    result_.reset();
    if (!loaded->asset().canBeBaked() || isForLabs(settings)) {
        result_ =
            fail("{}", loaded->asset().canBeBaked()
                           ? "The Labs presets write a set of files for each clip. Bake to see their size and error."
                           : "This file is a finished bake. To bake again, open the rig that it was made from.");
        nextPoint_ = std::ssize(curveFactors);
    }
    carryOn();
}

void BakeEstimate::carryOn() {
    if (job_.isRunning() || nextPoint_ == 0) {
        tracer_.reset(); // Work that is discarded may still be using it.
    }
    job_.discard();
    if (isActive_ && loaded_ && !result_) {
        job_.run(
            [loaded = *loaded_, settings = settings_](const Progress& progress) {
                return dryRunBake({*loaded.rig(), loaded.cloth()}, settings, progress);
            },
            [this](const Result<DryRun>& result) {
                result_ = result;
                carryOn();
            });
    } else if (isActive_ && loaded_ && !isCurveComplete()) {
        addPoint();
    } else {
        tracer_.reset();
    }
    Q_EMIT changed();
}

void BakeEstimate::addPoint() {
    if (!tracer_) {
        tracer_ = std::make_shared<Tracer>(*loaded_, withoutLimits(settings_));
    }
    job_.run([tracer = tracer_, factor = curveFactors[nextPoint_]](
                 const Progress& progress) { return tracer->pointAt(factor, progress); },
             [this](const Result<TradeOffChart::Point>& point) {
                 // What cannot be reached at one error cannot be at a smaller one.
                 nextPoint_ = point ? nextPoint_ + 1 : static_cast<int>(curveFactors.size());
                 if (point) {
                     curve_.push_back(*point);
                 }
                 carryOn();
             });
}

} // namespace rigkiln
