#pragma once

#include "core/baking/verify/repairs.h"

namespace rigkiln {

/// How unlike an animation a page looks, from the bake's own mesh alone. Each measure is about 0 for a rigid
/// motion.
struct DistortionScore {
    float strain = 0;          ///< Mean change of the edges' lengths, as a logarithm.
    float disagreement = 0;    ///< Stored normals' added misfit to the moved triangles; 1 if opposite.
    float skew = 0;            ///< Like `disagreement`, but 0 for opposite normals, as in a mirrored part.
    float unlength = 0;        ///< Mean distance of whole normals from length 1.
    float scatter = 0;         ///< How differently neighbours move, over how differently any two vertices do.
    bool startsOnMesh = false; ///< The first frame leaves the mesh as it is, as in most exports.

    /// The sum of the measures, weighted by how rarely a sound bake has each: meshes do stretch, but their normals
    /// follow.
    [[nodiscard]] float total() const { return strain + 2 * disagreement + 3 * unlength + (startsOnMesh ? 0 : 0.05f); }
};

/// Judges pages of a vertex bake by a sample of its triangles and frames.
class Plausibility {
public:
    /// Holds on to the bake.
    explicit Plausibility(const StoredBake& bake);

    [[nodiscard]] DistortionScore of(const PageTexels& page, const Repair& positions = {},
                                     const Repair& normals = {}) const;

private:
    struct Triangle {
        glm::mat3 corners;
        glm::mat3 normals;
        glm::ivec3 texels;
    };

    const VatDescriptor& descriptor_;
    std::vector<Triangle> triangles_;
    float size_ = 0;
    glm::vec2 own_{0}; ///< The mesh's own disagreement and skew, summed.
};

} // namespace rigkiln
