#pragma once

#include "render/upload_queue.h"

namespace rigkiln::gpu {

enum class Stream { Positions, Normals, Colours, PreviousPositions };

/// A mesh as the passes draw it. Positions, normals and colours are separate streams of three floats a vertex, each
/// of which can be rewritten in place, by an upload or a compute pass, without touching the others.
class MeshStreams {
public:
    /// `texels` are given for a mesh of a bake, whose rest pose the streams then keep. Otherwise
    /// positions and normals wait to be posed, and the previous positions follow the current ones in their buffer.
    MeshStreams(Device& device, UploadQueue& uploads, const Mesh& mesh, std::span<const std::uint32_t> texels = {});

    [[nodiscard]] int vertexCount() const { return vertexCount_; }
    [[nodiscard]] QRhiBuffer* stream(Stream which) const { return streams_[static_cast<int>(which) % 3].get(); }
    /// A vec4 a vertex: its UV, and its texel within a baked frame.
    [[nodiscard]] QRhiBuffer* lookups() const { return lookups_.get(); }

    /// Fails unless there is one value for each vertex.
    [[nodiscard]] Result<> rewrite(Device& device, Stream which, std::span<const glm::vec3> values) const;

    /// A fifth input is a crowd's instance, or else for motion the previous position. Other passes have four.
    [[nodiscard]] static QRhiVertexInputLayout inputLayout(bool crowd, bool motion);
    void bind(QRhiCommandBuffer& commands, QRhiCommandBuffer::VertexInput last, QRhiBuffer* indices) const;
    /// A posed mesh, with its own indices.
    void draw(QRhiCommandBuffer& commands, bool motion) const;

private:
    int vertexCount_;
    std::size_t previousAt_; ///< Vertices into the positions' buffer.
    quint32 indexCount_;
    std::array<Buffer, 3> streams_;
    Buffer lookups_;
    Buffer indices_;
};

/// The colours that a mesh has of its own.
[[nodiscard]] std::vector<glm::vec3> ownColours(const Mesh& mesh);

} // namespace rigkiln::gpu
