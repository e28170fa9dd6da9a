#include "ui/model/scene_loader.h"

#include <QTimer>

namespace rigkiln {

void SceneLoader::load(Purpose purpose, const QString& task, Work work, Done done) {
    jobFor(purpose).run(std::move(work), [this, purpose, done = std::move(done)](const Result<LoadedScene>& loaded) {
        if (purpose == Purpose::Open && loaded) {
            // The other jobs, and what waits for them, are about the scene that was open before.
            std::ranges::for_each(jobs_, &Job::discard);
            whenIdle_ = {};
        }
        done(loaded);
        if (!isBusy()) {
            Q_EMIT busyChanged({});
            if (const auto call = std::exchange(whenIdle_, {})) {
                call();
            }
        }
    });
    if (purpose != Purpose::Edit) {
        Q_EMIT readingFiles();
        Q_EMIT busyChanged(task);
        return;
    }
    // Most edits are done before a message could be read.
    QTimer::singleShot(400, this, [this, task, edit = ++edits_] {
        if (edit == edits_ && jobFor(Purpose::Edit).isRunning()) {
            Q_EMIT busyChanged(task);
        }
    });
}

bool SceneLoader::discard(Purpose purpose) {
    const bool wasRunning = jobFor(purpose).isRunning();
    jobFor(purpose).discard();
    return wasRunning;
}

void SceneLoader::cancel() {
    std::ranges::for_each(jobs_, &Job::discard);
    whenIdle_ = {};
    Q_EMIT busyChanged({});
}

void SceneLoader::whenIdle(std::function<void()> call) {
    if (isBusy()) {
        whenIdle_ = std::move(call);
    } else {
        call();
    }
}

} // namespace rigkiln
