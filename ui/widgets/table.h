#pragma once

#include <QStringList>

class QListWidget;
class QListWidgetItem;
class QTreeWidget;
class QTreeWidgetItem;

namespace rigkiln {

/// A flat table whose first column names a row, and whose others hold figures.
[[nodiscard]] QTreeWidget* makeTable(const QStringList& headings);

QTreeWidgetItem* addRow(QTreeWidget& table, const std::vector<std::string>& cells);

/// Makes the table as tall as its rows, up to `maximum` of them.
void fitRows(QTreeWidget& table, int maximum);

/// Calls `call` with a row when the user clicks it or presses Enter on it.
void whenChosen(QTreeWidget& table, const std::function<void(QTreeWidgetItem&)>& call);
void whenChosen(QListWidget& list, const std::function<void(QListWidgetItem&)>& call);

} // namespace rigkiln
