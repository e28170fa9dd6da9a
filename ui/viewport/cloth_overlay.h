#pragma once

#include "ui/viewport/projector.h"

class QPainter;

namespace rigkiln {

/// What the Cloth panel asks of the views.
struct ClothTools {
    bool particles = false;
    bool pins = false;
    bool colliders = false;
    bool skinnedShape = false;
    std::string mesh;                ///< The mesh of the garment being edited.
    int collider = -1;               ///< The index of the collider being edited, or -1.
    std::optional<BrushStamp> brush; ///< While it is set, dragging paints.

    [[nodiscard]] bool showsAnything() const { return particles || pins || colliders || skinnedShape || brush; }
};

/// The cloth of one drawn frame, as a view of `size` shows it.
class ClothOverlay {
public:
    /// Holds on to the frame, which must have cloth, and to its particles.
    ClothOverlay(const Frame& frame, std::span<const glm::vec3> particles, QSizeF size);

    /// Draws through the meshes, so that nothing is hidden. `cursor` is where the brush is.
    void paint(QPainter& painter, const ClothTools& tools, QPointF cursor) const;

    /// Returns the brush's stamp on the particle under `cursor`, if there is one.
    [[nodiscard]] std::optional<BrushStamp> stampAt(const ClothTools& tools, QPointF cursor) const;

private:
    using Seen = Projector::Seen;

    [[nodiscard]] Seen see(glm::vec3 point) const;
    [[nodiscard]] std::span<const glm::vec3> particlesOf(std::size_t garment) const;
    /// Returns the indices of the garment and of its particle under the cursor, if there is one.
    [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> pick(const ClothTools& tools,
                                                                          QPointF cursor) const;
    void paintSkinnedShape(QPainter& painter, std::size_t garment, const ClothPose& pose) const;
    void paintCollider(QPainter& painter, const Capsule& capsule) const;
    void paintParticles(QPainter& painter, std::size_t garment, const ClothTools& tools) const;

    const Frame& frame_;
    const Cloth& cloth_;
    std::span<const glm::vec3> particles_;
    QSizeF size_;
};

} // namespace rigkiln
