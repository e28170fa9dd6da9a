#pragma once

#include "render/passes/pose_pass.h"
#include "render/textures.h"

namespace rigkiln::gpu {

/// A rig on the device: all that stays the same from frame to frame, and the uniforms of its meshes.
class Model {
public:
    Model(Device& device, const Frame& frame);

    [[nodiscard]] bool holds(const Frame& frame) const {
        return frame.rig == rig_ && frame.textures == levels_ && frame.crowd.has_value() != posing_.has_value();
    }

    /// Uploads the frame's materials and pose.
    void update(Device& device, const Frame& frame);
    /// Poses the meshes, unless they are a bake's.
    void recordPosing(QRhiCommandBuffer& commands) const;

    [[nodiscard]] std::span<const MeshStreams> meshes() const { return meshes_; }
    /// The bindings that shaders/material.glsl declares, for a mesh.
    [[nodiscard]] std::vector<Binding> materialBindings(std::size_t mesh) const;

private:
    std::shared_ptr<const Rig> rig_;
    std::shared_ptr<const std::vector<MipChain>> levels_;
    MaterialTextures textures_;
    std::vector<MeshStreams> meshes_;
    std::vector<Buffer> uniforms_; ///< For each mesh.
    std::optional<PosePass> posing_;
};

} // namespace rigkiln::gpu
