#include "ui/window/main_window.h"

#include "core/documents/samples/samples.h"
#include "ui/compare/compare_view.h"
#include "ui/panels/bake_panel.h"
#include "ui/panels/outliner.h"
#include "ui/viewport/cloth_overlay.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/timeline.h"
#include "ui/window/about.h"
#include "ui/window/start_page.h"
#include "ui/window/view_actions.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QFileInfo>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace rigkiln {

namespace {

constexpr const char* geometryKey = "window/geometry";

} // namespace

MainWindow::MainWindow(std::optional<Backend> backend, DeviceOptions options, Views::Check check)
    : banner_(new Banner), views_(new Views(document_, playback_, options, std::move(check))),
      compare_(new CompareView(document_, playback_, *views_, options)), timeline_(new Timeline(playback_)),
      hint_(new QLabel), files_(*this, document_, playback_, *views_), collector_(*this, document_, files_),
      exporter_(*this, document_, playback_, *views_, options), start_(new StartPage(files_)),
      docks_(*this, document_, playback_, *views_, files_), reloader_(document_) {
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(banner_, 0, Qt::AlignTop);
    for (QWidget* page : std::array<QWidget*, 3>{start_, views_, compare_}) {
        layout->addWidget(page, 1);
        page->hide();
    }
    layout->addWidget(timeline_);
    compare_->alignWith(timeline_->ruler());
    timeline_->hide();

    QToolBar& tools = *addToolBar(tr("Toolbar"));
    tools.setObjectName("Toolbar");
    tools.setMovable(false);
    tools.setIconSize({20, 20});
    tools.toggleViewAction()->setVisible(false);
    addFileActions(tools);
    addEditActions(tools);
    addMenus(tools);
    addStatusBar();
    if (options.fault) {
        auto* warning = new QLabel(
            tr("Test fault %1 is on: the GPU's picture is wrong on purpose").arg(faultNames[*options.fault]));
        warning->setObjectName("injected");
        statusBar()->insertPermanentWidget(0, warning);
    }
    showMessages();
    followDocument();
    for (QAction* action : std::as_const(needingRig_)) {
        action->setEnabled(false);
    }

    setAcceptDrops(true);
    resize(QSize(1500, 880).boundedTo(screen()->availableSize() - QSize(0, 30))); // Leave room for a title bar.
    restoreGeometry(QSettings().value(geometryKey).toByteArray());
    connect(views_, &Views::checkIsLong, this, [this] {
        statusBar()->showMessage(
            tr("Testing the graphics driver, which happens only once. Until that is done, the CPU draws the view."),
            15'000);
    });
    backend ? views_->setBackend(*backend) : views_->useBestBackend();
    files_.offerLostWork();
}

MainWindow::~MainWindow() {
    // The widgets refer to the document and the clock, so they go first.
    document_.history().disconnect();
    delete takeCentralWidget();
    qDeleteAll(findChildren<QDockWidget*>());
}

void MainWindow::showStartPage() {
    start_->setVisible(document_.loaded() == nullptr);
}

void MainWindow::addFileActions(QToolBar& tools) {
    QMenu& menu = *menuBar()->addMenu(tr("&File"));
    tools.addAction(
        menu.addAction(icon("open"), tr("&Open…"), QKeySequence::Open, &files_, &FileActions::chooseAndOpen));
    QMenu* recent = menu.addMenu(tr("Open &recent"));
    connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& file : FileActions::recentFiles()) {
            recent->addAction(
                QString("%1\t%2").arg(QFileInfo(file).fileName(), QFileInfo(file).path()).replace('&', "&&"), this,
                [this, file] { files_.open({file}); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    QMenu& examples = *menu.addMenu(tr("Open sa&mple"));
    for (const Sample& sample : samples()) {
        examples.addAction(QString::fromUtf8(sample.title), this,
                           [this, &sample] { files_.open({QString::fromUtf8(sample.source)}); });
    }
    menu.addSeparator();
    needingRig_ << menu.addAction(tr("Add &clips…"), QKeySequence("Ctrl+I"), &files_, &FileActions::chooseAnimations)
                << menu.addAction(tr("Add a &folder of clips…"), &files_, &FileActions::chooseAnimationFolder)
                << menu.addAction(tr("Re&load"), QKeySequence::Refresh, &document_, &Document::reload)
                << menu.addSeparator()
                << menu.addAction(icon("save"), tr("&Save project"), QKeySequence::Save, &files_, &FileActions::save);
    tools.addAction(needingRig_.back());
    needingRig_ << menu.addAction(tr("Save project &as…"), QKeySequence("Ctrl+Shift+S"), &files_, &FileActions::saveAs)
                << menu.addAction(tr("Collec&t files…"), &collector_, &CollectAction::choose) << menu.addSeparator()
                << menu.addAction(tr("&Bake"), QKeySequence("Ctrl+B"), this, [this] {
                       docks_.raise("Bake");
                       docks_.bake().bake();
                   });
    QAction* pictures = menu.addAction(tr("&Export picture or video…"), QKeySequence("Ctrl+E"), this,
                                       [this] { exporter_.choose(toPath(files_.startFolder())); });
    connect(&exporter_, &Exporter::runningChanged, pictures, &QAction::setDisabled);
    needingRig_ << pictures;
    QAction* skin = menu.addAction(tr("Export as a skinned &GLB…"), &files_, &FileActions::chooseAndExportSkin);
    skin->setEnabled(false);
    connect(&document_, &Document::loadedChanged, skin, [this, skin] {
        skin->setEnabled(document_.loaded() != nullptr && document_.loaded()->asset().rig->hasCaches());
    });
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
    QMenu& menu = *menuBar()->addMenu(tr("&Edit"));
    menu.addActions({undo, redo});
    menu.addSeparator();
    const QList<QAction*> selecting = selectionActions(*this, document_);
    menu.addActions(selecting);
    docks_.outliner().addActions(selecting);
    tools.addSeparator();
    tools.addActions({undo, redo});
}

void MainWindow::addMenus(QToolBar& tools) {
    auto* compare = new QAction(icon("compare"), tr("Co&mpare"), this);
    compare->setShortcut(Qt::Key_C);
    compare->setCheckable(true);
    connect(compare, &QAction::toggled, this, &MainWindow::showComparison);
    QMenu& view = *menuBar()->addMenu(tr("&View"));
    const qsizetype earlier = tools.actions().size();
    addViewActions(view, tools, document_, *views_, *compare);
    needingRig_ << view.actions() << tools.actions().mid(earlier);

    QMenu& play = *menuBar()->addMenu(tr("&Play"));
    play.addActions(timeline_->actions());
    QMenu& panels = *menuBar()->addMenu(tr("&Window"));
    panels.addActions(docks_.toggles());
    panels.addSeparator();
    panels.addAction(tr("&Reset the layout"), &docks_, &Docks::reset);
    needingRig_ << play.menuAction() << panels.menuAction();

    QMenu& help = *menuBar()->addMenu(tr("He&lp"));
    help.addAction(tr("Show the &manual's folder"), QKeySequence::HelpContents, this, [this] { showManual(*this); });
    help.addAction(tr("&About Rigkiln"), this, [this] { showAbout(*this, views_->device().drawnWith()); });
}

void MainWindow::addStatusBar() {
    auto* busy = new QProgressBar;
    busy->setRange(0, 0);
    busy->setFixedSize(140, 10);
    busy->setObjectName("busy");
    busy->setAccessibleName(tr("Working"));
    auto* cancel = new QToolButton;
    cancel->setText(tr("Cancel"));
    cancel->setObjectName("Cancel loading");
    cancel->setToolTip(tr("Stop loading, and keep what was open before"));
    connect(cancel, &QToolButton::clicked, &document_, &Document::cancel);
    hint_->setObjectName("note");
    for (QWidget* widget : std::array<QWidget*, 3>{busy, cancel, hint_}) {
        statusBar()->addPermanentWidget(widget);
        widget->setVisible(widget == hint_);
    }
    exporter_.addTo(*statusBar());
    statusBar()->setMinimumHeight(cancel->sizeHint().height() + 6); // This keeps the views from changing size.
    connect(&document_, &Document::busyChanged, this, [this, busy, cancel](const QString& task) {
        statusBar()->showMessage(task);
        busy->setVisible(!task.isEmpty());
        cancel->setVisible(!task.isEmpty());
        if (task.isEmpty() && document_.loaded() == nullptr) {
            showStartPage();
        }
    });
}

void MainWindow::showComparison(bool shown) {
    if (shown) {
        playback_.setPlaying(false);
        docks_.raise("QA");
    }
    (shown ? static_cast<QWidget*>(views_) : compare_)->hide();
    (shown ? static_cast<QWidget*>(compare_) : views_)->show();
    hint_->setText(shown ? tr("Wheel: zoom  ·  Drag: pan  ·  Right-drag: orbit  ·  Double-click: fit ")
                         : tr("Click: select  ·  Drag: orbit  ·  Shift-drag: pan  ·  Wheel: zoom  ·  L + drag: sun  ·  "
                              "F: frame  ·  Space: play "));
}

void MainWindow::showMessages() {
    connect(&document_, &Document::failed, banner_, &Banner::showError);
    connect(&files_, &FileActions::failed, banner_, &Banner::showError);
    connect(&collector_, &CollectAction::failed, banner_, &Banner::showError);
    connect(&collector_, &CollectAction::offered, banner_, &Banner::showNews);
    connect(&docks_.bake(), &BakePanel::failed, banner_, &Banner::showError);
    connect(&docks_.bake(), &BakePanel::offered, banner_, &Banner::showOffer);
    connect(&docks_.bake(), &BakePanel::started, banner_, &QWidget::hide);
    connect(compare_, &CompareView::offered, banner_, &Banner::showOffer);
    connect(views_, &Views::failed, banner_, &Banner::showError);
    connect(compare_, &CompareView::failed, banner_, &Banner::showError);
    connect(&files_, &FileActions::offered, banner_, &Banner::showOffer);
    connect(&files_, &FileActions::told, banner_, [this](const QString& news) { banner_->showNews(news, {}); });
    connect(&files_, &FileActions::offered, this, &MainWindow::showStartPage);
    connect(&document_, &Document::edited, banner_, &Banner::hideError);
    connect(&document_, &Document::loading, banner_, &Banner::hideError);
    const auto tell = [this](const QString& message) { statusBar()->showMessage(message, 8000); };
    connect(compare_, &CompareView::saved, this, tell);
    connect(&exporter_, &Exporter::failed, banner_, &Banner::showError);
    connect(&exporter_, &Exporter::offered, banner_, &Banner::showOffer);
    connect(&exporter_, &Exporter::runningChanged, banner_, &Banner::hideError);
    // The user may be away when a long export ends, so its news stays.
    connect(&exporter_, &Exporter::told, this, [this](const QString& news) { statusBar()->showMessage(news); });
    connect(&document_, &Document::told, banner_, &QWidget::hide);
    connect(&document_, &Document::told, this, tell, Qt::QueuedConnection);
}

void MainWindow::followDocument() {
    const auto followClip = [this] {
        const LoadedScene& loaded = *document_.loaded();
        playback_.setClip(loaded.duration() * static_cast<float>(loaded.laps()),
                          (loaded.frameCount() - 1) * loaded.laps() + 1);
        const ClipError* error = loaded.bakeError();
        timeline_->ruler().setErrors(error != nullptr ? error->curve : std::vector<float>(),
                                     error != nullptr ? loaded.redError() : 1);
        std::vector<QColor> marks;
        if (loaded.clothPreview()) {
            for (const ClothStrain& strain : loaded.clothPreview()->strainsOver(loaded.frameCount() - 1)) {
                marks.push_back(markOf(strain, allowedDepthOf(*loaded.cloth())));
            }
        }
        timeline_->ruler().setMarks(std::move(marks));
    };
    connect(&document_, &Document::loadedChanged, this, followClip);
    connect(&document_, &Document::timeWanted, this, [this](double time) {
        playback_.setPlaying(false);
        playback_.seek(time);
    });
    connect(&document_, &Document::opened, this, [this, followClip] {
        start_->hide();
        timeline_->show();
        docks_.show();
        showComparison(!compare_->isHidden());
        for (QAction* action : std::exchange(needingRig_, {})) {
            action->setEnabled(true);
        }
        views_->device().setFocus();
        followClip();
        playback_.seek(document_.scene().time);
        playback_.setPlaying(document_.scene().time == 0); // A scene that names a time opens paused there.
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
    event->setAccepted(exporter_.mayStop() && files_.mayClose());
    QSettings().setValue(geometryKey, saveGeometry());
    docks_.remember();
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
    const bool onClips = docks_.isOverClips(childAt(event->position()));
    // The files are opened later, so that a question about unsaved work does not hold up the program that they
    // came from.
    QTimer::singleShot(0, this, [this, files, onClips] { onClips ? files_.addClips(files) : files_.open(files); });
}

} // namespace rigkiln
