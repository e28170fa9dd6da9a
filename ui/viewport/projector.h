#pragma once

#include "core/playback/frame/frame.h"

#include <QPointF>
#include <QSizeF>

namespace rigkiln {

/// Projects between the world and a widget of `size` that shows a frame at its full height.
class Projector {
public:
    /// Holds on to the frame.
    Projector(const Frame& frame, QSizeF size) : frame_(frame), size_(size) {}

    struct Seen {
        QPointF place;
        double pixelsPerUnit = 0;

        /// Whether the point is in front of the eye.
        explicit operator bool() const { return pixelsPerUnit > 0; }
    };

    [[nodiscard]] Seen see(glm::vec3 point) const {
        const glm::vec4 clip = frame_.view.toClip * glm::vec4(point, 1);
        if (!(clip.w > 0.01f * glm::distance(point, frame_.view.eye))) {
            return {};
        }
        return {{size_.width() / 2 + clip.x / clip.w * halfWidth(), size_.height() * (1 - clip.y / clip.w) / 2},
                size_.height() / frame_.size.y * frame_.focalLength() / clip.w};
    }

    /// The direction from the eye through a place.
    [[nodiscard]] glm::vec3 rayAt(QPointF place) const {
        return frame_.view.toRay *
               glm::vec3((place.x() - size_.width() / 2) / halfWidth(), 1 - 2 * place.y() / size_.height(), 1);
    }

private:
    [[nodiscard]] double halfWidth() const { return size_.height() * frame_.size.x / frame_.size.y / 2; }

    const Frame& frame_;
    QSizeF size_;
};

} // namespace rigkiln
