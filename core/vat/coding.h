#pragma once

#include "core/vat/frame_block.h"

namespace rigkiln {

/// A value of each vertex, with a plane for each axis.
class VertexPlanes {
public:
    VertexPlanes() = default;
    explicit VertexPlanes(std::size_t count) : count_(count), values_(3 * count) {}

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

/// From a stream's values, with whole normals where the files have those, to what the files hold.
[[nodiscard]] glm::mat4 toStored(const VatShape& shape, int stream);

/// The furthest that the format's rounding moves a vertex, where the first stream's texels lie within `values` and the
/// mesh within `rest`.
[[nodiscard]] float texelRounding(const VatShape& shape, const Box& values, const Box& rest);

/// The same, knowing only that the vertices end up within `posed`, and with the rounding of the arithmetic too.
[[nodiscard]] float positionRounding(const VatShape& shape, const Box& posed, const Box& rest);

/// The range that holds position deltas within `deltas`.
[[nodiscard]] Box rangeFor(const VatShape& shape, const Box& deltas);

/// Turns frames as they are played into what the files hold, and back.
class TexelCoding {
public:
    /// Holds on to the shape.
    TexelCoding(const VatShape& shape, const Rig& mesh);

    void encode(const FrameBlock& block) const;
    /// Rounds encoded frames as the format does.
    void round(const FrameBlock& block) const;
    void decode(const FrameBlock& block) const;

private:
    const VatShape& shape_;
    std::array<VertexPlanes, 3> rest_; ///< By stream and texel, where the files have whole normals.
};

} // namespace rigkiln
