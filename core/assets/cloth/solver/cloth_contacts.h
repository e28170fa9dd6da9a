#pragma once

#include "core/assets/cloth/solver/garment.h"
#include "core/base/box.h"

namespace rigkiln {

/// Keeps a garment from passing through itself, and through the garments that it has copies of.
class ClothContacts {
public:
    /// Holds on to the garment, its positions `x`, and those that the substep began with.
    ClothContacts(const Garment& garment, std::span<glm::vec4> x, std::span<const glm::vec4> before);

    /// Lists the corners and edges that may meet in the next substeps, if they go on as they have in this one.
    void search();

    /// Moves each particle by the mean of what its contacts ask for.
    void resolve(float friction);

private:
    /// A corner and a triangle, or two edges.
    struct Pair {
        glm::uvec4 particles;
        bool isOfEdges;
    };

    void refitBoxes();
    /// Returns whether any pair of the two triangles was listed.
    bool listPairs(std::uint32_t first, std::uint32_t second);
    [[nodiscard]] bool mayMeet(const Pair& pair) const;
    void addContact(const Pair& pair, float friction);
    [[nodiscard]] glm::vec3 motionOf(std::uint32_t particle) const;

    const Garment& garment_;
    const ClothSurface& surface_;
    std::span<glm::vec4> x_;
    std::span<const glm::vec4> before_;
    std::vector<Box> boxes_;
    /// The motion of each triangle's first corner by the next search, and in w how far the triangle may reach beyond
    /// that.
    std::vector<glm::vec4> reaches_;
    std::vector<Pair> pairs_;
    std::vector<glm::vec4> moves_; ///< The sum of each particle's moves, with the sum of their weights in w.
};

} // namespace rigkiln
