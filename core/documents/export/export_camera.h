#pragma once

#include "core/documents/workspace/frames.h"

namespace rigkiln {

/// The parts of a camera that the user has set. Angles are degrees.
struct CameraSettings {
    std::optional<glm::vec3> target;
    std::optional<float> distance;
    std::optional<float> yaw;
    std::optional<float> pitch;
    std::optional<float> fieldOfView;
};

/// Names the first setting that is out of range.
[[nodiscard]] Result<> validate(const CameraSettings& settings);

/// What a camera must keep in view.
struct Framing {
    std::optional<double> time; ///< The instant, in seconds; without one, the whole clip.
    bool fromAllSides = false;  ///< The camera will go round its target.
};

/// The camera for the scene's picture. What the settings leave out is taken from the scene's camera, or if it has none,
/// is chosen so that the subject fills the picture.
[[nodiscard]] Camera cameraFor(const LoadedScene& loaded, const CameraSettings& settings, const Framing& framing);

} // namespace rigkiln
