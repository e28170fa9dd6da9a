#pragma once

#include <QStringList>

class QTreeWidget;
class QTreeWidgetItem;

namespace rigkiln {

/// A flat table whose first column names a row, and whose others hold figures.
[[nodiscard]] QTreeWidget* makeTable(const QStringList& headings);

QTreeWidgetItem* addRow(QTreeWidget& table, const std::vector<std::string>& cells);

/// Makes the table as tall as its rows, up to `most` of them.
void fitRows(QTreeWidget& table, int most);

/// On a click, or Enter.
void whenChosen(QTreeWidget& table, const std::function<void(QTreeWidgetItem&)>& call);

} // namespace rigkiln
