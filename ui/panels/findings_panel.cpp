#include "ui/panels/findings_panel.h"

#include "core/baking/inspect/checks.h"
#include "ui/widgets/sentence.h"
#include "ui/widgets/table.h"
#include "ui/widgets/theme.h"

namespace rigkiln {

FindingsPanel::FindingsPanel(Document& document) : document_(document) {
    setAccessibleName(tr("Findings"));
    setWordWrap(true);
    setTextElideMode(Qt::ElideNone);
    setResizeMode(QListView::Adjust);
    setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSpacing(2);
    whenChosen(*this, [this](const QListWidgetItem& item) {
        if (row(&item) >= std::ssize(findings_)) {
            return;
        }
        const Finding finding = findings_[row(&item)];
        if (finding.location != RigLocation()) {
            document_.selection().goTo(finding.location);
        }
        Q_EMIT chosen(finding);
    });
    connect(&document, &Document::loadedChanged, this, &FindingsPanel::check);
}

void FindingsPanel::check() {
    const LoadedScene& loaded = *document_.loaded();
    if (std::exchange(checked_, loaded.rig()) == loaded.rig()) {
        return;
    }
    list(loaded.renderAssets().findings, false);
    job_.run([rig = checked_](const Progress& progress) { return checkRig(*rig, progress); },
             [this](const Result<std::vector<Finding>>& found) {
                 std::vector<Finding> all = findings_;
                 if (found) {
                     std::ranges::copy(*found, std::back_inserter(all));
                 } else {
                     all.push_back({"unchecked", found.error().message});
                 }
                 list(std::move(all), true);
             });
}

void FindingsPanel::list(std::vector<Finding> findings, bool complete) {
    findings_ = std::move(findings);
    clear();
    for (const Finding& finding : findings_) {
        auto* item = new QListWidgetItem(icon("warning"), asSentence(QString::fromStdString(finding.message)), this);
        item->setToolTip(finding.location == RigLocation() ? QString() : tr("Click to see the place in the view"));
    }
    if (!complete || findings_.empty()) {
        (new QListWidgetItem(complete ? tr("The checks found no problem with this rig.") : tr("Checking…"), this))
            ->setFlags(Qt::NoItemFlags);
    }
    Q_EMIT counted(static_cast<int>(findings_.size()));
}

} // namespace rigkiln
