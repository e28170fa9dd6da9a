#pragma once

#include "ui/viewport/views.h"

class QMenu;
class QToolBar;

namespace rigkiln {

/// Fills the View menu and its part of the toolbar. `compare` is the action that shows the comparison.
void addViewActions(QMenu& menu, QToolBar& tools, Document& document, Views& views, QAction& compare);

/// Returns the actions that hide, isolate and deselect.
[[nodiscard]] QList<QAction*> selectionActions(QObject& owner, Document& document);

} // namespace rigkiln
