#pragma once

#include "core/playback/vat/frame_block.h"

namespace rigkiln {

/// A value of each vertex, with a plane for each axis.
class VertexPlanes {
public:
    VertexPlanes() = default;
    explicit VertexPlanes(std::size_t count) : count_(count), values_(3 * count) {}

    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] ConstPlanes planes() const {
        return {values_.data(), values_.data() + count_, values_.data() + 2 * count_};
    }
    [[nodiscard]] glm::vec3 at(std::size_t i) const {
        return {values_[i], values_[count_ + i], values_[2 * count_ + i]};
    }
    void set(std::size_t i, glm::vec3 value) {
        std::tie(values_[i], values_[count_ + i], values_[2 * count_ + i]) = std::tie(value.x, value.y, value.z);
    }

private:
    std::size_t count_ = 0;
    std::vector<float> values_;
};

/// The position, normal or tangent of a vertex of a bake's mesh; zero for tangents that it lacks.
[[nodiscard]] glm::vec3 restValue(const Mesh& mesh, int stream, int vertex);

/// The matrix from a stream's values, with whole normals where the files have those, to what the files hold.
[[nodiscard]] glm::mat4 toStored(const VatDescriptor& descriptor, int stream);

/// The furthest that the format's rounding moves a vertex, where the first stream's texels lie within `values` and the
/// mesh within `rest`.
[[nodiscard]] float texelRounding(const VatDescriptor& descriptor, const Box& values, const Box& rest);

/// Turns frames as they are played into what the files hold, and back.
class TexelCoding {
public:
    /// Holds on to the descriptor.
    TexelCoding(const VatDescriptor& descriptor, const Rig& mesh);

    void encode(const FrameBlock& block) const;
    /// Rounds encoded frames as the format does.
    void round(const FrameBlock& block) const;
    void decode(const FrameBlock& block) const;

private:
    const VatDescriptor& descriptor_;
    std::array<VertexPlanes, 3> rest_; ///< The rest values by stream and texel, if the files have whole normals.
};

} // namespace rigkiln
