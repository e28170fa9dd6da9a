#pragma once

class QWindow;

namespace rigkiln {

/// Has the mouse go through a child window to its parent. Call it before the window is shown, and whenever it is
/// exposed.
void passInputThrough(QWindow& window);

} // namespace rigkiln
