#include "core/assets/formats/gltf/compression.h"

#include "core/base/reject.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

namespace rigkiln::gltf {
namespace {

/// The codec cannot pack tighter than this, so a larger claim is a lie and is not allocated.
constexpr std::int64_t bestMeshoptRatio = 1100;

void undoFilter(const Json& extension, QByteArray& bytes, std::size_t count, std::size_t stride) {
    const std::string filter = extension["filter"].textOr("NONE");
    const bool fourNumbers = stride == 4 || stride == 8;
    if (filter == "OCTAHEDRAL" && fourNumbers) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (filter == "COLOR" && fourNumbers) {
        meshopt_decodeFilterColor(bytes.data(), count, stride);
    } else if (filter != "NONE") {
        reject("{}: there is no filter {} for a stride of {}", extension.place(), filter, stride);
    }
}

} // namespace

QByteArray decodeMeshopt(const Json& extension, QByteArrayView packed) {
    const std::int64_t count = extension["count"].integer(1);
    const std::int64_t stride = extension["byteStride"].integer(2, 256);
    const std::string mode = extension["mode"].text();
    if (count * stride > packed.size() * bestMeshoptRatio) {
        reject("{} claims {} bytes, more than its {} packed bytes can hold", extension.place(), count * stride,
               packed.size());
    }
    QByteArray bytes(count * stride, '\0');
    const auto* source = reinterpret_cast<const unsigned char*>(packed.data());
    const bool indexSized = stride == 2 || stride == 4;
    int status = 0;
    if (mode == "ATTRIBUTES" && stride % 4 == 0) {
        status = meshopt_decodeVertexBuffer(bytes.data(), count, stride, source, packed.size());
        undoFilter(extension, bytes, count, stride);
    } else if (mode == "TRIANGLES" && indexSized && count % 3 == 0) {
        status = meshopt_decodeIndexBuffer(bytes.data(), count, stride, source, packed.size());
    } else if (mode == "INDICES" && indexSized) {
        status = meshopt_decodeIndexSequence(bytes.data(), count, stride, source, packed.size());
    } else {
        reject("{}: mode {} cannot hold {} elements of {} bytes", extension.place(), mode, count, stride);
    }
    if (status != 0) {
        reject("{}: the compressed data is damaged", extension.place());
    }
    return bytes;
}

DracoMesh::DracoMesh(const Json& extension, QByteArrayView packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) {
        reject("{}: the compressed data is damaged: {}", extension.place(), decoded.status().error_msg_string());
    }
    mesh_ = std::move(decoded).value();
}

DracoMesh::~DracoMesh() = default;

std::vector<std::uint32_t> DracoMesh::indices() const {
    std::vector<std::uint32_t> indices;
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex corner : mesh_->face(face)) {
            indices.push_back(corner.value());
        }
    }
    return indices;
}

std::vector<float> DracoMesh::attribute(const Json& id, int width) const {
    const draco::PointAttribute* stored = mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id.integer()));
    if (stored == nullptr || stored->num_components() != width) {
        reject("{} does not match the compressed data", id.place());
    }
    // Draco scales the integers that it holds as normalised; the accessor decides that here.
    draco::GeometryAttribute unscaled = static_cast<const draco::GeometryAttribute&>(*stored);
    unscaled.set_normalized(false);
    std::vector<float> values(std::size_t{mesh_->num_points()} * width);
    for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
        if (!unscaled.ConvertValue(stored->mapped_index(point), &values[std::size_t{point.value()} * width])) {
            reject("{}: the compressed data is damaged", id.place());
        }
    }
    return values;
}

} // namespace rigkiln::gltf
