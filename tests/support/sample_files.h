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

/// Collada with no named clips. The triangle has a morph, "lift", which raises its first point by 2 in Z, and its node
/// has the transforms "place", "turn" (about Z) and "size". `animations` is the content of its <library_animations>.
[[nodiscard]] QByteArray morphingCollada(const QString& animations);
/// An <animation> of one number over two keys, at 1 s and at 3 s. Tangents are given for both keys, or not at all.
[[nodiscard]] QString colladaAnimation(const QString& target, const QString& interpolation, const QString& values,
                                       const QString& inTangents = {}, const QString& outTangents = {});

/// An FBX 6.1 whose take "slide" moves the triangle 8 m along X in a second.
[[nodiscard]] QByteArray slidingFbx6();

/// Two joints, "hips" and "left leg". In half a second, the hips travel from (0, 1, 0) to (2, 1, 0) and turn by 90°
/// about Z and then 90° about their own X.
[[nodiscard]] QByteArray turningBvh();

/// A model of Quake's with this extension. Its frames are "run1", "run2" and "stand1", and frame n is n along X.
[[nodiscard]] QByteArray slidingQuakeModel(std::string_view extension);

/// The triangle has two instances, at 10 and 20 along X, of which the second is twice as large. A pointer moves their
/// node 4 along Y in a second, and hides it from half a second on. Node 1 copies its rotation by a constraint.
[[nodiscard]] GltfBuilder instancedGltf();

/// A root that goes between two `places` in a second, with a spring bone that points 0.2 along +X, as VRM 0 or 1 has
/// it. Its stiffness is 4, its gravity 3 and its drag a half.
[[nodiscard]] GltfBuilder springyGltf(int version, const std::vector<float>& places);
} // namespace rigkiln::test
