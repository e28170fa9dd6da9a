#pragma once

#include "core/playback/frame/camera.h"

namespace rigkiln {

class Terrain;

/// What a camera cannot go under: a level floor, and the top of any mesh that lies on it.
struct CameraFloor {
    float level = 0;
    const Terrain* terrain = nullptr;

    /// The height at a point's x and z.
    [[nodiscard]] float heightAt(glm::vec3 point) const;
    [[nodiscard]] bool isOver(glm::vec3 point) const { return point.y < heightAt(point); }
};

/// The nearest camera whose eye and target are not under `floor`. A target under it slides along the line of sight,
/// which leaves the picture as it is, and an eye under it swings up round the target.
[[nodiscard]] Camera keptAbove(Camera camera, const CameraFloor& floor);

} // namespace rigkiln
