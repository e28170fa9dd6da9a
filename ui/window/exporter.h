#pragma once

#include "ui/model/job.h"
#include "ui/viewport/views.h"
#include "ui/widgets/banner.h"
#include "ui/window/export_dialog.h"

class QStatusBar;

namespace rigkiln {

/// File > Export. It draws in the background with a renderer of its own, so the user can go on editing.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(QWidget& window, Document& document, const Playback& playback, const Views& views, DeviceOptions options);

    /// Adds the progress and its Cancel button, which show during an export.
    void addTo(QStatusBar& bar);
    /// Opens the dialog, and exports what is chosen there. The file is in `folder` unless there was an earlier export.
    void choose(const Path& folder);
    [[nodiscard]] bool isRunning() const { return job_.isRunning(); }
    /// Whether no export is running, or the user agrees to stop it.
    [[nodiscard]] bool mayStop();

Q_SIGNALS:
    void runningChanged(bool running);
    void progressed(int percent);
    void told(const QString& news);
    void failed(const QString& message);
    void offered(const QString& message, const std::vector<rigkiln::Remedy>& remedies);

private:
    /// What an export draws: `scene`, which takes all that it can from `loaded`.
    struct Subject {
        Scene scene;
        LoadedScene loaded;
    };

    void start(ExportRequest request);
    void run(const Subject& subject, const ExportSettings& settings);
    void report(const Error& error, const Subject& subject, ExportSettings settings);

    QWidget& window_;
    Document& document_;
    const Playback& playback_;
    const Views& views_;
    DeviceOptions options_;
    ExportSettings last_;     ///< The settings of the last export of what is open.
    RendererFactory factory_; ///< It outlives the job's renderer, and ends on the main thread.
    Job job_;
};

} // namespace rigkiln
