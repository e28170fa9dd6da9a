#include "ui/model/job.h"

#include <QPromise>

namespace rigkiln {

Job::Job() : ownThreads_(std::make_unique<QThreadPool>()), threads_(ownThreads_.get()) {
    threads_->setMaxThreadCount(2); // New work need not wait for discarded work to notice.
}

void Job::start(std::function<void(const Progress&)> work, std::function<void()> done,
                const std::function<void(float)>& show) {
    constexpr int steps = 1000;
    discard();
    const auto promise = std::make_shared<QPromise<void>>();
    promise->start();
    promise->setProgressRange(0, steps);
    watcher_ = std::make_unique<QFutureWatcher<void>>();
    QObject::connect(watcher_.get(), &QFutureWatcherBase::finished, watcher_.get(), [this, done = std::move(done)] {
        watcher_.release()->deleteLater();
        done();
    });
    if (show) {
        QObject::connect(watcher_.get(), &QFutureWatcherBase::progressValueChanged, watcher_.get(),
                         [show](int step) { show(static_cast<float>(step) / steps); });
    }
    watcher_->setFuture(promise->future());
    threads_->start([promise, work = std::move(work)] {
        if (!promise->isCanceled()) {
            work([promise](float fraction) {
                promise->setProgressValue(static_cast<int>(fraction * steps));
                return !promise->isCanceled();
            });
        }
        promise->finish();
    });
}

void Job::cancel() {
    if (watcher_) {
        watcher_->cancel();
    }
}

void Job::discard() {
    cancel();
    watcher_.reset();
}

} // namespace rigkiln
