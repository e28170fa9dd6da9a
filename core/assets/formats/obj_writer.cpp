#include "core/assets/formats/obj_writer.h"

#include <QString>

#include <format>

namespace rigkiln {

QByteArray encodeObj(const Rig& rig, std::span<const PosedMesh> posed) {
    std::string text;
    const auto out = std::back_inserter(text);
    std::size_t first = 1;
    for (std::size_t i = 0; i < posed.size(); ++i) {
        const Mesh& mesh = rig.meshes[i];
        std::format_to(out, "o {}\n", QString::fromStdString(mesh.name).simplified().toStdString());
        for (const glm::vec3& p : posed[i].positions) {
            std::format_to(out, "v {} {} {}\n", p.x, p.y, p.z);
        }
        for (const glm::vec3& n : posed[i].normals) {
            std::format_to(out, "vn {} {} {}\n", n.x, n.y, n.z);
        }
        for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
            std::format_to(out, "f {0}//{0} {1}//{1} {2}//{2}\n", first + mesh.indices[k], first + mesh.indices[k + 1],
                           first + mesh.indices[k + 2]);
        }
        first += posed[i].positions.size();
    }
    return QByteArray::fromStdString(text);
}

} // namespace rigkiln
