#include "ui/widgets/table.h"

#include <QHeaderView>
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

void whenChosen(QTreeWidget& table, const std::function<void(QTreeWidgetItem&)>& call) {
    for (const auto chosen : {&QTreeWidget::itemClicked, &QTreeWidget::itemActivated}) {
        QObject::connect(&table, chosen, &table, [call](QTreeWidgetItem* item) { call(*item); });
    }
}

} // namespace rigkiln
