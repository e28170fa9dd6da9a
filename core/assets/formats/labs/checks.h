#pragma once

#include "core/assets/formats/labs/stored_export.h"

namespace rigkiln::labs {

/// What would make Labs' shaders play the export wrongly, as far as its own files tell.
[[nodiscard]] std::vector<Finding> findFaults(const StoredExport& stored);

/// What the export lost when it was written.
[[nodiscard]] std::vector<Finding> findLosses(const StoredExport& stored);

} // namespace rigkiln::labs
