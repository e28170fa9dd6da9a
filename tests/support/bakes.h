#pragma once

#include "core/export/vat_files.h"

namespace rigkiln::test {

/// The square, turning about Y at an even pace for one second, with a key at every quarter turn.
[[nodiscard]] Rig turningSquare(int quarters = 1);

/// The crowd's sample character, whose clip "run" also travels 2 along Z and 0.5 along X, and ends with its head
/// turned.
[[nodiscard]] Rig travellingRunner();

[[nodiscard]] Result<Vat> bakeAndOpen(const Rig& rig, const BakeSettings& settings, const Path& folder);

/// `settings` under a preset's own.
[[nodiscard]] BakeSettings withPreset(Preset preset, BakeSettings settings = {});

/// The vertices of all meshes, numbered through.
[[nodiscard]] PosedMesh posedWhole(const Rig& rig, int clip, float time);
[[nodiscard]] std::vector<glm::vec3> playedWhole(const Vat& vat, int clip, float phase);

} // namespace rigkiln::test
