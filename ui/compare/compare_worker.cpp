#include "ui/compare/compare_worker.h"

namespace rigkiln {

Shot OpenSides::nearest(const Shot& shot) const {
    return saved.empty() ? shot : nearestShot(saved, shot.time);
}

Result<CompareRun> OpenSides::run(std::span<const Shot> shots, const Progress& progress) {
    RK_TRY(made, comparer->run(shots, progress));
    made.parties[0].backend = names[0];
    made.parties[1].backend = names[1];
    return std::move(made);
}

CompareWorker::CompareWorker(DeviceOptions options) : options_(options) {
    background_.keepToOneThread();
}

CompareWorker::~CompareWorker() {
    cancel();
    background_.run(
        [this]() -> Result<> {
            sides_.comparer.reset();
            sides_.sources = {};
            return {};
        },
        [](const Result<>&) {});
}

Progress CompareWorker::progress(std::function<void(float)> show) {
    return [this, show = std::move(show), started = cancellations_.load()](float done) {
        background_.post([show, done] { show(done); });
        return cancellations_ == started;
    };
}

CompareWorker::Factories CompareWorker::factoriesFor(const CompareSetup& setup) {
    const auto factory = [this](Side side, Backend backend) {
        RendererFactory& kept = factories_[{side, backend}];
        if (!kept) {
            kept = prepareBackend(backend, side == Side::Subject ? options_ : DeviceOptions());
        }
        return &kept;
    };
    return {factory(Side::Reference, setup.reference), factory(Side::Subject, setup.subject)};
}

Result<> CompareWorker::open(const CompareSetup& setup, const Factories& factories) {
    if (sides_.revision == setup.revision) {
        return {};
    }
    sides_.revision = -1;
    sides_.comparer.reset();
    sides_.saved = {};
    for (const int side : {0, 1}) {
        const Backend backend = side == 0 ? setup.reference : setup.subject;
        if (side == 0 && !setup.baseline.empty()) {
            RK_TRY(baseline, Baseline::open(setup.baseline, setup.stage));
            sides_.names[0] = baseline->party().backend;
            sides_.saved = baseline->shots();
            sides_.sources[0] = std::move(baseline);
        } else if (sides_.names[side] != backendNames[backend]) {
            Result<std::unique_ptr<Renderer>> renderer = (*factories[side])();
            if (!renderer) {
                return unavailable(
                    formatted("Not run: {} is unavailable: {}", backendTitles[backend], renderer.error().message));
            }
            sides_.names[side] = backendNames[backend];
            sides_.sources[side] = std::move(*renderer);
        }
    }
    sides_.comparer.emplace(setup.stage, *sides_.sources[0], *sides_.sources[1]);
    sides_.revision = setup.revision;
    return {};
}

} // namespace rigkiln
