#include "core/vat/vat.h"

#include <QFloat16>

#include <cstring>

namespace rigkiln {

namespace {

template <class Channel>
glm::vec4 texelOf(const QByteArray& stream, std::size_t index) {
    std::array<Channel, 4> rgba{};
    std::memcpy(rgba.data(), stream.constData() + index * sizeof(rgba), sizeof(rgba));
    return {static_cast<float>(rgba[0]), static_cast<float>(rgba[1]), static_cast<float>(rgba[2]),
            static_cast<float>(rgba[3])};
}

} // namespace

FrameBlend blendAt(float phase, FrameRange frames) {
    const float at = glm::clamp(phase, 0.0f, 1.0f) * static_cast<float>(frames.count - 1);
    const auto first = static_cast<int>(at);
    return {frames.first + first, frames.first + std::min(first + 1, frames.count - 1), at - static_cast<float>(first)};
}

glm::mat4 boneMatrix(const BoneTexels& from, const BoneTexels& to, float share) {
    const glm::vec4 moved = glm::mix(from.translation, to.translation, share);
    const glm::vec4 q =
        glm::mix(from.rotation, glm::dot(from.rotation, to.rotation) < 0 ? -to.rotation : to.rotation, share);
    return Transform{moved, glm::normalize(glm::quat(q.w, q.x, q.y, q.z)), glm::vec3(moved.w)}.matrix();
}

glm::vec4 Vat::texel(const QByteArray& stream, int frame, std::size_t index) const {
    index += frame * shape.layout.texelsPerFrame();
    return shape.heldFormat() == VatFormat::Exr16 ? texelOf<qfloat16>(stream, index) : texelOf<float>(stream, index);
}

PosedVertex Vat::play(const Mesh& rest, int vertex, const FrameBlend& blend) const {
    const int index = shape.lookups.indexAt(rest.secondUvs[vertex]);
    if (!shape.hasBones()) {
        const auto delta = [&](const QByteArray& stream) {
            return glm::vec3(
                glm::mix(texel(stream, blend.first, index), texel(stream, blend.second, index), blend.share));
        };
        return {rest.positions[vertex] + delta(positions), rest.normals[vertex] + delta(normals)};
    }
    glm::mat4 sum(0);
    for (int k = 0; k < 4 && weights[index].weights[k] > 0; ++k) {
        const auto bone = static_cast<std::size_t>(weights[index].bones[k]);
        const auto in = [&](int frame) {
            return BoneTexels{texel(positions, frame, bone), texel(normals, frame, bone)};
        };
        sum += weights[index].weights[k] * boneMatrix(in(blend.first), in(blend.second), blend.share);
    }
    return {sum * glm::vec4(rest.positions[vertex], 1), glm::mat3(sum) * rest.normals[vertex]};
}

void Vat::appendPositions(const Mesh& rest, int frame, std::vector<glm::vec3>& out) const {
    for (int i = 0; i < rest.vertexCount(); ++i) {
        out.push_back(shape.hasBones()
                          ? play(rest, i, {frame, frame}).position
                          : rest.positions[i] +
                                glm::vec3(texel(positions, frame, shape.lookups.indexAt(rest.secondUvs[i]))));
    }
}

} // namespace rigkiln
