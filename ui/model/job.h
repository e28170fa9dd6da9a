#pragma once

#include "core/base/progress.h"

#include <QFutureWatcher>
#include <QThreadPool>

namespace rigkiln {

/// Runs work off the main thread, and hands its result back on it. Only the latest work counts, though earlier work may
/// run beside it until it stops. Destroying the job cancels the work and waits for it, so declare the job after
/// whatever the work uses.
class Job {
public:
    Job();
    /// Runs its work on `threads` instead of its own. It is their owner that waits for the work to end.
    explicit Job(QThreadPool& threads) : threads_(&threads) {}
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { discard(); }

    /// Discards any earlier work, and starts `work(progress)`, which returns a Result and stops when `progress` says
    /// so. On the main thread, `show` is told the fraction that is done, and `done` is given the result.
    template <class Work, class Done>
    void run(Work work, Done done, const std::function<void(float)>& show = {}) {
        const auto result = std::make_shared<std::invoke_result_t<Work, const Progress&>>(cancelled());
        const auto attempt = [work = std::move(work), result](const Progress& progress) {
            try {
                *result = work(progress);
            } catch (const std::bad_alloc&) {
                *result = fail("there is not enough memory for this");
            }
        };
        start(attempt, [done = std::move(done), result] { done(*result); }, show);
    }

    /// Stops the work. `done` is still called, since the work may have finished, and written files, all the same.
    void cancel();
    /// Stops the work, and drops its result.
    void discard();
    [[nodiscard]] bool isRunning() const { return watcher_ != nullptr; }

private:
    void start(std::function<void(const Progress&)> work, std::function<void()> done,
               const std::function<void(float)>& show);

    std::unique_ptr<QThreadPool> ownThreads_;
    QThreadPool* threads_;
    std::unique_ptr<QFutureWatcher<void>> watcher_;
};

} // namespace rigkiln
