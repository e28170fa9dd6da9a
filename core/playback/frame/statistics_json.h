#pragma once

#include "core/playback/frame/tiers.h"

#include <QJsonObject>

namespace rigkiln {

/// How a crowd was drawn, with the levels of detail that its characters have.
[[nodiscard]] QJsonObject toJson(const CrowdStatistics& statistics, const CrowdAssets& crowdAssets);

} // namespace rigkiln
