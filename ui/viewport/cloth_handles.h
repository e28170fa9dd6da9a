#pragma once

#include "ui/viewport/cloth_overlay.h"

namespace rigkiln {

using ClothChange = std::function<void(ClothScene&)>;

/// The points by which the chosen collider and the wind are dragged, in one drawn frame as a view of `size` shows it.
class ClothHandles {
public:
    struct Handle {
        glm::vec3 place;                          ///< Where it is in the world.
        std::function<ClothChange(glm::vec3)> to; ///< Gives the change that puts it at another place.
        bool resizes = false;
    };

    /// Holds on to the frame, which must have cloth.
    ClothHandles(const Frame& frame, const ClothTools& tools, QSizeF size);

    void paint(QPainter& painter) const;

    [[nodiscard]] std::optional<Handle> handleAt(QPointF cursor) const;

    /// Where a handle goes when it is dragged to `cursor`: it stays as far in front of the camera as it was.
    [[nodiscard]] glm::vec3 draggedTo(const Handle& handle, QPointF cursor) const;

private:
    void addCollider(const Cloth& cloth, std::size_t garment, std::size_t index);
    void addWind(const Cloth& cloth, std::size_t garment);

    const Frame& frame_;
    Projector projector_;
    std::vector<Handle> handles_;
    std::optional<glm::vec3> windStart_; ///< Where the wind's arrow starts. It ends at the last handle.
};

} // namespace rigkiln
