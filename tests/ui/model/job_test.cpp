#include "tests/support/suite.h"
#include "ui/model/job.h"

#include <QSemaphore>

using namespace rigkiln;
using namespace rigkiln::test;

class JobTest : public QObject {
    Q_OBJECT

    /// Returns work that never ends unless it is cancelled.
    auto endlessWork() {
        return [this](const Progress& progress) -> Result<int> {
            begun_.release();
            while (progress(0.5f)) {
                QThread::yieldCurrentThread();
            }
            ++stopped_;
            return cancelled();
        };
    }

    QSemaphore begun_;
    std::atomic<int> stopped_ = 0;

private Q_SLOTS:
    void init() { stopped_ = 0; }

    void cancellingStopsTheWorkAndSaysSo() {
        Job job;
        std::string outcome;
        float shown = 0;
        job.run(
            endlessWork(), [&](const Result<int>& result) { outcome = errorOf(result); },
            [&](float done) { shown = done; });
        begun_.acquire();
        QTRY_COMPARE(shown, 0.5f);
        job.cancel();
        QTRY_COMPARE(outcome, "cancelled");
        QVERIFY(stopped_ == 1 && !job.isRunning());
    }

    void newWorkStopsTheOldAndDropsItsResult() {
        std::vector<int> results;
        const auto keep = [&](const Result<int>& result) { results.push_back(result.value_or(-1)); };
        Job job;
        job.run(endlessWork(), keep);
        begun_.acquire();
        job.run([](const Progress&) { return Result<int>(7); }, keep);
        QTRY_VERIFY(!job.isRunning() && stopped_ == 1);
        QCoreApplication::processEvents();
        QCOMPARE(results, std::vector{7});
    }

    void workThatFinishesDespiteACancelIsReported() {
        Job job;
        int result = 0;
        job.run([this](const Progress& progress) { return Result<int>(endlessWork()(progress).value_or(7)); },
                [&](const Result<int>& made) { result = *made; });
        begun_.acquire();
        job.cancel();
        QTRY_COMPARE(result, 7);
    }

    void destroyingItStopsTheWork() {
        bool called = false;
        auto job = std::make_unique<Job>();
        job->run(endlessWork(), [&](const Result<int>&) { called = true; });
        begun_.acquire();
        job.reset();
        QCoreApplication::processEvents();
        QVERIFY(stopped_ == 1 && !called);
    }
};

RK_SUITE(JobTest);
#include "job_test.moc"
