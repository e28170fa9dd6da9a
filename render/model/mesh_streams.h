#pragma once

#include "render/device/upload_queue.h"

namespace rigkiln::gpu {

enum class Stream { Positions, Normals, Colours, PreviousPositions };

/// A mesh as the passes draw it. Positions, normals and colours are separate streams of three floats a vertex, each
/// of which can be rewritten in place, by an upload or a compute pass, without touching the others.
class MeshStreams {
public:
    /// `texels` are given for a mesh of a bake, whose rest pose the streams then keep. Otherwise
    /// positions and normals wait to be posed, and the previous positions follow the current ones in their buffer.
    MeshStreams(Device& device, UploadQueue& uploads, const Mesh& mesh, std::span<const std::uint32_t> texels = {},
                std::span<const float> curvatures = {});

    [[nodiscard]] int vertexCount() const { return vertexCount_; }
    [[nodiscard]] QRhiBuffer* stream(Stream which) const { return streams_[static_cast<int>(which) % 3].get(); }
    /// The stream of lookups, with seven floats a vertex: its two UVs, its texel within a baked frame, its alpha and
    /// its curvature.
    [[nodiscard]] QRhiBuffer* lookups() const { return lookups_.get(); }

    /// Replaces one stream. Fails unless there is one value for each vertex.
    [[nodiscard]] Result<> rewrite(Device& device, Stream which, std::span<const glm::vec3> values) const;

    /// Returns the vertex layout of four buffers. A crowd adds a fifth for the instance; otherwise motion adds
    /// one for the previous position.
    [[nodiscard]] static QRhiVertexInputLayout inputLayout(bool crowd, bool motion);
    void bind(QRhiCommandBuffer& commands, QRhiCommandBuffer::VertexInput last, QRhiBuffer* indices) const;
    /// Draws a posed mesh, with its own indices.
    void draw(QRhiCommandBuffer& commands, bool motion) const;

private:
    int vertexCount_;
    std::size_t previousAt_; ///< Where the previous positions start in the buffer, in vertices.
    quint32 indexCount_;
    std::array<Buffer, 3> streams_;
    Buffer lookups_;
    Buffer indices_;
};

/// The colours that a mesh has of its own.
[[nodiscard]] std::vector<glm::vec3> ownColours(const Mesh& mesh);

/// What an impostor's vertices have in place of a texel.
inline constexpr std::uint32_t noTexel = 0xffffff;

/// Returns, for each vertex of one of the crowd's meshes, its texel counted through a baked frame.
[[nodiscard]] std::vector<std::uint32_t> texelsOf(const CrowdAssets& crowdAssets, int mesh);

} // namespace rigkiln::gpu
