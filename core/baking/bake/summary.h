#pragma once

#include "core/baking/measure/error_meter.h"

// What the commands and the editor say of a bake.
namespace rigkiln {

/// Says in a sentence or two what the bake holds, and why that was chosen.
[[nodiscard]] std::string describeChoice(const VatDescriptor& descriptor, const BakeSettings& settings);

/// The kinds of motion that were found in a cache, as words for programs; none for a rig.
[[nodiscard]] std::vector<std::string> motionKinds(const PackedContents& contents);
struct MemoryPart {
    std::string_view name;
    std::int64_t bytes = 0;
};

/// Where the texture memory goes, the largest part first. The parts sum to the whole.
[[nodiscard]] std::vector<MemoryPart> memoryParts(const VatDescriptor& descriptor);

/// Warns, with the way out, of a bake whose measured errors are over its budget.
[[nodiscard]] std::vector<Finding> findOverBudget(const VatDescriptor& descriptor, std::span<const ClipError> errors,
                                                  const BakeSettings& settings);

} // namespace rigkiln
