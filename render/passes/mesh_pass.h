#pragma once

#include "render/crowd/compute_rasteriser.h"

namespace rigkiln::gpu {

/// What every pass of one view draws from.
struct Subject {
    const Model& model;
    const DeviceCrowd* crowd = nullptr;
    /// The view's uniforms come first, then the crowd's bindings and the shadow map, where there are any.
    std::vector<Binding> bindings;
};

/// Draws every mesh of a model into one target: posed from its streams, or as a crowd, on both its paths.
class MeshPass {
public:
    struct Setup {
        const RenderTarget* target = nullptr;
        std::string shader; ///< The NAME of NAME.frag, and of NAME_cut.frag for cut-out materials.
        /// What the compute rasteriser makes of a crowd's small instances; unset, they are left out. Shadows are the
        /// sun's, and draw both sides.
        std::optional<ComputeRasteriser::Output> output;
        std::vector<Binding> bindings; ///< Further bindings for the fragment shader.
    };

    /// Holds on to the model, the crowd and the target.
    MeshPass(Device& device, Subject subject, Setup setup);

    /// Makes any pipeline that the frame's materials need and that is not made yet, and runs the compute rasteriser.
    void update(Device& device, const Frame& frame);
    /// Records the draws. Call it within the target's pass.
    void record(QRhiCommandBuffer& commands) const;
    [[nodiscard]] int batches() const { return batches_; }

private:
    [[nodiscard]] bool hasMotion() const { return setup_.output >= ComputeRasteriser::Output::Motion; }
    [[nodiscard]] ViewKind viewKind() const {
        return setup_.output == ComputeRasteriser::Output::Shadow ? ViewKind::Sun : ViewKind::Camera;
    }
    [[nodiscard]] QRhiGraphicsPipeline* pipelineFor(Device& device, const Material& material);
    /// Sets a mesh's pipeline and bindings. Returns false if the mesh is still being uploaded, or is not to be
    /// drawn.
    bool use(QRhiCommandBuffer& commands, std::size_t mesh) const;

    Subject subject_;
    Setup setup_;
    std::vector<Bindings> bindings_;                              ///< The binding set of each mesh.
    std::map<std::pair<bool, bool>, GraphicsPipeline> pipelines_; ///< The pipelines, by (cut out, culled).
    std::vector<QRhiGraphicsPipeline*> chosen_;                   ///< Each mesh's pipeline; empty if nothing is drawn.
    std::optional<ComputeRasteriser> small_;
    int batches_ = 0;
};

} // namespace rigkiln::gpu
