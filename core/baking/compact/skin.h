#pragma once

#include "core/baking/encodings/bind_pose.h"
#include "core/baking/sources/animation_source.h"
#include "core/playback/vat/compact_records.h"

namespace rigkiln::compact {

/// The bones and morphs that explain a source's motion through some clips, whatever the budget. Those that move alike
/// there are one, and morphs that never change are gone.
struct Skin {
    /// A morph's weight, less what it is in the bound mesh.
    struct Weight {
        int mesh = -1;
        int target = 0;
        float rest = 0;
        glm::vec2 reach{0}; ///< The most that its shape moves any position, and any normal.

        [[nodiscard]] float in(const Pose& pose) const { return mesh < 0 ? 0 : pose[mesh].morphWeights[target] - rest; }
    };

    /// A colour that a cache changes, which is that of one vertex and of all that keep the same colour as it does.
    struct Colour {
        int mesh = 0;
        int vertex = 0;
        glm::vec3 rest{1};

        [[nodiscard]] glm::vec3 in(const Pose& pose) const {
            return pose[mesh].cached && !pose[mesh].cached->colours.empty() ? pose[mesh].cached->colours[vertex] : rest;
        }
    };
    Rig mesh; ///< The bound mesh, whose lookup UVs are still to be set.
    std::vector<BoundBone> bones;
    std::vector<float> stretches; ///< How far from a rotation each bone's matrix gets, as the norm of the difference.
    std::vector<Weight> weights;
    std::vector<Colour> colours; ///< The records number these from 0.
    Records records;             ///< The records, without corrections or the bones' tracks.

    /// Whether these move each vertex just as the source does, apart from rounding.
    bool isExact = true;
    /// The most that all of a vertex's shapes together move its position, and its normal.
    glm::vec2 shapeReach{0};
    /// The outermost vertices of each bone and each shape, on which an error shows most.
    std::vector<int> witnesses;
};

[[nodiscard]] Result<Skin> makeSkin(const AnimationSource& source, std::span<const ClipSection> sections,
                                    const Progress& progress);

/// A matrix as a rotation and the upper triangular stretch that comes before it, by Gram and Schmidt's method.
struct SplitMatrix {
    explicit SplitMatrix(const glm::mat3& matrix);

    glm::mat3 rotation;
    glm::vec3 scale; ///< The stretch's diagonal, less 1.
    glm::vec3 shear;
};

} // namespace rigkiln::compact
