#include "ui/viewport/cloth_handles.h"

#include "core/base/maths.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace rigkiln {
namespace {

/// The wind's arrow is as long as the garment at this speed, in metres a second.
constexpr float longArrowSpeed = 8;

void changeGarment(ClothScene& scene, const std::string& mesh, const std::function<void(ClothSettings&)>& change) {
    if (const auto found = std::ranges::find(scene.garments, mesh, &ClothSettings::mesh);
        found != scene.garments.end()) {
        change(*found);
    }
}

} // namespace

ClothHandles::ClothHandles(const Frame& frame, const ClothTools& tools, QSizeF size)
    : frame_(frame), projector_(frame, size) {
    const Cloth& cloth = frame.cloth().track->cloth();
    const std::vector<ClothSettings>& garments = cloth.settings.garments;
    const auto garment =
        static_cast<std::size_t>(std::ranges::find(garments, tools.mesh, &ClothSettings::mesh) - garments.begin());
    if (garment == garments.size()) {
        return;
    }
    if (tools.collider >= 0 && tools.collider < std::ssize(cloth.attachments[garment].colliders)) {
        addCollider(cloth, garment, tools.collider);
    }
    if (tools.wind) {
        addWind(cloth, garment);
    }
}

void ClothHandles::addCollider(const Cloth& cloth, std::size_t garment, std::size_t index) {
    const std::vector<Collider>& all = cloth.attachments[garment].colliders;
    const Collider& collider = all[index];
    const Joint& mount = cloth.attachments[garment].mounts[index];
    const glm::mat4 toWorld = mount.node < 0 ? glm::mat4(1) : frame_.character().nodes[mount.node] * mount.inverseBind;
    // `change` is given a copy of the collider, and the handle's new place at rest.
    const auto add = [&](glm::vec3 place, bool resizes, const std::function<void(Collider&, glm::vec3)>& change) {
        const auto to = [=, mesh = cloth.settings.garments[garment].mesh](glm::vec3 moved) -> ClothChange {
            std::vector<Collider> changed = all;
            change(changed[index], transformPoint(glm::inverse(toWorld), moved));
            return [=](ClothScene& scene) {
                changeGarment(scene, mesh, [&](ClothSettings& own) { own.colliders = changed; });
            };
        };
        handles_.push_back({place, to, resizes});
    };
    // A plane is moved by its point, and any other shape by its middle. That is a sphere's first handle, too.
    const glm::vec3 middle =
        collider.shape == ColliderShape::Plane ? collider.from : (collider.from + collider.to) / 2.0f;
    add(transformPoint(toWorld, middle), false, [middle](Collider& own, glm::vec3 place) {
        own.from += place - middle;
        own.to += place - middle;
    });
    const glm::vec3 right = glm::normalize(frame_.view.toRay[0]);
    for (const auto end : {&Collider::from, &Collider::to}) {
        const auto radius = end == &Collider::from ? &Collider::fromRadius : &Collider::toRadius;
        const glm::vec3 place = transformPoint(toWorld, collider.*end);
        add(place, false, [end](Collider& own, glm::vec3 moved) { own.*end = moved; });
        if (collider.shape == ColliderShape::Capsule) {
            add(place + right * collider.*radius, true, [=](Collider& own, glm::vec3 moved) {
                const float dragged = std::max(glm::distance(transformPoint(toWorld, moved), place), 1e-4f);
                own.toRadius = own.from == own.to ? dragged : own.toRadius;
                own.*radius = dragged;
            });
        }
    }
}

void ClothHandles::addWind(const Cloth& cloth, std::size_t garment) {
    const ClothRun& run = frame_.cloth().track->run();
    const ClothSettings& settings = cloth.settings.garments[garment];
    const Box box = boundsOf(cloth.attachments[garment].rest);
    const float seconds = box.diagonal() > largestPlausibleSize ? 1 / longArrowSpeed : box.diagonal() / longArrowSpeed;
    const std::string ownClip = run.environment.wind ? clipLabels(cloth.rig->clips)[run.clip] : "";
    const auto to = [seconds, ownClip, start = box.centre(), mesh = settings.mesh](glm::vec3 tip) -> ClothChange {
        return [=, wind = (tip - start) / seconds](ClothScene& scene) {
            if (ownClip.empty()) {
                changeGarment(scene, mesh, [&](ClothSettings& own) { own.wind = wind; });
            } else {
                scene.clips[ownClip].wind = wind;
            }
        };
    };
    windStart_ = box.centre();
    handles_.push_back({box.centre() + run.environment.wind.value_or(settings.wind) * seconds, to});
}

void ClothHandles::paint(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    if (windStart_ && projector_.see(*windStart_) && projector_.see(handles_.back().place)) {
        const QPointF tip = projector_.see(handles_.back().place).place;
        const QLineF back(tip, projector_.see(*windStart_).place);
        painter.setPen(QPen(QColor(140, 230, 255), 2));
        painter.drawLine(back);
        for (const double degrees : {-25.0, 25.0}) {
            painter.drawLine(
                QLineF::fromPolar(std::min(back.length() / 2, 22.0), back.angle() + degrees).translated(tip));
        }
        painter.drawText(tip + QPointF(10, -8), QObject::tr("Wind"));
    }
    painter.setPen(QPen(Qt::black, 1));
    for (const Handle& handle : handles_) {
        if (const Projector::Seen seen = projector_.see(handle.place)) {
            const QRectF box(seen.place - QPointF(5, 5), QSizeF(10, 10));
            painter.setBrush(handle.resizes ? colours::text : colours::accent);
            handle.resizes ? painter.drawRect(box.adjusted(1, 1, -1, -1)) : painter.drawEllipse(box);
        }
    }
    painter.setBrush(Qt::NoBrush);
}

std::optional<ClothHandles::Handle> ClothHandles::handleAt(QPointF cursor) const {
    std::optional<Handle> picked;
    double nearest = 10; // A handle is picked within this many pixels.
    for (const Handle& handle : handles_) {
        const Projector::Seen seen = projector_.see(handle.place);
        if (const double apart = QLineF(seen.place, cursor).length(); seen && apart < nearest - 0.01) {
            nearest = apart;
            picked = handle;
        }
    }
    return picked;
}

glm::vec3 ClothHandles::draggedTo(const Handle& handle, QPointF cursor) const {
    const float depth = (frame_.view.toClip * glm::vec4(handle.place, 1)).w;
    return frame_.view.eye + projector_.rayAt(cursor) * depth;
}

} // namespace rigkiln
