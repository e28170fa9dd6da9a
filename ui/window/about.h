#pragma once

#include <QString>

class QWidget;

namespace rigkiln {

/// Shows what a bug report needs, with a button that copies it. `drawnWith` names the backend and its device.
void showAbout(QWidget& window, const QString& drawnWith);

/// Opens the folder that holds the manual, in the system's file manager.
void showManual(QWidget& window);

} // namespace rigkiln
