#pragma once

#include "ui/viewport/projector.h"

#include <QPolygonF>

class QPainter;

namespace rigkiln {

/// What the views show over a character.
struct RigTools {
    std::shared_ptr<const Rig> rig;
    std::vector<int> joints; ///< The indices of the rig's nodes that are joints.
    RigLocation selection;
    bool skeleton = false;
    QString legend;
};

/// The skeleton, the selection and the rings that turn a joint, over one drawn frame. All are drawn through the meshes.
class RigOverlay {
public:
    /// Holds on to the frame and the tools.
    RigOverlay(const Frame& frame, const RigTools& tools, QSizeF size);

    /// Paints the overlay. `ring` is the ring to highlight, or -1.
    void paint(QPainter& painter, int ring) const;
    /// The joint at `cursor`, or -1; only those that are shown count.
    [[nodiscard]] int jointAt(QPointF cursor) const;
    /// The axis of the ring at `cursor`, or -1.
    [[nodiscard]] int ringAt(QPointF cursor) const;
    /// The radians about a ring's axis that a drag stands for.
    [[nodiscard]] float turnOf(int ring, QPointF from, QPointF to) const;

private:
    [[nodiscard]] Projector::Seen seeNode(int node) const { return projector_.see(frame_.character().nodes[node][3]); }
    [[nodiscard]] glm::mat3 selectedAxes() const;
    [[nodiscard]] QPolygonF ringOf(int axis) const;
    void paintSkeleton(QPainter& painter) const;
    void paintVertex(QPainter& painter) const;
    void paintMesh(QPainter& painter) const;

    const Frame& frame_;
    const RigTools& tools_;
    Projector projector_;
    bool fits_; ///< Whether the frame is of this rig, posed by its nodes.
};

} // namespace rigkiln
