#pragma once

#include "core/compare/baseline.h"
#include "core/compare/report.h"
#include "render/backend.h"
#include "ui/background.h"

namespace rigkiln {

/// What is to be compared.
struct CompareSetup {
    Stage stage;
    int revision = 0; ///< Differs whenever anything else here does.
    Backend subject = Backend::Cpu;
    Backend reference = Backend::Cpu;
    Path baseline; ///< If set, in place of the reference backend.
};

/// The two sides of a setup, opened.
struct OpenSides {
    std::array<std::unique_ptr<CaptureSource>, 2> sources; ///< By Side.
    std::array<std::string, 2> names;
    std::optional<Comparer> comparer;
    std::span<const Shot> saved; ///< A baseline's shots, which are the only ones it can give.
    int revision = -1;

    /// `shot`, or the baseline's nearest.
    [[nodiscard]] Shot nearest(const Shot& shot) const;
    /// Compares `shots`, and names the parties.
    [[nodiscard]] Result<CompareRun> run(std::span<const Shot> shots, const Progress& progress);
};

/// Keeps both sides of a comparison open on a thread of their own, and runs jobs on them in order.
class CompareWorker {
public:
    /// The options, and so any injected fault, are the subject's alone.
    explicit CompareWorker(DeviceOptions options);
    CompareWorker(const CompareWorker&) = delete;
    CompareWorker& operator=(const CompareWorker&) = delete;
    ~CompareWorker();

    /// `work(sides)` returns a Result, which `done` is given on the main thread.
    template <class Work, class Done>
    void run(const CompareSetup& setup, Work work, Done done) {
        background_.run(
            [this, setup, factories = factoriesFor(setup), work = std::move(work)] {
                return open(setup, factories).and_then([&] { return work(sides_); });
            },
            std::move(done));
    }

    /// Tells `show` the share that is done, on the main thread, and ends the job once `cancel` is called.
    [[nodiscard]] Progress progress(std::function<void(float)> show);
    void cancel() { ++cancellations_; }

private:
    using Factories = std::array<const RendererFactory*, 2>;

    [[nodiscard]] Factories factoriesFor(const CompareSetup& setup);
    [[nodiscard]] Result<> open(const CompareSetup& setup, const Factories& factories);

    DeviceOptions options_;
    std::map<std::pair<Side, Backend>, RendererFactory> factories_; ///< They outlive their renderers.
    std::atomic<int> cancellations_ = 0;
    OpenSides sides_; ///< Only the jobs' thread touches it.
    Background background_;
};

} // namespace rigkiln
