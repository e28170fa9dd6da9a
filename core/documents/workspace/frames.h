#pragma once

#include "core/documents/workspace/loaded_scene.h"

// These functions turn a loaded scene into what a renderer draws.

namespace rigkiln {

/// What to make a frame of.
struct FrameRequest {
    double time = 0; ///< The time in seconds. Past the clip's end, a character holds its last pose; a crowd loops.
    Camera camera;
    glm::ivec2 size{1};
    int samples = 1;
    bool withPrevious = false; ///< Adds what motion is measured from, as the motion view does anyway.
};

[[nodiscard]] Frame makeFrame(const LoadedScene& loaded, const FrameRequest& request);
/// Returns a frame with its subject alone, and no view, light or colours.
[[nodiscard]] Frame subjectAt(const LoadedScene& loaded, double time);

/// Moves `camera` so that the subject fills a view of `aspect`: at `time`, or with none, all through the clip.
[[nodiscard]] Camera framed(const LoadedScene& loaded, Camera camera, std::optional<double> time, float aspect);
/// The camera to start from, before it is framed.
[[nodiscard]] Camera defaultCamera(const LoadedScene& loaded);

/// Returns a request with the scene's own time and camera. If the scene has no camera, the subject is framed.
[[nodiscard]] FrameRequest requestFor(const LoadedScene& loaded, glm::ivec2 size);
/// Returns a request with the scene's own size and samples too.
[[nodiscard]] FrameRequest requestFor(const LoadedScene& loaded);

} // namespace rigkiln
