#pragma once

#include "render/renderer/presenter.h"

namespace rigkiln {

/// What a view has to show.
struct DrawnFrame {
    QString device;  ///< The device's name; empty before it has opened.
    QString problem; ///< A message that is shown in place of the picture.
    /// The picture, in a format that a widget paints without converting. It is null while it stays on the device.
    QImage picture;
    bool isCoarse = false;                ///< Whether the picture has fewer pixels than the frame asks for.
    double seconds = 0;                   ///< The time taken to draw, with any reading back; 0 before the first frame.
    double easedSeconds = 0;              ///< That time, smoothed over frames so that the figure can be read.
    std::optional<PresentCost> presented; ///< It is set if the frame went to a swap chain.
    RenderStatus status;
    Frame frame;
    std::vector<glm::vec3> particles; ///< The particles of the frame's cloth, if they were asked for.

    [[nodiscard]] bool hasPicture() const { return seconds > 0 && problem.isEmpty(); }
};

/// How a frame lies in a view of `size` device pixels, and what is around and behind it.
[[nodiscard]] Presentation presentationOf(const DrawnFrame& drawn, QSize size, double pixelRatio);

} // namespace rigkiln
