#pragma once

#include "ui/compare/compare_canvas.h"
#include "ui/compare/compare_worker.h"
#include "ui/viewport/views.h"
#include "ui/widgets/banner.h"

class QLabel;
class QPushButton;

namespace rigkiln {

class CompareBar;
class ErrorStrip;
class Ruler;

/// Compares two backends on the frame that the editor's camera and clock give, or on the whole timeline. It works only
/// while it is shown.
class CompareView : public QWidget {
    Q_OBJECT

public:
    CompareView(Document& document, Playback& playback, Views& views, DeviceOptions options);

    /// Chooses the reference. A `baseline` that is not empty replaces the backend.
    void setReference(Backend backend, const Path& baseline = {});
    // Both functions save the scanned frames, or without a scan, the one that is shown.
    void saveReport(const Path& folder, bool replace = false);
    void saveBaseline(const Path& file);
    /// Compares every clip halfway through, and saves a report with a grid of them.
    void saveReportOfAllClips(const Path& folder, bool replace = false);
    /// Lines the scan's bars up with the timeline.
    void alignWith(const Ruler& ruler);

    [[nodiscard]] CompareCanvas& canvas() const { return *canvas_; }
    [[nodiscard]] const std::optional<CompareRun>& scanned() const { return scanned_; }
    [[nodiscard]] bool isIdle() const { return !showing_ && !busy_; }

Q_SIGNALS:
    void failed(const QString& message);
    void offered(const QString& message, const std::vector<rigkiln::Remedy>& remedies);
    void saved(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addControls();
    using SaveReport = void (CompareView::*)(const Path&, bool);
    void chooseReportFolder(SaveReport save);
    /// Says what is in the way of a report, and offers the ways past it.
    void offerRemedies(const Error& error, const Path& folder, SaveReport save);
    [[nodiscard]] WritePolicy writePolicy(bool replace) const;
    [[nodiscard]] CompareReport blankReport() const;
    /// Drops what was found, since the scene or a side has changed.
    void startOver();
    /// Brings the canvas up to date, with one job at a time.
    void refresh();
    void showView(StageView view);
    void scan();
    void goToWorstFrame();
    void goToWorstItem();
    /// Runs `work(sides, progress)`, which the scan button cancels meanwhile, and calls `done` with its value.
    template <class Work, class Done>
    void runLong(const QString& task, Work work, Done done);
    void showScan();
    [[nodiscard]] CompareSetup setup() const;
    [[nodiscard]] FrameRequest request() const;

    Document& document_;
    Playback& playback_;
    Views& views_;
    DeviceOptions options_;
    CompareBar* bar_;
    CompareCanvas* canvas_;
    QLabel* summary_;
    ErrorStrip* strip_;
    QPushButton* scan_;
    QPushButton* worstFrame_;
    QPushButton* worstItem_;

    Backend reference_ = Backend::Cpu;
    Path baseline_;
    int revision_ = 0;
    std::shared_ptr<const Comparison> shown_;
    FrameRequest asked_; ///< The request that `shown_` answers; a baseline may have given another.
    std::optional<CompareRun> scanned_;
    std::vector<FrameRequest> scannedRequests_;
    Camera scannedCamera_;
    bool showing_ = false;
    bool stale_ = false; ///< Something has changed since the frame in hand was asked for.
    bool busy_ = false;  ///< Whether a scan or a save is running.
    CompareWorker worker_;
    Job painter_; ///< Shows another stage or mode of the same frame, without waiting for a scan.
};

} // namespace rigkiln
