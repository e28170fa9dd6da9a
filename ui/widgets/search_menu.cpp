#include "ui/widgets/search_menu.h"

#include <QLineEdit>
#include <QWidgetAction>

#include <ranges>

namespace rigkiln {

SearchMenu::SearchMenu(const std::function<void(SearchMenu&)>& fill, QWidget* parent)
    : QMenu(parent), search_(new QLineEdit) {
    setStyleSheet("QMenu { menu-scrollable: 1 } QLineEdit { margin: 4px }");
    search_->setPlaceholderText(tr("Search"));
    search_->setAccessibleName(tr("Search"));
    search_->setClearButtonEnabled(true);
    auto* holder = new QWidgetAction(this);
    holder->setDefaultWidget(search_);
    addAction(holder);
    connect(search_, &QLineEdit::textChanged, this, &SearchMenu::narrow);
    connect(search_, &QLineEdit::returnPressed, this, &SearchMenu::takeFirst);
    connect(this, &QMenu::aboutToShow, this, [this, fill] {
        qDeleteAll(std::exchange(entries_, {}));
        search_->clear();
        fill(*this);
        narrow();
        search_->setFocus();
    });
}

void SearchMenu::addTitle(const QString& title) {
    entries_ << addAction(title);
    entries_.back()->setEnabled(false);
}

QAction* SearchMenu::addName(const QString& name, bool isTicked, const std::function<void(bool)>& toggle) {
    QAction* action = addAction(QString(name).replace('&', "&&"));
    action->setData(name);
    action->setCheckable(true);
    action->setChecked(isTicked);
    connect(action, &QAction::triggered, this, toggle);
    entries_ << action;
    return action;
}

void SearchMenu::narrow() {
    bool anyBelow = false;
    for (QAction* entry : std::views::reverse(entries_)) {
        const bool isName = entry->isCheckable();
        entry->setVisible(isName ? entry->data().toString().contains(search_->text().trimmed(), Qt::CaseInsensitive)
                                 : anyBelow);
        anyBelow = isName && (anyBelow || entry->isVisible());
    }
}

void SearchMenu::takeFirst() {
    const auto first =
        std::ranges::find_if(entries_, [](const QAction* entry) { return entry->isVisible() && entry->isEnabled(); });
    if (first != entries_.end() && !search_->text().trimmed().isEmpty()) {
        close();
        (*first)->trigger();
    }
}

} // namespace rigkiln
