#pragma once

#include "core/documents/workspace/frames.h"
#include "ui/model/job.h"

namespace rigkiln {

/// Builds loaded scenes in the background, and says when it is busy.
class SceneLoader : public QObject {
    Q_OBJECT

public:
    enum class Purpose { Open, Reload, ChangeClips, Edit };
    using Work = std::function<Result<LoadedScene>(const Progress&)>;
    using Done = std::function<void(const Result<LoadedScene>&)>;

    /// Starts `work`, in place of any for the same purpose. `task` says what it is to the user.
    void load(Purpose purpose, const QString& task, Work work, Done done);
    /// Stops the work for one purpose, and says whether there was any.
    bool discard(Purpose purpose);
    /// Stops all work, and forgets what was waiting for it.
    void cancel();
    [[nodiscard]] bool isBusy() const { return std::ranges::any_of(jobs_, &Job::isRunning); }
    /// Makes a call now, or as soon as nothing is running. It replaces a call that was waiting.
    void whenIdle(std::function<void()> call);

Q_SIGNALS:
    void readingFiles();
    /// The running task has changed. `task` is empty once nothing is running.
    void busyChanged(const QString& task);

private:
    Job& jobFor(Purpose purpose) { return jobs_[std::to_underlying(purpose)]; }

    std::function<void()> whenIdle_;
    int edits_ = 0; ///< The number of edits that were begun.
    std::array<Job, 4> jobs_;
};

} // namespace rigkiln
