#include "core/assets/formats/obj_writer.h"

#include "core/assets/rig/dynamic_mesh.h"
#include "core/base/views.h"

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

void keepShownVertices(Rig& rig, std::vector<PosedMesh>& posed) {
    for (auto [mesh, own] : std::views::zip(rig.meshes, posed)) {
        const auto isShown = [&own](std::size_t vertex) { return own.normals[vertex] != glm::vec3(0); };
        Mesh shown{.name = mesh.name};
        if (const int count = mesh.particles ? mesh.particles->unit.vertexCount() : 0; count > 0) {
            for (std::size_t first = 0; first < own.positions.size(); first += count) {
                if (isShown(first)) {
                    const glm::dvec3 sum =
                        std::ranges::fold_left(std::span(own.positions).subspan(first, count), glm::dvec3(0),
                                               [](glm::dvec3 all, glm::vec3 one) { return all + glm::dvec3(one); });
                    shown.positions.emplace_back(sum / static_cast<double>(count));
                }
            }
        } else {
            shown.indices.assign_range(chunks(mesh.indices, 3) | std::views::filter([&](const auto& corners) {
                                           return std::ranges::any_of(corners, isShown);
                                       }) |
                                       std::views::join);
            std::tie(shown.positions, shown.normals) = std::tie(own.positions, own.normals);
            if (shown.indices.size() < mesh.indices.size()) {
                keepUsedVertices(shown);
            }
        }
        own = {shown.positions, shown.normals};
        mesh = std::move(shown);
    }
}

} // namespace rigkiln
