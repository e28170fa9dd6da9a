#include "ui/widgets/search_menu.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QVBoxLayout>
#include <QWidgetAction>

namespace rigkiln {

SearchMenu::SearchMenu(const std::function<void(SearchMenu&)>& fill, QWidget* parent)
    : QMenu(parent), search_(new QLineEdit), list_(new QListWidget) {
    search_->setPlaceholderText(tr("Search"));
    search_->setAccessibleName(tr("Search"));
    search_->setToolTip(tr("List only the names that contain this text"));
    search_->setClearButtonEnabled(true);
    list_->setAccessibleName(tr("Names"));
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setFixedSize(40 * fontMetrics().averageCharWidth(), 20 * fontMetrics().height());
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(4, 4, 4, 4);
    column->addWidget(search_);
    column->addWidget(list_);
    auto* holder = new QWidgetAction(this);
    holder->setDefaultWidget(content);
    addAction(holder);
    connect(search_, &QLineEdit::textChanged, this, &SearchMenu::narrow);
    connect(list_, &QListWidget::itemClicked, this, &SearchMenu::take);
    connect(this, &QMenu::aboutToShow, this, [this, fill] {
        list_->clear();
        toggles_.clear();
        search_->clear();
        fill(*this);
        narrow();
        search_->setFocus();
    });
}

void SearchMenu::addTitle(const QString& title) {
    list_->addItem(title);
    list_->item(list_->count() - 1)->setFlags({});
    toggles_.emplace_back();
}

void SearchMenu::addName(const QString& name, bool isTicked, const std::function<void(bool)>& toggle) {
    list_->addItem(name);
    QListWidgetItem* item = list_->item(list_->count() - 1);
    item->setFlags(toggle ? Qt::ItemIsEnabled | Qt::ItemIsSelectable : Qt::ItemFlags());
    item->setCheckState(isTicked ? Qt::Checked : Qt::Unchecked);
    toggles_.push_back(toggle);
}

void SearchMenu::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        take(list_->currentItem());
    } else if (QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(event->key())) {
        static_cast<QObject*>(list_)->event(
            event); // Sending it would bring it back here if the list has no use for it.
        event->accept();
    } else {
        QMenu::keyPressEvent(event);
    }
}

void SearchMenu::narrow() {
    const QString wanted = search_->text().trimmed();
    QListWidgetItem* first = nullptr;
    bool anyBelow = false;
    for (int row = list_->count() - 1; row >= 0; --row) {
        QListWidgetItem* item = list_->item(row);
        const bool isName = item->data(Qt::CheckStateRole).isValid();
        const bool isShown = isName ? item->text().contains(wanted, Qt::CaseInsensitive) : anyBelow;
        item->setHidden(!isShown);
        anyBelow = isName && (anyBelow || isShown);
        first = isShown && toggles_[row] ? item : first;
    }
    list_->setCurrentItem(wanted.isEmpty() ? nullptr : first);
}

void SearchMenu::take(const QListWidgetItem* item) {
    if (item != nullptr && toggles_[list_->row(item)]) {
        close();
        toggles_[list_->row(item)](item->checkState() != Qt::Checked);
    }
}

} // namespace rigkiln
