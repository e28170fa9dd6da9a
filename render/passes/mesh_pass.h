#pragma once

#include "render/crowd/compute_rasteriser.h"

namespace rigkiln::gpu {

/// What every pass of one eye draws from.
struct Subject {
    const Model& model;
    const DeviceCrowd* crowd = nullptr;
    /// The eye's uniforms first, then the crowd's bindings and the shadow map, where there are any.
    std::vector<Binding> bindings;
};

/// Draws every mesh of a model into one target: posed from its streams, or as a crowd, on both its paths.
class MeshPass {
public:
    struct Setup {
        const RenderTarget* target = nullptr;
        std::string shader; ///< NAME.frag, and NAME_cut.frag for materials that are cut out.
        /// What the compute rasteriser makes of a crowd's small instances; unset, they are left out. Shadows are the
        /// sun's, and draw both sides.
        std::optional<ComputeRasteriser::Output> output;
        std::vector<Binding> bindings; ///< More for the fragment shader.
    };

    /// Holds on to the model, the crowd and the target.
    MeshPass(Device& device, Subject subject, Setup setup);

    /// Makes any pipeline that the frame's materials need and that is not made yet, and runs the compute rasteriser.
    void update(Device& device, const Frame& frame);
    /// Call within the target's pass.
    void record(QRhiCommandBuffer& commands) const;
    [[nodiscard]] int batches() const { return batches_; }

private:
    [[nodiscard]] bool hasMotion() const { return setup_.output >= ComputeRasteriser::Output::Motion; }
    [[nodiscard]] Eye eye() const {
        return setup_.output == ComputeRasteriser::Output::Shadow ? Eye::Sun : Eye::Camera;
    }
    [[nodiscard]] QRhiGraphicsPipeline* pipelineFor(Device& device, const Material& material);
    /// False for a mesh that is still on its way.
    bool use(QRhiCommandBuffer& commands, std::size_t mesh) const;

    Subject subject_;
    Setup setup_;
    std::vector<Bindings> bindings_;                              ///< For each mesh.
    std::map<std::pair<bool, bool>, GraphicsPipeline> pipelines_; ///< By cut-out and culled.
    std::vector<QRhiGraphicsPipeline*> chosen_;                   ///< For each mesh; none if nothing is to be drawn.
    std::optional<ComputeRasteriser> small_;
    int batches_ = 0;
};

} // namespace rigkiln::gpu
