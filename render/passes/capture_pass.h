#pragma once

#include "core/scene/capture.h"
#include "render/canvas.h"
#include "render/passes/mesh_pass.h"
#include "render/passes/screen_pass.h"

namespace rigkiln::gpu {

/// Draws the meshes again with the code that lights them, and keeps what it knew at each pixel's centre. Needs float
/// targets.
class CapturePass {
public:
    CapturePass(Device& device, const Subject& subject, glm::ivec2 size);

    /// Draws now, after the frame's shadows, and fills the stages from coverage to skin.
    void run(Device& device, const Frame& frame, Capture& capture);

private:
    Canvas canvas_; ///< As shaders/captured.glsl lays it out.
    MeshPass meshes_;
    ScreenPass ground_;
};

} // namespace rigkiln::gpu
