#include "render/device/read_back.h"

#include "core/base/reject.h"

namespace rigkiln::gpu {

PosedMesh readVertices(Device& device, QRhiBuffer* positions, QRhiBuffer* normals, int count) {
    const auto vectors = [&](QRhiBuffer* buffer) {
        const QByteArray bytes = device.read(*buffer, count * sizeof(glm::vec3));
        const auto* first = reinterpret_cast<const glm::vec3*>(bytes.constData());
        return std::vector(first, first + count);
    };
    return {vectors(positions), vectors(normals)};
}

QByteArray readTexels(Device& device, const QRhiReadbackDescription& what, std::size_t bytes, const Recording& record) {
    QRhiReadbackResult result;
    device.run([&](QRhiCommandBuffer& commands) {
        if (record) {
            record(commands);
        }
        device.updates().readBackTexture(what, &result);
    });
    if (std::cmp_not_equal(result.data.size(), bytes)) {
        reject("the device gave no picture back");
    }
    return result.data;
}

} // namespace rigkiln::gpu
