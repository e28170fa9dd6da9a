#include "ui/viewport/rig_overlay.h"

#include "core/assets/deform/deform.h"
#include "core/base/maths.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace rigkiln {

namespace {

// These lengths are in logical pixels.
constexpr double ringRadius = 62;
constexpr double reach = 9; ///< How near the cursor must be to pick something.

constexpr QColor boneColour(150, 215, 255);
constexpr QColor selectedColour(255, 190, 60);
constexpr std::array axisColours{QColor(240, 80, 80), QColor(120, 215, 80), QColor(80, 145, 255)};

void paintDot(QPainter& painter, QPointF place, double radius, QColor colour) {
    painter.setPen(QPen(QColor(0, 0, 0, 190), 1));
    painter.setBrush(colour);
    painter.drawEllipse(place, radius, radius);
}

} // namespace

RigOverlay::RigOverlay(const Frame& frame, const RigTools& tools, QSizeF size)
    : frame_(frame), tools_(tools), projector_(frame, size),
      fits_(tools.rig && !frame.isCrowd() && frame.character().posed == tools.rig) {}

glm::mat3 RigOverlay::selectedAxes() const {
    const glm::mat4& matrix = frame_.character().nodes[tools_.selection.node];
    return {unitOr(matrix[0], {1, 0, 0}), unitOr(matrix[1], {0, 1, 0}), unitOr(matrix[2], {0, 0, 1})};
}

QPolygonF RigOverlay::ringOf(int axis) const {
    const int node = tools_.selection.node;
    QPolygonF ring;
    const Projector::Seen centre = fits_ && node >= 0 ? seeNode(node) : Projector::Seen();
    constexpr int steps = 96;
    for (int step = 0; step <= steps && centre; ++step) {
        const float angle = 2 * pi * static_cast<float>(step) / steps;
        const glm::vec3 outward =
            selectedAxes()[(axis + 1) % 3] * std::cos(angle) + selectedAxes()[(axis + 2) % 3] * std::sin(angle);
        ring << projector_
                    .see(glm::vec3(frame_.character().nodes[node][3]) +
                         outward * static_cast<float>(ringRadius / centre.pixelsPerUnit))
                    .place;
    }
    return ring;
}

int RigOverlay::ringAt(QPointF cursor) const {
    int found = -1;
    double nearest = reach;
    for (int axis = 0; axis < 3; ++axis) {
        for (const QPointF& point : ringOf(axis)) {
            if (const double apart = QLineF(point, cursor).length(); apart < nearest) {
                std::tie(found, nearest) = std::tie(axis, apart);
            }
        }
    }
    return found;
}

float RigOverlay::turnOf(int ring, QPointF from, QPointF to) const {
    const int node = tools_.selection.node;
    if (!fits_ || node < 0) {
        return 0;
    }
    const QPointF centre = seeNode(node).place;
    const auto anticlockwise =
        static_cast<float>(std::remainder(QLineF(centre, from).angleTo(QLineF(centre, to)), 360));
    // A turn looks anticlockwise where its axis points at the eye, unless the node is mirrored.
    const float facing =
        glm::dot(selectedAxes()[ring], frame_.view.eye - glm::vec3(frame_.character().nodes[node][3])) *
        glm::determinant(selectedAxes());
    return glm::radians(facing < 0 ? -anticlockwise : anticlockwise);
}

int RigOverlay::jointAt(QPointF cursor) const {
    int found = -1;
    double nearest = reach;
    if (!fits_ || !tools_.skeleton) {
        return found;
    }
    for (const int joint : tools_.joints) {
        if (const Projector::Seen seen = seeNode(joint); seen && QLineF(seen.place, cursor).length() < nearest) {
            std::tie(found, nearest) = std::pair(joint, QLineF(seen.place, cursor).length());
        }
    }
    return found;
}

void RigOverlay::paintSkeleton(QPainter& painter) const {
    for (const int joint : tools_.joints) {
        int parent = tools_.rig->nodes[joint].parent;
        while (parent >= 0 && !std::ranges::binary_search(tools_.joints, parent)) {
            parent = tools_.rig->nodes[parent].parent;
        }
        if (const Projector::Seen tip = seeNode(joint); parent >= 0 && tip && seeNode(parent)) {
            // A bone is drawn as a wedge, widest near its parent.
            const QLineF bone(seeNode(parent).place, tip.place);
            const QPointF aside = QPointF(-bone.dy(), bone.dx()) * std::min(0.08, 4.5 / std::max(bone.length(), 1.0));
            QColor colour = parent == tools_.selection.node ? selectedColour : boneColour;
            colour.setAlpha(170);
            painter.setPen(QPen(QColor(0, 0, 0, 150), 1));
            painter.setBrush(colour);
            painter.drawPolygon(
                QPolygonF({bone.p1(), bone.pointAt(0.15) + aside, bone.p2(), bone.pointAt(0.15) - aside}));
        }
    }
    for (const int joint : tools_.joints) {
        if (const Projector::Seen seen = seeNode(joint)) {
            paintDot(painter, seen.place, 3.5, boneColour);
        }
    }
}

void RigOverlay::paintVertex(QPainter& painter) const {
    const RigLocation& location = tools_.selection;
    const Mesh& mesh = tools_.rig->meshes[location.mesh];
    const Projector::Seen vertex =
        projector_.see(deformVertex(mesh, frame_.character().pose[location.mesh], location.vertex).position);
    for (const Influence& influence :
         vertex && !mesh.rigid ? mesh.influences.of(location.vertex) : std::span<const Influence>()) {
        if (const Projector::Seen joint = seeNode(mesh.joints[influence.joint].node)) {
            painter.setPen(QPen(selectedColour, 0.5 + 2.5 * influence.weight, Qt::DotLine));
            painter.drawLine(vertex.place, joint.place);
            paintDot(painter, joint.place, 3.5, boneColour);
        }
    }
    if (vertex) {
        paintDot(painter, vertex.place, 5, selectedColour);
    }
}

/// Paints the corners of the box around the selected mesh.
void RigOverlay::paintMesh(QPainter& painter) const {
    const int index = tools_.selection.mesh;
    const Mesh& mesh = tools_.rig->meshes[index];
    Box box;
    for (int vertex = 0; vertex < mesh.vertexCount(); vertex += 1 + mesh.vertexCount() / 4000) {
        box.add(deformVertex(mesh, frame_.character().pose[index], vertex).position);
    }
    painter.setPen(QPen(selectedColour, 1.5));
    for (int corner = 0; corner < 8; ++corner) {
        for (const int bit : {1, 2, 4}) {
            const Projector::Seen from = projector_.see(box.corner(corner));
            if (const Projector::Seen to = projector_.see(glm::mix(box.corner(corner), box.corner(corner ^ bit), 0.2f));
                from && to) {
                painter.drawLine(from.place, to.place);
            }
        }
    }
}

void RigOverlay::paint(QPainter& painter, int ring) const {
    if (!fits_) {
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    if (tools_.skeleton) {
        paintSkeleton(painter);
    }
    if (tools_.selection.mesh >= 0) {
        if (tools_.selection.vertex >= 0) {
            paintVertex(painter);
        } else {
            paintMesh(painter);
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        painter.setPen(axis == ring ? QPen(Qt::white, 3) : QPen(axisColours[axis], 2));
        painter.drawPolyline(ringOf(axis));
    }
    if (const int node = tools_.selection.node; node >= 0 && seeNode(node)) {
        paintDot(painter, seeNode(node).place, 5, selectedColour);
    }
}

} // namespace rigkiln
