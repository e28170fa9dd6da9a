#pragma once

#include "core/scene/stage.h"

#include <QStringList>

namespace rigkiln {

/// In the order of ViewMode.
[[nodiscard]] QStringList viewTitles();

/// A key to the view's colours, and a word on whatever else makes the picture differ from the rig.
[[nodiscard]] QString legendOf(const Stage& stage);

} // namespace rigkiln
