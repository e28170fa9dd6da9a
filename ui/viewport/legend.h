#pragma once

#include "core/documents/workspace/loaded_scene.h"
#include "ui/widgets/choices.h"

#include <QStringList>

namespace rigkiln {

/// Returns the titles of the views, in the order of ViewMode.
[[nodiscard]] Choices<ViewMode> viewChoices();

/// A key to the view's colours, and a word on whatever else makes the picture differ from the rig.
[[nodiscard]] QString legendOf(const LoadedScene& loaded);

} // namespace rigkiln
