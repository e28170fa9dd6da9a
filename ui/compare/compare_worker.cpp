#include "ui/compare/compare_worker.h"

namespace rigkiln {

FrameRequest OpenSides::nearest(const FrameRequest& request) const {
    return saved.empty() ? request : nearestRequest(saved, request.time);
}

Result<CompareRun> OpenSides::run(std::span<const FrameRequest> requests, const Progress& progress) {
    RK_TRY(made, comparer->run(requests, progress));
    made.renderers[0].backend = names[0];
    made.renderers[1].backend = names[1];
    made.turnOffAfter(sources[0]->lastComparableStage());
    return std::move(made);
}

CompareWorker::CompareWorker(DeviceOptions options) : options_(options) {
    // A graphics device must stay with the thread that made it.
    thread_.setMaxThreadCount(1);
    thread_.setExpiryTimeout(-1);
}

CompareWorker::~CompareWorker() {
    thread_.start([this] {
        sides_.comparer.reset();
        sides_.sources = {};
    });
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
            RK_TRY(baseline, Baseline::open(setup.baseline, setup.loaded));
            sides_.names[0] = baseline->renderer().backend;
            sides_.saved = baseline->requests();
            sides_.sources[0] = std::move(baseline);
        } else if (sides_.names[side] != backendNames[backend]) {
            if (side == 0 && backend != Backend::Cpu && setup.check) {
                if (const BackendCheck checked = setup.check(backend, {}); checked.outcome == BackendCheck::Crashed) {
                    return unavailable("Not run: " + checked.message());
                }
            }
            Result<std::unique_ptr<Renderer>> renderer = (*factories[side])();
            if (!renderer) {
                return unavailable(
                    formatted("Not run: {} is unavailable: {}", backendTitles[backend], renderer.error().message));
            }
            sides_.names[side] = backendNames[backend];
            sides_.sources[side] = std::move(*renderer);
        }
    }
    sides_.comparer.emplace(setup.loaded, *sides_.sources[0], *sides_.sources[1]);
    sides_.revision = setup.revision;
    return {};
}

} // namespace rigkiln
