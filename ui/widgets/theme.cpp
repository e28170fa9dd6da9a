#include "ui/widgets/theme.h"

#include "core/base/srgb.h"
#include "core/playback/frame/heat.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPalette>
#include <QResource>
#include <QWidget>

namespace rigkiln {

void applyTheme() {
    QApplication::setStyle("Fusion");
    QPalette palette(colours::window);
    for (const QPalette::ColorRole params : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(params, colours::text);
        palette.setColor(QPalette::Disabled, params, colours::faintText.darker(140));
    }
    palette.setColor(QPalette::Base, colours::well);
    palette.setColor(QPalette::PlaceholderText, colours::faintText.darker(120));
    palette.setColor(QPalette::Highlight, colours::accent.darker(130));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, colours::accent.lighter(130));
    QApplication::setPalette(palette);
    QApplication::setWindowIcon(icon("rigkiln"));
    qApp->setStyleSheet(QResource(":/theme.qss").uncompressedData());
}

QIcon icon(const QString& name) {
    return QIcon(":/icons/" + name + ".svg");
}

QColor heat(float value) {
    const glm::vec3 linear = heatColour(value);
    return QColor::fromRgbF(linearToSrgb(linear.r), linearToSrgb(linear.g), linearToSrgb(linear.b));
}

void keepArrowKeys(QWidget& widget) {
    class Keeper : public QObject {
    public:
        using QObject::QObject;

        bool eventFilter(QObject* /*watched*/, QEvent* event) override {
            if (event->type() == QEvent::ShortcutOverride &&
                std::ranges::contains(std::array{Qt::Key_Left, Qt::Key_Right, Qt::Key_Home, Qt::Key_End},
                                      static_cast<QKeyEvent*>(event)->key())) {
                event->accept();
            }
            return false;
        }
    };
    widget.installEventFilter(new Keeper(&widget));
}

} // namespace rigkiln
