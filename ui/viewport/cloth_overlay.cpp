#include "ui/viewport/cloth_overlay.h"

#include "ui/widgets/theme.h"

#include <QPainter>

namespace rigkiln {

QColor markOf(const ClothStrain& strain, float allowedDepth) {
    if (strain.depth() > allowedDepth) {
        return colours::failed;
    }
    return strain.stretch > ClothStrain::allowedStretch ? QColor(255, 200, 40) : QColor();
}
ClothOverlay::ClothOverlay(const Frame& frame, std::span<const glm::vec3> particles, QSizeF size)
    : frame_(frame), cloth_(frame.cloth().track->cloth()), particles_(particles), size_(size) {}

ClothOverlay::Seen ClothOverlay::see(glm::vec3 point) const {
    return Projector(frame_, size_).see(point + cloth_.origin);
}

std::span<const glm::vec3> ClothOverlay::particlesOf(std::size_t garment) const {
    return cloth_.partOf(garment, particles_).first(cloth_.garments[garment].ownParticles().size());
}

std::optional<std::pair<std::size_t, std::size_t>> ClothOverlay::pick(const ClothTools& tools, QPointF cursor) const {
    const std::vector<ClothSettings>& garments = cloth_.settings.garments;
    const auto garment =
        static_cast<std::size_t>(std::ranges::find(garments, tools.mesh, &ClothSettings::mesh) - garments.begin());
    std::optional<std::pair<std::size_t, std::size_t>> picked;
    double nearest = 40; // A particle is picked within this many pixels.
    for (std::size_t i = 0; garment < garments.size() && i < particlesOf(garment).size(); ++i) {
        const Seen seen = see(particlesOf(garment)[i]);
        if (const double apart = QLineF(seen.place, cursor).length(); seen.pixelsPerUnit > 0 && apart < nearest) {
            nearest = apart;
            picked = {garment, i};
        }
    }
    return picked;
}

std::optional<BrushStamp> ClothOverlay::stampAt(const ClothTools& tools, QPointF cursor) const {
    const auto picked = tools.brush ? pick(tools, cursor) : std::nullopt;
    if (!picked) {
        return std::nullopt;
    }
    BrushStamp stamp = *tools.brush;
    stamp.centre = cloth_.attachments[picked->first].rest[picked->second];
    return stamp;
}

void ClothOverlay::paintSkinnedShape(QPainter& painter, std::size_t garment, const ClothPose& pose) const {
    const std::vector<std::uint32_t>& corners = cloth_.attachments[garment].triangles;
    const auto corner = [&](std::size_t at) { return see(targetOf(cloth_.garments[garment], corners[at], pose)); };
    QList<QLineF> edges;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Seen from = corner(i);
        if (const Seen to = corner(i - i % 3 + (i + 1) % 3); from.pixelsPerUnit > 0 && to.pixelsPerUnit > 0) {
            edges.append({from.place, to.place});
        }
    }
    painter.setPen(QPen(QColor(255, 230, 140, 70), 1));
    painter.drawLines(edges);
}

void ClothOverlay::paintLine(QPainter& painter, glm::vec3 from, glm::vec3 to) const {
    if (see(from) && see(to)) {
        painter.drawLine(see(from).place, see(to).place);
    }
}

void ClothOverlay::paintCollider(QPainter& painter, const PosedCollider& collider) const {
    if (collider.shape == ColliderShape::Capsule) {
        paintCapsule(painter, collider);
    } else if (collider.shape == ColliderShape::Box) {
        std::ranges::for_each(collider.edges(),
                              [&](const PosedCollider& edge) { paintLine(painter, edge.from, edge.to); });
    } else {
        // A plane has no end, so a patch of it is drawn, with its normal.
        const glm::mat3 axes = glm::mat3_cast(turnBetween({0, 1, 0}, collider.to - collider.from)) *
                               boundsOf(cloth_.attachments[0].rest).diagonal();
        for (const float across : {-0.5f, -0.25f, 0.0f, 0.25f, 0.5f}) {
            paintLine(painter, collider.from + axes * glm::vec3(across, 0, -0.5f),
                      collider.from + axes * glm::vec3(across, 0, 0.5f));
            paintLine(painter, collider.from + axes * glm::vec3(-0.5f, 0, across),
                      collider.from + axes * glm::vec3(0.5f, 0, across));
        }
        paintLine(painter, collider.from, collider.to);
    }
}

void ClothOverlay::paintFaults(QPainter& painter, std::span<const ClothPose> poses) const {
    const float allowedDepth = allowedDepthOf(cloth_);
    const std::vector<ClothStrain> strains = measureStrain(cloth_, poses, particles_);
    for (const auto& [strain, particle] : std::views::zip(strains, particles_)) {
        if (const QColor colour = markOf(strain, allowedDepth); colour.isValid() && see(particle)) {
            painter.setPen(QPen(colour, 2));
            painter.drawEllipse(see(particle).place, 5, 5);
        }
    }
}

void ClothOverlay::paintCapsule(QPainter& painter, const PosedCollider& capsule) const {
    const Seen from = see(capsule.from);
    const Seen to = see(capsule.to);
    if (from.pixelsPerUnit <= 0 || to.pixelsPerUnit <= 0) {
        return;
    }
    const double first = capsule.fromRadius * from.pixelsPerUnit;
    const double second = capsule.toRadius * to.pixelsPerUnit;
    painter.drawEllipse(from.place, first, first);
    painter.drawEllipse(to.place, second, second);
    if (const QLineF axis(from.place, to.place); axis.length() > std::abs(first - second)) {
        const QPointF aside = QPointF(-axis.dy(), axis.dx()) / axis.length();
        painter.drawLine(from.place + aside * first, to.place + aside * second);
        painter.drawLine(from.place - aside * first, to.place - aside * second);
    }
}

void ClothOverlay::paintParticles(QPainter& painter, std::size_t garment, const ClothTools& tools) const {
    const ClothSettings& settings = cloth_.settings.garments[garment];
    const bool painting = tools.brush && tools.mesh == settings.mesh;
    const float fullDistance =
        settings.maxDistance > 0 ? settings.maxDistance : boundsOf(cloth_.attachments[garment].rest).diagonal();
    painter.setPen(QPen(QColor(0, 0, 0, 150), 0.7));
    for (std::size_t i = 0; i < particlesOf(garment).size(); ++i) {
        const Particle& particle = cloth_.garments[garment].particles[i];
        const bool pinned = particle.inverseMass == 0;
        const Seen seen = see(particlesOf(garment)[i]);
        if (seen.pixelsPerUnit <= 0 || !(painting || tools.particles || (pinned && tools.pins))) {
            continue;
        }
        QColor colour = pinned ? QColor(255, 60, 200) : colours::text;
        if (painting && !pinned && tools.brush->paint != Paint::Pin) {
            colour =
                heat(tools.brush->paint == Paint::Pull ? particle.pullScale / 2 : particle.maxDistance / fullDistance);
        }
        painter.setBrush(colour);
        painter.drawEllipse(seen.place, pinned ? 3.2 : 2.4, pinned ? 3.2 : 2.4);
    }
    painter.setBrush(Qt::NoBrush);
}

void ClothOverlay::paint(QPainter& painter, const ClothTools& tools, QPointF cursor) const {
    const std::vector<ClothPose> poses = frame_.cloth().track->run().posesAt(frame_.cloth().time);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t garment = 0; garment < poses.size(); ++garment) {
        if (tools.skinnedShape) {
            paintSkinnedShape(painter, garment, poses[garment]);
        }
        for (int i = 0; i < std::ssize(cloth_.attachments[garment].colliders); ++i) {
            const bool chosen = i == tools.collider && tools.mesh == cloth_.settings.garments[garment].mesh;
            if (chosen || tools.colliders) {
                painter.setPen(chosen ? QPen(QColor(255, 220, 90), 2) : QPen(QColor(110, 200, 255, 190), 1));
                paintCollider(painter, poses[garment].colliders[i]);
            }
        }
        paintParticles(painter, garment, tools);
    }
    if (tools.faults) {
        paintFaults(painter, poses);
    }
    if (const auto picked = tools.brush ? pick(tools, cursor) : std::nullopt) {
        const Seen seen = see(particlesOf(picked->first)[picked->second]);
        painter.setPen(QPen(Qt::white, 1.5));
        painter.drawEllipse(seen.place, tools.brush->radius * seen.pixelsPerUnit,
                            tools.brush->radius * seen.pixelsPerUnit);
    }
}

} // namespace rigkiln
