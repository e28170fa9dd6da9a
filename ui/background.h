#pragma once

#include "core/base/result.h"

#include <QThreadPool>

namespace rigkiln {

/// Runs jobs off the main thread and hands their results back on it. Destroying it waits for the running jobs and
/// drops their results, so declare it after whatever they use.
class Background {
public:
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

} // namespace rigkiln
