#include "ui/widgets/banner.h"

#include "ui/widgets/sentence.h"
#include "ui/widgets/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>

namespace rigkiln {

Banner::Banner() : label_(new QLabel), buttons_(new QHBoxLayout) {
    setObjectName("banner");
    label_->setTextFormat(Qt::PlainText);
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* dismiss = new QToolButton;
    dismiss->setIcon(icon("close"));
    dismiss->setAccessibleName(tr("Dismiss"));
    dismiss->setToolTip(tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(label_, 1);
    layout->addLayout(buttons_);
    layout->addWidget(dismiss);
    hide();
}

void Banner::showOffer(const QString& message, const std::vector<Remedy>& remedies) {
    for (QPushButton* earlier : findChildren<QPushButton*>()) {
        earlier->setParent(nullptr);
        earlier->deleteLater(); // Its click may be what led here.
    }
    for (const Remedy& remedy : remedies) {
        auto* button = new QPushButton(remedy.title);
        button->setObjectName(remedy.title);
        buttons_->addWidget(button);
        connect(button, &QPushButton::clicked, this, [this, act = remedy.act] {
            hide();
            act();
        });
    }
    label_->setText(asSentence(message));
    setIsNews(false);
    show();
}

void Banner::showNews(const QString& message, const std::vector<Remedy>& remedies) {
    showOffer(message, remedies);
    setIsNews(true);
}

void Banner::setIsNews(bool isNews) {
    setProperty("news", isNews);
    style()->polish(this); // The style sheet does not notice a changed property by itself.
}

void Banner::hideError() {
    if (buttons_->isEmpty()) {
        hide();
    }
}

} // namespace rigkiln
