#include "ui/panels/clip_panel.h"

#include "ui/widgets/theme.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace rigkiln {

ClipPanel::ClipPanel(Document& document) : document_(document), search_(new QLineEdit), list_(new QTreeWidget) {
    search_->setPlaceholderText(tr("Search clips"));
    search_->setAccessibleName(tr("Search clips"));
    search_->setClearButtonEnabled(true);
    search_->setToolTip(tr("Lists only the clips that have this in their names"));
    list_->setAccessibleName(tr("Clips"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    auto* ticks = new QPushButton(tr("Tick"));
    ticks->setToolTip(tr("Choose the clips to bake"));
    ticks->setMenu(new QMenu(ticks));
    addBakeActions();
    ticks->menu()->addActions(list_->actions());
    auto* top = new QHBoxLayout;
    top->addWidget(search_);
    top->addWidget(ticks);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->addLayout(top);
    layout->addWidget(list_);

    connect(search_, &QLineEdit::textChanged, this, &ClipPanel::filter);
    connect(list_, &QTreeWidget::currentItemChanged, this, &ClipPanel::select);
    connect(list_, &QTreeWidget::itemChanged, this,
            [this] { bakeOnly([](const QTreeWidgetItem& item) { return item.checkState(0) == Qt::Checked; }); });
    connect(&document, &Document::sceneChanged, this, &ClipPanel::follow);
    connect(&document, &Document::loadedChanged, this, &ClipPanel::follow);
}

void ClipPanel::addBakeActions() {
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    list_->addAction(tr("Tick all clips"), this, [this] { bakeOnly([](const QTreeWidgetItem&) { return true; }); });
    list_->addAction(tr("Tick only the selected clip"), this, [this] {
        bakeOnly([this](const QTreeWidgetItem& item) { return &item == list_->currentItem(); });
    });
    list_->addAction(tr("Tick only the clips found"), this,
                     [this] { bakeOnly([](const QTreeWidgetItem& item) { return !item.isHidden(); }); });
}

void ClipPanel::fill() {
    const Asset& asset = document_.loaded()->asset();
    listed_ = asset.rig;
    list_->clear();
    (new QTreeWidgetItem(list_, {tr("Rest pose")}))->setForeground(0, colours::faintText);
    for (std::size_t i = 0; i < asset.clipLabels.size(); ++i) {
        const QString label = QString::fromStdString(asset.clipLabels[i]);
        auto* item = new QTreeWidgetItem(list_, {label, tr("%1 s").arg(asset.clipDurations[i], 0, 'f', 2)});
        item->setToolTip(0, label.toHtmlEscaped());
        item->setForeground(1, colours::faintText);
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    filter();
}

void ClipPanel::follow() {
    const QSignalBlocker quiet(list_);
    const Asset& asset = document_.loaded()->asset();
    const Scene& scene = document_.scene();
    if (listed_ != asset.rig) {
        fill();
    }
    for (int i = 0; i < std::ssize(asset.clipLabels) && !asset.vat; ++i) {
        const bool baked = scene.bake.clips.empty() || std::ranges::contains(scene.bake.clips, asset.clipLabels[i]);
        list_->topLevelItem(i + 1)->setCheckState(0, baked ? Qt::Checked : Qt::Unchecked);
    }
    list_->setCurrentItem(list_->topLevelItem(asset.clipOf(scene).value_or(restPose) + 1));
}

void ClipPanel::filter() {
    const QSignalBlocker quiet(list_); // Hiding the selected row would select another.
    for (int i = 0; i < list_->topLevelItemCount(); ++i) {
        QTreeWidgetItem& item = *list_->topLevelItem(i);
        item.setHidden(!item.text(0).contains(search_->text().trimmed(), Qt::CaseInsensitive));
    }
}

void ClipPanel::select(QTreeWidgetItem* item) {
    if (item != nullptr) {
        document_.showClip(list_->indexOfTopLevelItem(item) - 1);
    }
}

void ClipPanel::bakeOnly(const std::function<bool(const QTreeWidgetItem&)>& wanted) {
    std::vector<std::string> clips;
    for (int i = 1; i < list_->topLevelItemCount(); ++i) {
        if (wanted(*list_->topLevelItem(i))) {
            clips.push_back(list_->topLevelItem(i)->text(0).toStdString());
        }
    }
    if (!clips.empty()) {
        // An empty list stands for all clips, so that clips added later are baked too.
        clips.resize(std::ssize(clips) + 1 == list_->topLevelItemCount() ? 0 : clips.size());
        document_.edit(tr("Choose clips to bake"), [&](Scene& scene) { scene.bake.clips = clips; });
    } else if (listed_) {
        follow();
    }
}

} // namespace rigkiln
