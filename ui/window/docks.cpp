#include "ui/window/docks.h"

#include "ui/panels/bake_panel.h"
#include "ui/panels/check_panel.h"
#include "ui/panels/clip_panel.h"
#include "ui/panels/cloth_panel.h"
#include "ui/panels/compare_panel.h"
#include "ui/panels/crowd_panel.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/look_panel.h"
#include "ui/panels/material_panel.h"
#include "ui/panels/outliner.h"
#include "ui/panels/rig_panel.h"
#include "ui/panels/selection_panel.h"
#include "ui/panels/skinning_panel.h"
#include "ui/window/file_actions.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QScrollArea>
#include <QSettings>

#include <ranges>

namespace rigkiln {

namespace {

constexpr const char* stateKey = "window/panels";
constexpr int stateVersion = 1; ///< Raise it when the panels change, so that an older layout is set aside.

} // namespace

Docks::Docks(QMainWindow& window, Document& document, const Playback& playback, Views& views, FileActions& files)
    : window_(window), bake_(new BakePanel(document)), outliner_(new Outliner(document)) {
    window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks | QMainWindow::GroupedDragging);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    auto* rig = new RigPanel(document);
    auto* findings = new FindingsPanel(document);
    auto* check = new CheckPanel(document);
    auto* cloth = new ClothPanel(document);
    groups_ = {{{add("Clips", tr("Clips"), new ClipPanel(document, playback)),
                 add("Outliner", tr("Outliner"), outliner_), add("Findings", tr("Findings"), findings)},
                {add("Rig", tr("Rig"), rig), add("Selection", tr("Selection"), new SelectionPanel(document)),
                 add("Look", tr("Look"), new LookPanel(document))},
                {add("Bake", tr("Bake"), bake_), add("Check", tr("Check"), check),
                 add("Crowd", tr("Crowd"), new CrowdPanel(document)),
                 add("Skinning", tr("Skinning"), new SkinningPanel(document)),
                 add("Material", tr("Material"), new MaterialPanel(document)), add("Cloth", tr("Cloth"), cloth),
                 add("QA", tr("QA"), new ComparePanel(document))}}};

    const auto dockOf = [&window](const char* name) { return window.findChild<QDockWidget*>(name); };
    connect(dockOf("Bake"), &QDockWidget::visibilityChanged, bake_, &BakePanel::setInFront);
    connect(bake_, &BakePanel::clipsWanted, this, [this] { raise("Clips"); });
    connect(bake_, &BakePanel::meshesWanted, this, [this] { raise("Outliner"); });
    connect(dockOf("Check"), &QDockWidget::visibilityChanged, check, &CheckPanel::setInFront);
    connect(dockOf("Cloth"), &QDockWidget::visibilityChanged, cloth, &ClothPanel::setInFront);
    connect(cloth, &ClothPanel::toolsChanged, &views, &Views::setClothTools);
    connect(rig, &RigPanel::clipsWanted, &files, &FileActions::chooseAnimations);
    connect(findings, &FindingsPanel::counted, this, [dock = dockOf("Findings")](int count) {
        dock->setWindowTitle(count == 0 ? tr("Findings") : tr("Findings (%1)").arg(count));
    });
    connect(findings, &FindingsPanel::chosen, this,
            [this](const Finding& finding) { raise(finding.location == RigLocation() ? "Rig" : "Selection"); });
    connect(&views, &Views::picked, this, [this] { raise("Selection"); });
    connect(outliner_, &Outliner::picked, this, [this] { raise("Selection"); });
}

QDockWidget* Docks::add(const QString& name, const QString& title, QWidget* panel) {
    auto* scroll = new QScrollArea;
    scroll->setWidget(panel);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setMinimumWidth(250);
    auto* dock = new QDockWidget(title, &window_);
    dock->setObjectName(name);
    dock->setWidget(scroll);
    dock->hide();

    connect(dock, &QDockWidget::dockLocationChanged, this, &Docks::fitTitles, Qt::QueuedConnection);
    connect(dock, &QDockWidget::visibilityChanged, this, &Docks::fitTitles, Qt::QueuedConnection);
    return dock;
}

/// A panel that has a tab is named and dragged by that.
void Docks::fitTitles() const {
    for (QDockWidget* dock : std::views::join(groups_)) {
        const bool hasTab = std::ranges::any_of(window_.tabifiedDockWidgets(dock),
                                                [](const QDockWidget* other) { return !other->isHidden(); });
        if (QWidget* blank = dock->titleBarWidget(); hasTab != (blank != nullptr)) {
            dock->setTitleBarWidget(hasTab ? new QWidget : nullptr);
            delete blank;
        }
    }
}

QList<QAction*> Docks::toggles() const {
    QList<QAction*> actions;
    for (const QDockWidget* dock : std::views::join(groups_)) {
        actions << dock->toggleViewAction();
    }
    return actions;
}

bool Docks::isOverClips(const QWidget* widget) const {
    return groups_[0][0]->isAncestorOf(widget);
}

void Docks::reset() {
    for (const QList<QDockWidget*>& group : groups_) {
        for (QDockWidget* dock : group) {
            dock->setFloating(false);
            window_.addDockWidget(&group == &groups_.back() ? Qt::RightDockWidgetArea : Qt::LeftDockWidgetArea, dock);
            if (dock != group[0]) {
                window_.tabifyDockWidget(group[0], dock);
            }
            dock->show();
        }
        group[0]->raise();
    }
    fitTitles();
    window_.resizeDocks({groups_[0][0], groups_[2][0]}, {285, 390}, Qt::Horizontal);
    window_.resizeDocks({groups_[0][0], groups_[1][0]}, {560, 320}, Qt::Vertical);
}

void Docks::show() {
    if (!std::exchange(shown_, true)) {
        reset();
        window_.restoreState(QSettings().value(stateKey).toByteArray(), stateVersion);
    }
}

void Docks::remember() const {
    if (shown_) {
        QSettings().setValue(stateKey, window_.saveState(stateVersion));
    }
}

void Docks::raise(const QString& name) const {
    window_.findChild<QDockWidget*>(name)->raise();
}

} // namespace rigkiln
