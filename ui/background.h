#pragma once

#include "core/base/progress.h"

#include <QThreadPool>
#include <atomic>

namespace rigkiln {

/// Runs jobs off the main thread and hands their results back on it. Destroying it waits for the running jobs and
/// drops their results, so declare it after whatever they use.
class Background {
public:
    /// A job that was given up on must not keep the next one waiting.
    Background() { pool_.setMaxThreadCount(8); }

    /// Runs all jobs in order on one lasting thread, as a graphics device needs.
    void keepToOneThread() {
        pool_.setMaxThreadCount(1);
        pool_.setExpiryTimeout(-1);
    }

    /// `work` returns a Result, which `done` is given.
    template <class Work, class Done>
    void run(Work work, Done done) {
        pool_.start([this, work = std::move(work), done = std::move(done)] {
            decltype(work()) result = fail("there is not enough memory for this");
            try {
                result = work();
            } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the result says so already.
            }
            post([done, result = std::move(result)] { done(result); });
        });
    }

    /// Runs `call` on the main thread.
    template <class Call>
    void post(Call call) {
        QMetaObject::invokeMethod(&mailbox_, std::move(call), Qt::QueuedConnection);
    }

private:
    QObject mailbox_;
    QThreadPool pool_;
};

/// Runs one job at a time in the background: a new one cancels the last, whose result is dropped.
class LatestJob {
public:
    LatestJob() { background_.keepToOneThread(); }
    LatestJob(const LatestJob&) = delete;
    LatestJob& operator=(const LatestJob&) = delete;
    ~LatestJob() { cancel(); }

    /// `work` is given a Progress that says whether to go on.
    template <class Work, class Done>
    void run(Work work, Done done) {

        const Progress goesOn = [this, own = ++latest_](float) { return own == latest_; };
        background_.run([work = std::move(work), goesOn] { return goesOn(0) ? work(goesOn) : cancelled(); },
                        [this, done = std::move(done), goesOn](const auto& result) {
                            if (goesOn(1)) {
                                done(result);
                            }
                        });
    }

    void cancel() { ++latest_; }

private:
    std::atomic<int> latest_ = 0;

    Background background_;
};

} // namespace rigkiln
