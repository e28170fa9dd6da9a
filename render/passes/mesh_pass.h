#pragma once

#include "render/crowd/compute_rasteriser.h"

namespace rigkiln::gpu {

/// Draws the meshes of a model into one target through the hardware: posed from their streams, or as a crowd.
class MeshPass {
public:
    enum class Kind {
        Plain,       ///< It draws all meshes, with NAME.frag, or NAME_cut.frag for a material that has alpha.
        WithMotion,  ///< The same, and the shader is told where each point was a frame earlier.
        Translucent, ///< It draws blended materials alone, with NAME.frag. Colours go under those that are there.
    };

    struct Setup {
        const RenderTarget* target = nullptr;
        std::string shader; ///< The NAME.
        Kind kind = Kind::Plain;
        std::vector<Binding> bindings; ///< Further bindings for the fragment shader.
    };

    /// Holds on to the model, the crowd and the target.
    MeshPass(Device& device, Subject subject, Setup setup);

    /// Makes any pipeline that the frame's materials need and that is not made yet.
    void update(Device& device, const Frame& frame);
    /// Records the draws. Call it within the target's pass.
    void record(QRhiCommandBuffer& commands) const;
    /// Whether it has nothing to draw, as when all of a crowd goes to the compute rasteriser.
    [[nodiscard]] bool isEmpty() const;

private:
    [[nodiscard]] QRhiGraphicsPipeline* pipelineFor(Device& device, const Material& material);
    /// Sets a mesh's pipeline and bindings. Returns false if the mesh is still being uploaded, or is not to be
    /// drawn.
    bool use(QRhiCommandBuffer& commands, std::size_t mesh) const;

    Subject subject_;
    Setup setup_;
    std::vector<Bindings> bindings_;                              ///< The binding set of each mesh.
    std::map<std::pair<bool, bool>, GraphicsPipeline> pipelines_; ///< The pipelines, by (cut out, culled).
    std::vector<QRhiGraphicsPipeline*> chosen_;                   ///< Each mesh's pipeline; null if it is left out.
};

} // namespace rigkiln::gpu
