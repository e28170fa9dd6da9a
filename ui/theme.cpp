#include "ui/theme.h"

#include "core/base/srgb.h"
#include "core/scene/heat.h"
#include <QApplication>
#include <QPalette>
#include <QResource>

namespace rigkiln {

void applyTheme() {
    QApplication::setStyle("Fusion");
    QPalette palette(colours::window);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, colours::text);
        palette.setColor(QPalette::Disabled, role, colours::faintText.darker(140));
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

} // namespace rigkiln
