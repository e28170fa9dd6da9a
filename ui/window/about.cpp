#include "ui/window/about.h"

#include "core/base/versions.h"

#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QDir>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QUrl>

namespace rigkiln {

void showAbout(QWidget& window, const QString& drawnWith) {
    QStringList facts;
    for (const auto& [name, version] : componentVersions()) {
        facts << QString("%1: %2").arg(name, version);
    }
    const QSize screen = window.screen()->size();
    facts << QString("Display: %1, %2 × %3, scale %4")
                 .arg(QGuiApplication::platformName())
                 .arg(screen.width())
                 .arg(screen.height())
                 .arg(window.devicePixelRatio())
          << "Drawn with: " + drawnWith;
    QMessageBox box(
        QMessageBox::NoIcon, QMessageBox::tr("About Rigkiln"),
        QMessageBox::tr("Loads rigs, bakes vertex animation textures, and previews them beside a CPU reference."),
        QMessageBox::Close, &window);
    box.setIconPixmap(window.windowIcon().pixmap(64));
    box.setInformativeText(facts.join('\n'));
    const QPushButton* copy = box.addButton(QMessageBox::tr("Copy for a bug report"), QMessageBox::ActionRole);
    box.exec();
    if (box.clickedButton() == copy) {
        QGuiApplication::clipboard()->setText(box.informativeText());
    }
}

void showManual(QWidget& window) {
    // These are its places in a Linux or Windows package, in a Mac's bundle, and in a clone.
    for (const char* place : {"/..", "/../Resources", "/../.."}) {
        if (const QDir folder(QCoreApplication::applicationDirPath() + place); folder.exists("docs/guides")) {
            if (!QDesktopServices::openUrl(QUrl::fromLocalFile(folder.canonicalPath()))) {
                QMessageBox::information(
                    &window, QMessageBox::tr("Manual"),
                    QMessageBox::tr("The manual starts at %1.").arg(folder.canonicalPath() + "/README.md"));
            }
            return;
        }
    }
    QMessageBox::information(&window, QMessageBox::tr("Manual"),
                             QMessageBox::tr("This copy of Rigkiln has no manual beside it."));
}

} // namespace rigkiln
