#pragma once

#include "core/playback/frame/capture.h"
#include "render/device/pixel_pass.h"
#include "render/passes/mesh_pass.h"

namespace rigkiln::gpu {

/// Draws the meshes again with the code that lights them, and keeps what it knew at each pixel's centre. Needs float
/// targets.
class CapturePass {
public:
    CapturePass(Device& device, const Subject& subject, glm::ivec2 size);

    /// Draws now, after the frame's shadows, and fills the stages from coverage to skin.
    void run(Device& device, const Frame& frame, Capture& capture);

private:
    Framebuffer framebuffer_; ///< The targets, as shaders/captured.glsl lays them out.
    MeshPass meshes_;
    ScreenPass ground_;
    std::optional<ComputeRasteriser> small_;
    std::optional<ScreenPass> merge_;
};

} // namespace rigkiln::gpu
