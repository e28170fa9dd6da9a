#include "ui/widgets/tick_bar.h"

#include <QHBoxLayout>
#include <QLineEdit>
#include <QToolButton>

namespace rigkiln {

QWidget* makeTickBar(QLineEdit& search, const QString& things, const std::function<void(bool isTicked)>& tickFound) {
    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(&search);
    for (const bool isTicked : {true, false}) {
        auto* button = new QToolButton;
        button->setObjectName("segment");
        button->setText(isTicked ? QObject::tr("All") : QObject::tr("None"));
        button->setToolTip((isTicked ? QObject::tr("Tick all the listed %1, so that they are baked")
                                     : QObject::tr("Untick all the listed %1, so that they are not baked"))
                               .arg(things));
        QObject::connect(button, &QToolButton::clicked, bar, [tickFound, isTicked] { tickFound(isTicked); });
        layout->addWidget(button);
    }
    return bar;
}

} // namespace rigkiln
