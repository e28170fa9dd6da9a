#pragma once

#include "core/documents/compare/baseline.h"
#include "core/documents/compare/report.h"
#include "render/renderer/backend.h"
#include "render/renderer/backend_check.h"
#include "ui/model/job.h"

namespace rigkiln {

/// What is to be compared.
struct CompareSetup {
    LoadedScene loaded;
    int revision = 0; ///< A number that changes whenever anything else here does.
    Backend subject = Backend::Cpu;
    Backend reference = Backend::Cpu;
    Path baseline; ///< A baseline's file, which if set replaces the reference backend.
    /// Tests the reference's driver before it is opened, as the view has the subject's. It may be empty.
    std::function<BackendCheck(Backend, const Progress&)> check;
};

/// The two sides of a setup, opened.
struct OpenSides {
    std::array<std::unique_ptr<CaptureSource>, 2> sources; ///< The two sources, indexed by Side.
    std::array<std::string, 2> names;
    std::optional<Comparer> comparer;
    std::span<const FrameRequest> saved; ///< A baseline's requests, the only ones that it can give.
    int revision = -1;

    /// Returns `request`, or with a baseline, the nearest one that the baseline has.
    [[nodiscard]] FrameRequest nearest(const FrameRequest& request) const;
    /// Compares the frames of `requests`, and names the two renderers.
    [[nodiscard]] Result<CompareRun> run(std::span<const FrameRequest> requests, const Progress& progress);
};

/// Keeps both sides of a comparison open on a thread of their own, and runs jobs on them in order.
class CompareWorker {
public:
    /// The options, and so any injected fault, are the subject's alone.
    explicit CompareWorker(DeviceOptions options);
    CompareWorker(const CompareWorker&) = delete;
    CompareWorker& operator=(const CompareWorker&) = delete;
    ~CompareWorker();

    /// Runs `work(sides)`, which returns a Result, and gives that to `done` on the main thread.
    template <class Work, class Done>
    void runBrief(const CompareSetup& setup, const Work& work, Done done) {
        brief_.run(withSides(setup, [work](OpenSides& sides, const Progress&) { return work(sides); }),
                   std::move(done));
    }

    /// Runs `work(sides, progress)` likewise. It can be cancelled, and `show` is told the fraction that is done.
    template <class Work, class Done>
    void runLong(const CompareSetup& setup, Work work, Done done, const std::function<void(float)>& show) {
        long_.run(withSides(setup, std::move(work)), std::move(done), show);
    }

    void cancel() { long_.cancel(); }

private:
    using Factories = std::array<const RendererFactory*, 2>;

    template <class Work>
    auto withSides(const CompareSetup& setup, Work work) {
        return [this, setup, factories = factoriesFor(setup), work = std::move(work)](const Progress& progress) {
            return open(setup, factories).and_then([&] { return work(sides_, progress); });
        };
    }

    [[nodiscard]] Factories factoriesFor(const CompareSetup& setup);
    [[nodiscard]] Result<> open(const CompareSetup& setup, const Factories& factories);

    DeviceOptions options_;
    std::map<std::pair<Side, Backend>, RendererFactory> factories_; ///< The factories outlive their renderers.
    OpenSides sides_;                                               ///< Only the jobs' thread touches it.
    QThreadPool thread_;
    Job brief_{thread_};
    Job long_{thread_};
};

} // namespace rigkiln
