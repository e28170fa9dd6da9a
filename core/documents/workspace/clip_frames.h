#pragma once

#include "core/documents/workspace/asset.h"

// A clip's range in frames, as the timeline numbers them. Those of a cache are its samples, unless the bake has a rate.
namespace rigkiln {

[[nodiscard]] std::pair<int, int> rangeInFrames(const BakeSettings& settings, const Asset& asset,
                                                const std::string& clip, float duration);

/// Fails if the range runs past the clip's end.
[[nodiscard]] Result<> setRangeInFrames(BakeSettings& settings, const Asset& asset, const std::string& clip,
                                        float duration, int first, int last);

} // namespace rigkiln
