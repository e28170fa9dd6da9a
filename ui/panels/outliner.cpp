#include "ui/panels/outliner.h"

#include "core/base/text.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/tick_bar.h"

#include <QLineEdit>
#include <QMenu>
#include <QTreeWidget>
#include <QVBoxLayout>

#include <ranges>

namespace rigkiln {

Outliner::Outliner(Document& document) : document_(document), search_(new QLineEdit), tree_(new QTreeWidget) {
    search_->setPlaceholderText(tr("Search"));
    search_->setAccessibleName(tr("Search the outliner"));
    search_->setToolTip(tr("List only the items whose names contain this text"));
    search_->setClearButtonEnabled(true);
    tree_->setAccessibleName(tr("Outliner"));
    tree_->setHeaderHidden(true);
    keepArrowKeys(*tree_);
    tree_->setUniformRowHeights(true);
    tree_->setIndentation(12);
    tree_->setContextMenuPolicy(Qt::CustomContextMenu);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->addWidget(makeTickBar(*search_, tr("meshes"), [this](bool isTicked) {
        tickMeshes(isTicked, [](const QTreeWidgetItem& item) { return !item.isHidden(); });
    }));
    layout->addWidget(tree_);

    connect(search_, &QLineEdit::textChanged, this, &Outliner::filter);
    connect(tree_, &QTreeWidget::currentItemChanged, this, &Outliner::choose);
    connect(tree_, &QTreeWidget::customContextMenuRequested, this,
            [this](QPoint at) { QMenu::exec(actions(), tree_->viewport()->mapToGlobal(at)); });
    connect(tree_, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
        tickMeshes(item->checkState(0) == Qt::Checked, [item](const QTreeWidgetItem& other) { return &other == item; });
    });
    connect(&document, &Document::sceneChanged, this, &Outliner::follow);
    connect(&document, &Document::loadedChanged, this, &Outliner::follow);
    connect(&document.selection(), &Selection::changed, this, &Outliner::followSelection);
}

void Outliner::tickMeshes(bool isTicked, const std::function<bool(const QTreeWidgetItem&)>& isMeant) {
    if (!listed_ || document_.loaded()->asset().vat) {
        return;
    }
    const std::vector<std::string> names = namesOf(listed_->meshes);
    const auto changes = [&](const std::string& name) { return isMeant(*items_[&name - names.data()].first); };
    document_.edit(tr("Choose meshes to bake"), [&](Scene& scene) {
        scene.bake.meshes = chooseNames(names, [&](const std::string& name) {
            return changes(name) ? isTicked : isChosen(scene.bake.meshes, name);
        });
        for (const std::string& name : std::views::filter(names, changes)) {
            setMember(scene.hidden, name, !isTicked);
        }
    });
}

QTreeWidgetItem* Outliner::addItem(QTreeWidgetItem* parent, const std::string& name, const QString& picture,
                                   const RigLocation& location) {
    auto* item = new QTreeWidgetItem(parent, {QString::fromStdString(name)});
    item->setIcon(0, icon(picture));
    item->setToolTip(0, "<nobr>" + item->text(0).toHtmlEscaped());
    item->setData(0, Qt::UserRole, static_cast<int>(items_.size()));
    items_.emplace_back(item, location);
    return item;
}

void Outliner::fill() {
    const Asset& asset = document_.loaded()->asset();
    const Rig& rig = *(listed_ = asset.rig);
    tree_->clear();
    items_.clear();
    const auto addGroup = [&](const QString& title, std::size_t count) {
        auto* group = new QTreeWidgetItem(tree_, {QString("%1 (%2)").arg(title).arg(count)});
        group->setForeground(0, colours::faintText);
        group->setFlags(Qt::ItemIsEnabled);
        return group;
    };
    QTreeWidgetItem* meshes = addGroup(tr("Meshes"), rig.meshes.size());
    for (int i = 0; i < std::ssize(rig.meshes); ++i) {
        addItem(meshes, rig.meshes[i].name, "mesh", {.mesh = i});
    }
    QTreeWidgetItem* nodes = addGroup(tr("Nodes and joints"), rig.nodes.size());
    const std::size_t first = items_.size();
    const std::vector<std::string> labels = rig.nodeLabels();
    const std::vector<int> joints = rig.jointNodes();
    std::vector<int> depths;
    for (int i = 0; i < std::ssize(rig.nodes); ++i) {
        const int parent = rig.nodes[i].parent;
        // A chain of thousands would indent out of sight, and Qt walks a tree by recursion.
        const bool nests = parent >= 0 && depths[parent] < 24;
        depths.push_back(parent < 0 ? 0 : depths[parent] + static_cast<int>(nests));
        QTreeWidgetItem* above = parent < 0 ? nodes : items_[first + parent].first;
        addItem(nests || parent < 0 ? above : above->parent(), labels[i],
                std::ranges::binary_search(joints, i) ? "joint" : "node", {.node = i})
            ->setExpanded(depths[i] < 4);
    }
    QTreeWidgetItem* materials = addGroup(tr("Materials"), rig.materials.size());
    for (int i = 0; i < std::ssize(rig.materials); ++i) {
        addItem(materials, rig.materials[i].name, "material", {.material = i});
    }
    QTreeWidgetItem* clips = addGroup(tr("Clips"), asset.clipLabels.size());
    for (int i = 0; i < std::ssize(asset.clipLabels); ++i) {
        addItem(clips, asset.clipLabels[i], "play", {.clip = i});
    }
    meshes->setExpanded(true);
    nodes->setExpanded(true);
    filter();
}

void Outliner::follow() {
    const QSignalBlocker quiet(tree_);
    if (listed_ != document_.loaded()->asset().rig) {
        fill();
    }
    for (std::size_t mesh = 0; mesh < listed_->meshes.size() && !document_.loaded()->asset().vat; ++mesh) {
        const std::string& name = listed_->meshes[mesh].name;
        items_[mesh].first->setCheckState(0,
                                          isChosen(document_.scene().bake.meshes, name) ? Qt::Checked : Qt::Unchecked);
        items_[mesh].first->setForeground(0,
                                          document_.scene().hidden.contains(name) ? colours::faintText : colours::text);
    }
}

void Outliner::followSelection() {
    const QSignalBlocker quiet(tree_);
    const RigLocation& selection = document_.selection().location();
    const RigLocation wanted = selection.mesh >= 0
                                   ? RigLocation{.mesh = selection.mesh}
                                   : RigLocation{.node = selection.node, .material = selection.material};
    const auto found = std::ranges::find(items_, wanted, &std::pair<QTreeWidgetItem*, RigLocation>::second);
    tree_->setCurrentItem(found == items_.end() ? nullptr : found->first);
    tree_->scrollToItem(tree_->currentItem());
}

void Outliner::filter() {
    const QSignalBlocker quiet(tree_);
    const QString wanted = search_->text().trimmed();
    std::set<QTreeWidgetItem*> leadsToOne;
    for (QTreeWidgetItem* item : items_ | std::views::keys | std::views::reverse) {
        item->setHidden(!leadsToOne.contains(item) && !item->text(0).contains(wanted, Qt::CaseInsensitive));
        if (!item->isHidden() && !wanted.isEmpty()) {
            leadsToOne.insert(item->parent());
            item->parent()->setExpanded(true);
        }
    }
    for (int i = 0; i < tree_->topLevelItemCount(); ++i) {
        tree_->topLevelItem(i)->setHidden(!wanted.isEmpty() && !leadsToOne.contains(tree_->topLevelItem(i)));
    }
}

void Outliner::choose(const QTreeWidgetItem* item) {
    if (item == nullptr || item->parent() == nullptr) {
        return;
    }
    const RigLocation location = items_[item->data(0, Qt::UserRole).toInt()].second;
    if (location.clip >= 0) {
        document_.showClip(location.clip);
    } else {
        document_.selection().select(location);
        Q_EMIT picked();
    }
}

} // namespace rigkiln
