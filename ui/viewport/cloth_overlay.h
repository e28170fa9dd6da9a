#pragma once

#include "core/assets/cloth/strain.h"
#include "ui/viewport/projector.h"

#include <QColor>

class QPainter;

namespace rigkiln {

/// What the Cloth panel asks of the views.
struct ClothTools {
    bool particles = false;
    bool pins = false;
    bool colliders = false;
    bool skinnedShape = false;
    bool faults = true; ///< Marks what is too deep in something, or too stretched.
    bool wind = false;
    std::string mesh;                ///< The mesh of the garment being edited.
    int collider = -1;               ///< The index of the collider being edited, or -1.
    std::optional<BrushStamp> brush; ///< While it is set, dragging paints.

    [[nodiscard]] bool showsAnything() const {
        return particles || pins || colliders || skinnedShape || faults || wind || brush;
    }
};

/// The colour that marks cloth which is too deep in something or too stretched, and otherwise an invalid one.
[[nodiscard]] QColor markOf(const ClothStrain& strain, float allowedDepth);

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
    /// A garment's own particles.
    [[nodiscard]] std::span<const glm::vec3> particlesOf(std::size_t garment) const;
    /// Returns the indices of the garment and of its particle under the cursor, if there is one.
    [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> pick(const ClothTools& tools,
                                                                          QPointF cursor) const;
    void paintSkinnedShape(QPainter& painter, std::size_t garment, const ClothPose& pose) const;
    void paintLine(QPainter& painter, glm::vec3 from, glm::vec3 to) const;
    void paintCapsule(QPainter& painter, const PosedCollider& capsule) const;
    void paintCollider(QPainter& painter, const PosedCollider& collider) const;
    void paintFaults(QPainter& painter, std::span<const ClothPose> poses) const;
    void paintParticles(QPainter& painter, std::size_t garment, const ClothTools& tools) const;

    const Frame& frame_;
    const Cloth& cloth_;
    std::span<const glm::vec3> particles_;
    QSizeF size_;
};

} // namespace rigkiln
