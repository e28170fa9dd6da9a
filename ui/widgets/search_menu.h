#pragma once

#include <QMenu>

#include <functional>

class QLineEdit;

namespace rigkiln {

/// A menu of names under a field that narrows them to those with its text. Enter takes the first that is left.
class SearchMenu : public QMenu {
    Q_OBJECT
public:
    /// `fill` adds the entries each time that the menu opens.
    SearchMenu(const std::function<void(SearchMenu&)>& fill, QWidget* parent);

    /// Adds a title over the names that follow, which hides when all of them do.
    void addTitle(const QString& title);
    /// Adds a name with a tick. `toggle` is told whether it is now ticked.
    QAction* addName(const QString& name, bool isTicked, const std::function<void(bool)>& toggle);

private:
    void narrow();
    void takeFirst();

    QLineEdit* search_;
    QList<QAction*> entries_; ///< The titles and the names, of which only the names can be ticked.
};

} // namespace rigkiln
