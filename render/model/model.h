#pragma once

#include "render/model/cloth_pass.h"
#include "render/model/pose_pass.h"
#include "render/model/textures.h"
#include "render/model/uniforms.h"

namespace rigkiln::gpu {

/// A rig on the device: all that stays the same from frame to frame, and the uniforms of its meshes.
class Model {
public:
    /// The bytes that a progressive frame uploads, which take about a millisecond of the bus.
    static constexpr std::size_t bytesPerFrame = 32 * UploadQueue::stepBytes;

    Model(Device& device, const Frame& frame);

    [[nodiscard]] bool matches(const Frame& frame) const {
        return frame.rig == rig_ && frame.textures == levels_ && frame.isCrowd() == posing_.empty() &&
               (hasCurvatures_ || !frame.hasSkin());
    }

    /// Uploads more of the meshes, and the frame's materials, colours and pose.
    void update(Device& device, const Frame& frame);
    /// Poses the meshes, before any pass draws them.
    void recordPosing(QRhiCommandBuffer& commands);

    [[nodiscard]] std::span<const MeshStreams> meshes() const { return meshes_; }
    /// Whether all of a mesh has arrived, so that it can be drawn.
    [[nodiscard]] bool isReady(std::size_t mesh) const { return uploads_.sent() >= readyAt_[mesh]; }
    [[nodiscard]] float loaded() const;
    /// The bindings that shaders/material.glsl declares, for a mesh.
    [[nodiscard]] std::vector<Binding> materialBindings(std::size_t mesh) const;
    /// The bindings of a mesh's textures alone.
    [[nodiscard]] std::vector<Binding> textureBindings(std::size_t mesh, Binding::StageFlags stages) const;

    [[nodiscard]] Binding normalMapBinding(std::size_t mesh, int slot, Binding::StageFlags stages) const {
        return textures_.binding(slot, rig_->materials[rig_->meshes[mesh].material].normalTexture, stages);
    }
    /// Returns the cloth's particles as the last `update` simulated them, which must have been for this frame.
    [[nodiscard]] std::vector<glm::vec3> particles(const Frame& frame);

private:
    void applyCloth(Device& device, const Frame& frame, bool keepPrevious);

    std::shared_ptr<const Rig> rig_;
    std::shared_ptr<const std::vector<MipChain>> levels_;
    bool hasCurvatures_;
    MaterialTextures textures_;
    UploadQueue uploads_;
    // These vectors have an entry for each mesh.
    std::vector<MeshStreams> meshes_;
    std::vector<PosePass> posing_; ///< The pose passes; a bake's meshes have none.
    std::vector<Buffer> uniforms_;
    std::vector<MeshMaps> maps_;
    std::vector<std::size_t> readyAt_;
    std::vector<std::shared_ptr<const VertexColours>> colours_; ///< The colours in the stream; null for the mesh's own.
    std::optional<ClothPass> cloth_;
    bool clothIsDue_ = false; ///< Whether the cloth pass has work to record.
};

} // namespace rigkiln::gpu
