#pragma once

#include <QMenu>

#include <functional>

class QLineEdit;
class QListWidget;
class QListWidgetItem;

namespace rigkiln {

/// A menu of names under a field that narrows them to those with its text. The arrow keys choose among those that are
/// left, and Enter takes one.
class SearchMenu : public QMenu {
    Q_OBJECT
public:
    /// `fill` adds the entries each time that the menu opens.
    SearchMenu(const std::function<void(SearchMenu&)>& fill, QWidget* parent);

    /// Adds a title over the names that follow, which hides when all of them do.
    void addTitle(const QString& title);
    /// Adds a name with a tick. `toggle` is told whether it is now ticked; without one, the name cannot be taken.
    void addName(const QString& name, bool isTicked, const std::function<void(bool)>& toggle);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void narrow();
    void take(const QListWidgetItem* item);

    QLineEdit* search_;
    QListWidget* list_;
    std::vector<std::function<void(bool)>> toggles_; ///< What taking each row does.
};

} // namespace rigkiln
