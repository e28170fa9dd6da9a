#include "ui/main_window.h"

#include "core/base/versions.h"
#include "core/samples/samples.h"
#include "ui/banner.h"
#include "ui/panels/bake_panel.h"
#include "ui/panels/clip_panel.h"
#include "ui/panels/cloth_panel.h"
#include "ui/panels/crowd_panel.h"
#include "ui/panels/display_panel.h"
#include "ui/panels/material_panel.h"
#include "ui/panels/rig_panel.h"
#include "ui/panels/skinning_panel.h"
#include "ui/theme.h"
#include "ui/timeline.h"

#include "ui/compare/compare_view.h"
#include "ui/panels/check_panel.h"
#include "ui/panels/compare_panel.h"
#include <QActionGroup>
#include <QComboBox>
#include <QDockWidget>
#include <QDropEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace rigkiln {
namespace {

QAction* toggle(QAction* action, bool checked) {
    action->setCheckable(true);
    action->setChecked(checked);
    return action;
}

void addWithText(QToolBar& tools, QAction* action, const QString& tip) {
    action->setToolTip(QString("%1 (%2)").arg(tip, action->shortcut().toString()));
    tools.addAction(action);
    static_cast<QToolButton*>(tools.widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

} // namespace

MainWindow::MainWindow(std::optional<Backend> backend, DeviceOptions options)
    : banner_(new Banner), views_(new Views(document_, playback_, options)),
      compare_(new CompareView(document_, playback_, *views_, options)), timeline_(new Timeline(playback_)),
      bake_(new BakePanel(document_)), hint_(new QLabel), files_(*this, document_, playback_, *views_) {
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(banner_);
    layout->addWidget(views_, 1);
    layout->addWidget(compare_, 1);

    layout->addWidget(timeline_);
    addPanels();

    QToolBar& tools = *addToolBar(tr("Toolbar"));
    tools.setMovable(false);
    tools.setIconSize({20, 20});
    addFileActions(tools);
    addEditActions(tools);
    addViewActions(tools);
    addHelpActions();
    hint_->setObjectName("note");
    statusBar()->addPermanentWidget(hint_);
    showComparison(false);

    followDocument();
    setAcceptDrops(true);
    resize(QSize(1500, 880).boundedTo(screen()->availableSize()));
    views_->setBackend(backend.value_or(deviceBackends()[0]));
    views_->device().setFocus();
}

MainWindow::~MainWindow() {
    // The widgets refer to the document and the clock, so they go first.
    document_.history().disconnect();
    delete takeCentralWidget();
    qDeleteAll(findChildren<QDockWidget*>());
}

void MainWindow::addPanels() {
    const auto dock = [this](const QString& title, QWidget* panel, Qt::DockWidgetArea area) {
        auto* scroll = new QScrollArea;
        scroll->setWidget(panel);
        scroll->setWidgetResizable(true);
        scroll->setFrameShape(QFrame::NoFrame);
        scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        scroll->setMinimumWidth(250);
        auto* made = new QDockWidget(title);
        made->setObjectName(title);
        made->setWidget(scroll);
        made->setFeatures(QDockWidget::DockWidgetMovable);
        if (area == Qt::RightDockWidgetArea) {
            made->setTitleBarWidget(new QWidget); // Its tab names it.
        }
        addDockWidget(area, made);
        return made;
    };
    QDockWidget* clips = dock(tr("Clips"), new ClipPanel(document_), Qt::LeftDockWidgetArea);
    QDockWidget* rig = dock(tr("Rig"), new RigPanel(document_), Qt::LeftDockWidgetArea);
    QDockWidget* bake = dock(tr("Bake"), bake_, Qt::RightDockWidgetArea);
    auto* check = new CheckPanel(document_);
    QDockWidget* checkDock = dock(tr("Check"), check, Qt::RightDockWidgetArea);
    connect(checkDock, &QDockWidget::visibilityChanged, check, &CheckPanel::setInFront);
    tabifyDockWidget(bake, checkDock);
    tabifyDockWidget(bake, dock(tr("Crowd"), new CrowdPanel(document_), Qt::RightDockWidgetArea));
    QDockWidget* display = dock(tr("View"), new DisplayPanel(document_), Qt::LeftDockWidgetArea);
    tabifyDockWidget(bake, dock(tr("Skinning"), new SkinningPanel(document_), Qt::RightDockWidgetArea));
    tabifyDockWidget(bake, dock(tr("Material"), new MaterialPanel(document_), Qt::RightDockWidgetArea));
    auto* cloth = new ClothPanel(document_);
    connect(cloth, &ClothPanel::toolsChanged, views_, &Views::setClothTools);
    QDockWidget* clothDock = dock(tr("Cloth"), cloth, Qt::RightDockWidgetArea);
    connect(clothDock, &QDockWidget::visibilityChanged, cloth, &ClothPanel::setInFront);
    tabifyDockWidget(bake, clothDock);
    tabifyDockWidget(bake, dock(tr("QA"), new ComparePanel(document_), Qt::RightDockWidgetArea));
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    bake->raise();

    resizeDocks({clips, bake}, {250, 390}, Qt::Horizontal);
    resizeDocks({clips, rig, display}, {440, 190, 150}, Qt::Vertical);
}

void MainWindow::addFileActions(QToolBar& tools) {
    QMenu& menu = *menuBar()->addMenu(tr("&File"));
    tools.addAction(
        menu.addAction(icon("open"), tr("&Open…"), QKeySequence::Open, &files_, &FileActions::chooseAndOpen));
    QMenu& examples = *menu.addMenu(tr("Open sa&mple"));
    for (const Sample& sample : samples()) {
        examples.addAction(QString::fromUtf8(sample.title), this,
                           [this, &sample] { files_.open({QString::fromUtf8(sample.source)}); });
    }
    menu.addAction(tr("Add &clips…"), &files_, &FileActions::chooseAnimations);
    menu.addSeparator();
    tools.addAction(menu.addAction(icon("save"), tr("&Save project"), QKeySequence::Save, &files_, &FileActions::save));
    menu.addAction(tr("Save project &as…"), QKeySequence("Ctrl+Shift+S"), &files_, &FileActions::saveAs);
    menu.addAction(tr("&Bake"), QKeySequence("Ctrl+B"), bake_, &BakePanel::bake);
    menu.addSeparator();
    menu.addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::addEditActions(QToolBar& tools) {
    QAction* undo = document_.history().createUndoAction(this);
    QAction* redo = document_.history().createRedoAction(this);
    undo->setIcon(icon("undo"));
    redo->setIcon(icon("redo"));
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menuBar()->addMenu(tr("&Edit"))->addActions({undo, redo});
    tools.addSeparator();
    tools.addActions({undo, redo});
}

void MainWindow::addViewActions(QToolBar& tools) {
    QMenu& menu = *menuBar()->addMenu(tr("&View"));
    auto* subjects = new QActionGroup(this);
    const auto addSubject = [&](const QString& picture, const QString& name, Qt::Key key, bool crowd) {
        QAction* action = menu.addAction(icon(picture), name, key, this, [this, crowd] {
            document_.edit(crowd ? tr("Show crowd") : tr("Show character"),
                           [&](Scene& scene) { scene.crowd.shown = crowd; });
        });
        connect(&document_, &Document::sceneChanged, action,
                [this, action, crowd] { action->setChecked(document_.scene().crowd.shown == crowd); });
        return subjects->addAction(toggle(action, !crowd));
    };
    tools.addSeparator();
    addWithText(tools, addSubject("character", tr("C&haracter"), Qt::Key_1, false), tr("One character"));
    addWithText(tools, addSubject("crowd", tr("&Crowd"), Qt::Key_2, true), tr("A crowd, played from a bake"));
    menu.addSeparator();
    tools.addSeparator();
    addWithText(tools, menu.addAction(icon("frame"), tr("&Frame"), Qt::Key_F, views_, &Views::frameSubject),
                tr("Fill the view with the subject"));
    addWithText(
        tools,
        toggle(menu.addAction(icon("split"), tr("CPU &reference"), Qt::Key_R, views_, &Views::showReference), true),
        tr("Show the CPU's picture beside the device's"));
    addWithText(
        tools,
        toggle(menu.addAction(icon("compare"), tr("Co&mpare"), Qt::Key_C, this, &MainWindow::showComparison), false),
        tr("Hold two backends against each other, stage by stage"));
    toggle(menu.addAction(tr("&Smooth edges"), views_, &Views::setMultisampling), true);
    toggle(menu.addAction(tr("S&tatistics"), Qt::Key_I, this,
                          [this](bool shown) {
                              views_->device().showStatistics(shown);
                              views_->reference().showStatistics(shown);
                          }),
           false);
    addBackendActions(*menu.addMenu(tr("&Backend")), tools);
    menu.addSeparator();
    menu.addActions(timeline_->actions());
}

void MainWindow::addBackendActions(QMenu& menu, QToolBar& tools) {
    auto* group = new QActionGroup(this);
    auto* box = new QComboBox;
    box->setAccessibleName(tr("Backend"));
    box->setToolTip(tr("The graphics API that draws the left view"));
    std::vector<Backend> backends(deviceBackends().begin(), deviceBackends().end());
    backends.push_back(Backend::Cpu);
    for (const Backend backend : backends) {
        box->addItem(QString::fromUtf8(backendTitles[backend]));
        QAction* action =
            menu.addAction(box->itemText(box->count() - 1), this, [this, backend] { views_->setBackend(backend); });
        group->addAction(toggle(action, false));
        connect(views_, &Views::backendChanged, action, [action, box, backend](Backend chosen) {
            if (chosen == backend) {
                action->setChecked(true);
                box->setCurrentText(action->text());
            }
        });
    }
    connect(box, &QComboBox::activated, this, [this, backends](int index) { views_->setBackend(backends[index]); });
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    tools.addWidget(gap);
    tools.addWidget(box);
}

void MainWindow::showComparison(bool shown) {
    if (shown) {
        playback_.setPlaying(false);
        findChild<QDockWidget*>(tr("QA"))->raise();
    }
    (shown ? static_cast<QWidget*>(views_) : compare_)->hide();
    (shown ? static_cast<QWidget*>(compare_) : views_)->show();
    hint_->setText(shown ? tr("Wheel: zoom  ·  Drag: pan  ·  Right-drag: orbit  ·  Double-click: fit ")
                         : tr("Drag: orbit  ·  Shift-drag: pan  ·  Wheel: zoom  ·  F: frame  ·  Space: play "));
}

void MainWindow::addHelpActions() {
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Rigkiln"), this, [this] {
        QString text = tr("Loads rigs, bakes vertex animation textures, and previews them beside a CPU reference.\n");
        for (const auto& [name, version] : componentVersions()) {
            text += QString("\n%1: %2").arg(name, version);
        }
        QMessageBox::about(this, tr("About Rigkiln"), text);
    });
}

void MainWindow::followDocument() {
    connect(&document_, &Document::failed, banner_, &Banner::showError);
    connect(&document_, &Document::edited, banner_, &QWidget::hide);
    connect(&files_, &FileActions::failed, banner_, &Banner::showError);
    connect(bake_, &BakePanel::failed, banner_, &Banner::showError);
    connect(views_, &Views::failed, banner_, &Banner::showError);
    connect(compare_, &CompareView::failed, banner_, &Banner::showError);
    connect(compare_, &CompareView::saved, statusBar(),
            [this](const QString& message) { statusBar()->showMessage(message); });
    connect(&document_, &Document::busyChanged, this, [this](const QString& task) {
        statusBar()->showMessage(task);
        if (!task.isEmpty()) {
            banner_->hide();
        }
    });
    const auto followClip = [this] {
        const Stage& stage = *document_.stage();
        playback_.setClip(stage.duration() * static_cast<float>(stage.laps()),
                          (stage.frameCount() - 1) * stage.laps() + 1);
        timeline_->ruler().setErrors(stage.bakeError() != nullptr ? stage.bakeError()->curve : std::vector<float>());
    };
    connect(&document_, &Document::timeWanted, this, [this](double time) {
        playback_.setPlaying(false);
        playback_.seek(time);
    });
    connect(&document_, &Document::stageChanged, this, followClip);
    connect(&document_, &Document::opened, this, [this, followClip] {
        followClip();
        playback_.seek(document_.scene().time);
        playback_.setPlaying(document_.scene().time == 0); // A time was given to be looked at.
    });
    connect(&document_, &Document::sceneChanged, this, &MainWindow::showTitle);
    connect(&document_, &Document::saved, this, &MainWindow::showTitle);
    setWindowTitle("Rigkiln");
}

void MainWindow::showTitle() {
    const Path shown = document_.file().empty() ? toPath(document_.scene().source) : document_.file();
    setWindowTitle(toQString(shown.filename()) + "[*] – Rigkiln");
    setWindowModified(document_.hasUnsavedWork());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_.mayDiscard());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    event->setAccepted(!urls.empty() && std::ranges::all_of(urls, &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList files;
    for (const QUrl& url : event->mimeData()->urls()) {
        files << url.toLocalFile();
    }
    // Later, so that a question about unsaved work does not hold up the program that the files came from.
    QTimer::singleShot(0, this, [this, files] { files_.open(files); });
}

} // namespace rigkiln
