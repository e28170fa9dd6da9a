#include "ui/widgets/table.h"

#include <QHeaderView>
#include <QListWidget>
#include <QTreeWidget>

namespace rigkiln {

QTreeWidget* makeTable(const QStringList& headings) {
    auto* table = new QTreeWidget;
    table->setHeaderLabels(headings);
    table->setRootIsDecorated(false);
    table->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    table->setUniformRowHeights(true);
    table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table->header()->setStretchLastSection(false);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int column = 1; column < headings.size(); ++column) {
        table->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    return table;
}

QTreeWidgetItem* addRow(QTreeWidget& table, const std::vector<std::string>& cells) {
    auto* item = new QTreeWidgetItem(&table);
    for (int column = 0; column < std::ssize(cells); ++column) {
        item->setText(column, QString::fromStdString(cells[column]));
        item->setTextAlignment(column, (column == 0 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    }
    return item;
}

void fitRows(QTreeWidget& table, int maximum) {
    table.ensurePolished();
    table.setFixedHeight(table.header()->sizeHint().height() +
                         std::min(table.topLevelItemCount(), maximum) * table.sizeHintForRow(0) +
                         2 * table.frameWidth() + 2);
}

// Do not loop over a list of these signals. MinGW fills a constant list with the addresses of import stubs, which Qt
// does not know as signals.
void whenChosen(QTreeWidget& table, const std::function<void(QTreeWidgetItem&)>& call) {
    const auto chosen = [call](QTreeWidgetItem* item) { call(*item); };
    QObject::connect(&table, &QTreeWidget::itemClicked, &table, chosen);
    QObject::connect(&table, &QTreeWidget::itemActivated, &table, chosen);
}

void whenChosen(QListWidget& list, const std::function<void(QListWidgetItem&)>& call) {
    const auto chosen = [call](QListWidgetItem* item) { call(*item); };
    QObject::connect(&list, &QListWidget::itemClicked, &list, chosen);
    QObject::connect(&list, &QListWidget::itemActivated, &list, chosen);
}

} // namespace rigkiln
