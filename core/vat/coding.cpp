#include "core/vat/coding.h"

#include <glm/gtc/matrix_transform.hpp>

namespace rigkiln {

namespace {

/// Rounds outwards to tenths, as OpenVAT does, and never to no width.
Box inTenths(const Box& box) {
    const glm::vec3 least = glm::floor(box.min * 10.0f);
    return {least / 10.0f, glm::max(glm::ceil(box.max * 10.0f), least + 1.0f) / 10.0f};
}

} // namespace

glm::vec3 restValue(const Mesh& mesh, int stream, int vertex) {
    if (stream == 2) {
        return mesh.tangents.empty() ? glm::vec4(0) : mesh.tangents[vertex];
    }
    return (stream == 0 ? mesh.positions : mesh.normals)[vertex];
}

glm::mat4 toStored(const VatShape& shape, int stream) {
    const Convention& convention = shape.convention();
    if (stream > 0 && shape.hasBones()) {
        return convention.axes * glm::determinant(convention.axes); // A mirror reverses a turn.
    }
    if (stream > 0 && !shape.hasUnitNormals()) {
        return convention.axes;
    }
    const Box range = stream == 0 ? shape.range : Box{glm::vec3(-1), glm::vec3(1)};
    const glm::mat4 toShare =
        glm::translate(glm::scale(glm::mat4(1), 1.0f / glm::max(range.size(), 1e-9f)), -range.min);
    return toShare * glm::mat4(convention.axes * (stream == 0 ? convention.unit : 1));
}

float texelRounding(const VatShape& shape, const Box& values, const Box& rest) {
    const glm::mat4 encoding = toStored(shape, 0);
    glm::vec3 halfSteps(shape.format == VatFormat::Png8 ? 0.5f / 255 : 0.5f / 65535);
    if (!isPng(shape.format)) {
        const Box stored = values.transformed(encoding);
        const glm::vec3 largest = glm::max(glm::max(-stored.min, stored.max), 0x1p-14f);
        halfSteps = glm::exp2(glm::ceil(glm::log2(largest)) - (shape.format == VatFormat::Exr16 ? 12.0f : 25.0f));
    }
    // A quaternion's rounding turns a vertex about the origin, and a scale's stretches it from there.
    const float reach = glm::length(glm::max(-rest.min, rest.max));
    const float ofBones = shape.hasBones() ? reach * (shape.format == VatFormat::Exr16 ? 0x1.8p-10f : 0x1p-22f) : 0;
    return glm::length(glm::inverse(glm::mat3(encoding)) * halfSteps) + ofBones;
}

float positionRounding(const VatShape& shape, const Box& posed, const Box& rest) {
    const glm::vec3 reach(glm::length(glm::max(-rest.min, rest.max)));
    const Box moved =
        shape.hasBones() ? Box{posed.min - reach, posed.max + reach} : Box{posed.min - rest.max, posed.max - rest.min};
    constexpr float floatNoise = 2e-6f;
    return texelRounding(shape, moved, rest) + floatNoise * (reach.x + glm::length(glm::max(-posed.min, posed.max)));
}

Box rangeFor(const VatShape& shape, const Box& deltas) {
    Box range = deltas.transformed(glm::mat4(shape.convention().axes * shape.convention().unit));
    if (shape.preset == Preset::OpenVat) {
        return inTenths(range);
    }
    range.max = glm::max(range.max, range.min + glm::max(1e-6f * glm::abs(range.min), 1e-6f));
    return range;
}

TexelCoding::TexelCoding(const VatShape& shape, const Rig& mesh) : shape_(shape) {
    for (int stream = 1; stream < shape.streamCount && shape.hasUnitNormals(); ++stream) {
        rest_[stream] = VertexPlanes(shape.layout.texelsPerFrame());
        for (const Mesh& part : mesh.meshes) {
            for (int i = 0; i < part.vertexCount(); ++i) {
                rest_[stream].set(shape.lookups.indexAt(part.secondUvs[i]), restValue(part, stream, i));
            }
        }
    }
}

void TexelCoding::encode(const FrameBlock& block) const {
    for (int stream = 0; stream < shape_.streamCount && !shape_.isPlain(); ++stream) {
        const glm::mat4 encoding = toStored(shape_, stream);
        for (int frame = 0; frame < block.frames(); ++frame) {
            if (stream > 0 && shape_.hasUnitNormals()) {
                addPlanes(block.planes(stream, frame), rest_[stream].planes(), 1, block.texels());
                normalisePlanes(block.planes(stream, frame), block.texels());
            }
            transformPlanes(block.planes(stream, frame), encoding, block.texels());
        }
    }
}

void TexelCoding::round(const FrameBlock& block) const {
    for (int stream = 0; stream < shape_.streamCount; ++stream) {
        for (int frame = 0; frame < block.frames(); ++frame) {
            for (int channel = 0; channel < shape_.channelCount(); ++channel) {
                roundAsStored({block.plane(stream, frame, channel), block.texels()}, shape_.format);
            }
        }
    }
}

void TexelCoding::decode(const FrameBlock& block) const {
    for (int stream = 0; stream < shape_.streamCount && !shape_.isPlain(); ++stream) {
        const glm::mat4 decoding = glm::inverse(glm::dmat4(toStored(shape_, stream)));
        for (int frame = 0; frame < block.frames(); ++frame) {
            transformPlanes(block.planes(stream, frame), decoding, block.texels());
            if (stream > 0 && shape_.hasUnitNormals()) {
                addPlanes(block.planes(stream, frame), rest_[stream].planes(), -1, block.texels());
            }
        }
    }
}

} // namespace rigkiln
