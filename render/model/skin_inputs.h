#pragma once

#include "render/device/upload_queue.h"

namespace rigkiln::gpu {

/// The number of threads in a group, in the shaders whose threads take a vertex each.
inline constexpr int vertexGroupSize = 256;

/// What shaders/skinning.glsl reads to pose one mesh, in one pose or in several.
class SkinInputs {
public:
    /// Where a crowd's poses go: the first vertex's place, and the step from one pose to the next.
    struct Output {
        std::uint32_t first;
        std::uint32_t stride;
    };

    /// Holds on to `mesh`.
    SkinInputs(Device& device, UploadQueue& uploads, const Mesh& mesh);

    void set(Device& device, std::span<const MeshPose* const> poses, bool keepPrevious, Output output = {});
    /// Returns bindings 0 to 5 of shaders/skinning.glsl.
    [[nodiscard]] std::vector<Binding> bindings() const;

private:
    const Mesh* mesh_;
    std::array<Buffer, 4> constants_;
    Buffer uniforms_;
    Buffer poses_;
};

} // namespace rigkiln::gpu
