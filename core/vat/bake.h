#pragma once

#include "core/vat/plan.h"

namespace rigkiln {

/// The most texture memory that a bake may need and still be held in memory to be played.
inline constexpr std::int64_t maxPlayableBytes = std::int64_t{8} << 30;

/// A Vat of `shape` with room for its texels, which are not yet set.
[[nodiscard]] Result<Vat> allocateVat(VatShape shape);

/// Bakes `clips` (indices, or restPose) into memory, for playing at once. The texels are those that bakeToFolder would
/// write.
[[nodiscard]] Result<Vat> bakeInMemory(const Rig& rig, BakeSettings settings, std::span<const int> clips,
                                       std::shared_ptr<const Cloth> cloth = nullptr);

} // namespace rigkiln
