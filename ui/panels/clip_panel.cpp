#include "ui/panels/clip_panel.h"

#include "ui/panels/clip_form.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/tick_bar.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace rigkiln {

ClipPanel::ClipPanel(Document& document, const Playback& playback)
    : document_(document), search_(new QLineEdit), list_(new QTreeWidget) {
    search_->setPlaceholderText(tr("Search clips"));
    search_->setAccessibleName(tr("Search clips"));
    search_->setClearButtonEnabled(true);
    search_->setToolTip(tr("List only the clips whose names contain this text"));
    list_->setAccessibleName(tr("Clips"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    list_->addAction(tr("Bake only this clip"), this, [this] {
        bakeOnly([this](const QTreeWidgetItem& item) { return &item == list_->currentItem(); });
    });
    const auto tickFound = [this](bool isTicked) {
        bakeOnly([=](const QTreeWidgetItem& item) {
            return item.isHidden() ? item.checkState(0) == Qt::Checked : isTicked;
        });
    };
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->addWidget(makeTickBar(*search_, tr("clips"), tickFound));
    layout->addWidget(list_, 1);
    layout->addWidget(new ClipForm(document, playback));

    connect(search_, &QLineEdit::textChanged, this, &ClipPanel::filter);
    connect(list_, &QTreeWidget::currentItemChanged, this, &ClipPanel::select);
    connect(list_, &QTreeWidget::itemChanged, this,
            [this] { bakeOnly([](const QTreeWidgetItem& item) { return item.checkState(0) == Qt::Checked; }); });
    connect(&document, &Document::sceneChanged, this, &ClipPanel::follow);
    connect(&document, &Document::loadedChanged, this, &ClipPanel::follow);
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
        const std::string& label = asset.clipLabels[i];
        QTreeWidgetItem& item = *list_->topLevelItem(i + 1);
        item.setCheckState(0, isChosen(scene.bake.clips, label) ? Qt::Checked : Qt::Unchecked);
        QStringList notes;
        if (const auto loop = scene.bake.clipLoops.find(label); loop != scene.bake.clipLoops.end()) {
            notes << (loop->second ? tr("loop") : tr("once"));
        }
        const auto range = scene.bake.ranges.find(label);
        notes << (range == scene.bake.ranges.end()
                      ? tr("%1 s").arg(asset.clipDurations[i], 0, 'f', 2)
                      : tr("%1–%2 s").arg(range->second.from, 0, 'f', 2).arg(range->second.to, 0, 'f', 2));
        item.setText(1, notes.join(", "));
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
    if (!listed_ || document_.loaded()->asset().vat) {
        return;
    }
    const std::vector<std::string>& labels = document_.loaded()->asset().clipLabels;
    const NameChoice clips = chooseNames(labels, [&](const std::string& label) {
        return wanted(*list_->topLevelItem(1 + static_cast<int>(&label - labels.data())));
    });
    document_.edit(tr("Choose clips to bake"), [&](Scene& scene) { scene.bake.clips = clips; });
}

} // namespace rigkiln
