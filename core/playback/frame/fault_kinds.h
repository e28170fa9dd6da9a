#pragma once

#include "core/base/names.h"

namespace rigkiln {

/// Faults of kinds that real engines have, to prove that a comparison catches them.
enum class Fault { StalePose, DropInfluence, FlipNormals, VatRowShift, VatSrgb, StaleCloth, NoPull, NoScatter };
inline constexpr Names<Fault, 8> faultNames{{"stale-pose", "drop-influence", "flip-normals", "vat-row-shift",
                                             "vat-srgb", "stale-cloth", "no-pull", "no-scatter"}};

} // namespace rigkiln
