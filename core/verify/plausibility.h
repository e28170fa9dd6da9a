#pragma once

#include "core/verify/repairs.h"

namespace rigkiln {

/// How unlike an animation a page looks, from the bake's own mesh alone. Each is about 0 for a rigid motion.
struct Oddness {
    float strain = 0;       ///< Mean change of the edges' lengths, as a logarithm.
    float disagreement = 0; ///< Of the stored normals with the moved triangles, beyond the mesh's own; 1 for opposite.
    float skew = 0;         ///< The same, but 0 for opposite too, as in a mirrored part.
    float unlength = 0;     ///< Mean distance of whole normals from length 1.
    float scatter = 0;      ///< How differently neighbours move, over how differently any two vertices do.
    bool startsOnMesh = false; ///< The first frame leaves the mesh as it is, as in most exports.

    /// Weighted by how rarely a sound bake has each: meshes do stretch, but their normals follow.
    [[nodiscard]] float total() const { return strain + 2 * disagreement + 3 * unlength + (startsOnMesh ? 0 : 0.05f); }
};

/// Judges pages of a vertex bake by a sample of its triangles and frames.
class Plausibility {
public:
    /// Holds on to the bake.
    explicit Plausibility(const StoredBake& bake);

    [[nodiscard]] Oddness of(const PageTexels& page, const Repair& positions = {}, const Repair& normals = {}) const;

private:
    struct Triangle {
        glm::mat3 corners;
        glm::mat3 normals;
        glm::ivec3 texels;
    };

    const VatShape& shape_;
    std::vector<Triangle> triangles_;
    float size_ = 0;
    glm::vec2 own_{0}; ///< The mesh's own disagreement and skew, summed.
};

} // namespace rigkiln
