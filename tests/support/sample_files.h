#pragma once

#include "tests/support/fbx_builder.h"
#include "tests/support/gltf_builder.h"

// A triangle at the origin, +X and +Y in each format.
namespace rigkiln::test {

/// The triangle's last two points are shared by a bone that stays and one that turns a quarter about Z in a
/// second.
[[nodiscard]] FbxBuilder skinnedFbx(const QString& skinRecords = {});

/// A channel runs from 0 to 100% in a second, through shapes at `fullWeights`. Shape n lifts the origin by n² in Z.
[[nodiscard]] FbxBuilder morphingFbx(int shapes, const QString& fullWeights, FbxBuilder file = {});

/// The triangle is skinned and morphs, and its joint rises by 2 in a second.
[[nodiscard]] GltfBuilder risingGltf();

/// The file's clip "slide" moves its one joint 8 along X in two frames, at 2 frames a second.
[[nodiscard]] QByteArray slidingIqm();

/// The file's clip "slide" moves the first point 8 along X in a second; the others stay.
[[nodiscard]] QByteArray slidingCollada();

} // namespace rigkiln::test
