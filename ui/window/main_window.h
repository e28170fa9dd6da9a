#pragma once

#include "ui/model/reloader.h"
#include "ui/window/collect_action.h"
#include "ui/window/docks.h"
#include "ui/window/exporter.h"
#include "ui/window/file_actions.h"

#include <QMainWindow>

class QLabel;

namespace rigkiln {

class Banner;
class CompareView;
class StartPage;
class Timeline;

/// The editor: it puts the views, the timeline and the panels around one document.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// With no backend given, the window uses the best one that works, and that passes any `check`.
    MainWindow(std::optional<Backend> backend, DeviceOptions options, Views::Check check = {});
    ~MainWindow() override;

    [[nodiscard]] Document& document() { return document_; }
    [[nodiscard]] Playback& playback() { return playback_; }
    [[nodiscard]] Views& views() const { return *views_; }
    [[nodiscard]] FileActions& files() { return files_; }
    [[nodiscard]] Exporter& exporter() { return exporter_; }
    [[nodiscard]] CollectAction& collector() { return collector_; }
    /// Shows the start page in place of an empty view, until something is open.
    void showStartPage();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addFileActions(QToolBar& tools);
    void addEditActions(QToolBar& tools);
    void addMenus(QToolBar& tools);
    void addStatusBar();
    void showComparison(bool shown);
    void showMessages();
    void followDocument();
    void showTitle();

    Document document_;
    Playback playback_;
    Banner* banner_;
    Views* views_;
    CompareView* compare_;
    Timeline* timeline_;
    QLabel* hint_;
    FileActions files_;
    CollectAction collector_;
    Exporter exporter_;
    StartPage* start_;
    Docks docks_;
    Reloader reloader_;
    QList<QAction*> needingRig_; ///< The actions that are disabled until something is open.
};

} // namespace rigkiln
