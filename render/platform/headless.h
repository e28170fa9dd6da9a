#pragma once

#include "render/device/options.h"

class QOpenGLContext;

namespace rigkiln {

/// Sets up the environment so that the next QGuiApplication reaches `backend` with no display. On Linux each API
/// has its own platform plugin for that, so only one can be open at a time.
[[nodiscard]] Result<> chooseHeadlessPlatform(Backend backend);

/// An OpenGL context for the "eglfs" platform, which makes none itself where there is no screen.
[[nodiscard]] Result<std::shared_ptr<QOpenGLContext>> makeHeadlessContext();

/// Whether a window could be opened. Qt ends the process when it tries and cannot.
[[nodiscard]] bool hasDisplay();

} // namespace rigkiln
