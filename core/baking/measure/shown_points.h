#pragma once

#include "core/assets/deform/deform.h"
#include "core/baking/sources/animation_source.h"
#include "core/baking/sources/registry.h"

// These compare files whose vertices are in different orders, by where the vertices are.
namespace rigkiln {

/// All of a source's vertices at an instant, in the world. Those that are hidden or spare have zero for a normal.
[[nodiscard]] PosedMesh posedVerticesOf(const AnimationSource& source, const Instant& instant);

/// A clip of a source, and what stands for its particles.
struct ShownClip {
    const AnimationSource* source = nullptr;
    ClipSection section;
    bool particlesAreCentres = true; ///< Otherwise they are the vertices of their shapes.

    struct Points {
        std::vector<glm::vec3> shown;
        std::vector<glm::vec3> all; ///< These include the places that hidden meshes have shrunk to.
    };

    [[nodiscard]] Result<Points> pointsAt(float time) const;
};

/// The furthest that a shown point of either clip is from the nearest of all of the other's, at any of `times`.
[[nodiscard]] Result<float> distanceBetween(const ShownClip& a, const ShownClip& b, std::span<const float> times,
                                            const Progress& progress);

/// Opens all meshes of a rig, which must outlive the source.
[[nodiscard]] Result<std::shared_ptr<const AnimationSource>> openWhole(const BakeInput& input);

} // namespace rigkiln
