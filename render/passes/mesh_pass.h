#pragma once

#include "render/model.h"

namespace rigkiln::gpu {

/// Draws every mesh of a model into one target: posed from its streams, or played from a bake as a crowd.
class MeshPass {
public:
    struct Setup {
        const RenderTarget* target = nullptr;
        std::string shader;            ///< NAME.frag, and NAME_cut.frag for materials that are cut out.
        bool cullBack = true;          ///< Of single-sided materials.
        std::vector<Binding> bindings; ///< Those that all meshes share.
        bool motion = false;           ///< Takes the vertex shaders that also give the previous position.
    };

    /// Holds on to the model and the target.
    MeshPass(Device& device, const Model& model, Setup setup);

    /// Makes any pipeline that the frame's materials need and that is not made yet.
    void update(Device& device, const Frame& frame);
    /// Call within the target's pass.
    void record(QRhiCommandBuffer& commands) const;

private:
    const Model& model_;
    Setup setup_;
    std::vector<Bindings> bindings_;                              ///< For each mesh.
    std::map<std::pair<bool, bool>, GraphicsPipeline> pipelines_; ///< By cut-out and culled.
    std::vector<QRhiGraphicsPipeline*> chosen_;                   ///< For each mesh.
    int instances_ = 1;
};

} // namespace rigkiln::gpu
