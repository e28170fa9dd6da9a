#pragma once

#include "ui/file_actions.h"

#include <QMainWindow>

class QLabel;

namespace rigkiln {

class BakePanel;
class Banner;
class CompareView;
class Timeline;

/// The editor: it puts the views, the timeline and the panels around one document.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    /// With no backend, the best that works.
    MainWindow(std::optional<Backend> backend, DeviceOptions options);
    ~MainWindow() override;

    [[nodiscard]] Document& document() { return document_; }
    [[nodiscard]] Playback& playback() { return playback_; }
    [[nodiscard]] Views& views() const { return *views_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPanels();
    void addFileActions(QToolBar& tools);
    void addEditActions(QToolBar& tools);
    void addViewActions(QToolBar& tools);
    void addBackendActions(QMenu& menu, QToolBar& tools);
    void showComparison(bool shown);
    void addHelpActions();
    void followDocument();
    void showTitle();

    Document document_;
    Playback playback_;
    Banner* banner_;
    Views* views_;
    CompareView* compare_;
    Timeline* timeline_;
    BakePanel* bake_;
    QLabel* hint_;
    FileActions files_;
};

} // namespace rigkiln
