#include "core/assets/formats/fbx/geometry.h"

#include "core/assets/formats/fbx/deformers.h"
#include "core/assets/formats/finish.h"
#include "core/assets/formats/triangulate.h"
#include "core/base/maths.h"
#include "core/base/reject.h"

#include <algorithm>
#include <unordered_map>

namespace rigkiln::fbx {

namespace {

struct Corner {
    std::size_t index = 0; ///< The corner's index, counted through all polygons.
    std::uint32_t point = 0;
    std::size_t polygon = 0;
};

/// Normals, UVs, colours or material slots, however they are mapped onto the corners.
class Layer {
public:
    /// Reads the geometry's `nth` layer of this kind.
    Layer(const Record& geometry, std::string_view kind, int nth, std::string_view key, std::string_view indexKey,
          int width)
        : width_(width) {
        const auto found = std::ranges::find_if(geometry.children,
                                                [&](const Record& child) { return child.name == kind && nth-- == 0; });
        if (found != geometry.children.end()) {
            values_ = (*found)[key].numbers();
            mapping_ = (*found)["MappingInformationType"].text();
            indices_ =
                (*found)["ReferenceInformationType"].text() == "Direct" ? indices_ : (*found)[indexKey].numbers();
        }
    }

    [[nodiscard]] bool present() const {
        return !values_.empty() && mapping_ != "ByEdge" && mapping_ != "NoMappingInformation";
    }

    /// A corner's value. It is zero where the corner has none, which exporters mark with -1.
    [[nodiscard]] glm::vec3 at(const Corner& corner) const {
        std::size_t place = mapping_ == "ByPolygonVertex" ? corner.index : corner.point;
        place = mapping_ == "ByPolygon" ? corner.polygon : place * static_cast<std::size_t>(mapping_ != "AllSame");
        const double listed = place < indices_.size() ? indices_[place] : -1;
        const double index = indices_.empty() ? static_cast<double>(place) : listed;
        glm::vec3 value(0);
        for (int i = 0;
             i < std::min(width_, 3) && index >= 0 && (index + 1) * width_ <= static_cast<double>(values_.size());
             ++i) {
            const double stored = values_[static_cast<std::size_t>(index) * width_ + i];
            value[i] = std::abs(stored) < 1e30 ? static_cast<float>(stored) : 0;
        }
        return value;
    }

private:
    int width_;
    std::vector<double> values_;
    std::vector<double> indices_;
    std::string_view mapping_;
};

/// The triangles of one material slot.
class Surface {
public:
    using Attributes = std::array<glm::vec3, 4>; ///< The normal, two UVs and the colour.

    void addCorner(std::uint32_t point, const Attributes& attributes) {
        // Few corners meet at a point, so a short search finds its twin. At the hub of a huge fan it gives up.
        std::vector<std::uint32_t>& own = verticesAt_[point];
        const std::span recent = std::span(own).last(std::min<std::size_t>(own.size(), 32));
        if (const auto twin =
                std::ranges::find(recent, attributes, [&](std::uint32_t vertex) { return attributes_[vertex]; });
            twin != recent.end()) {
            indices_.push_back(*twin);
            return;
        }
        indices_.push_back(own.emplace_back(points_.size()));
        points_.push_back(point);
        attributes_.push_back(attributes);
        checkVertexCount(std::ssize(points_));
    }

    [[nodiscard]] Mesh mesh(Mesh points, std::span<const Layer, 4> layers, const glm::mat3& normalsToModel) const {
        keepVertices(points, points_);
        points.indices = indices_;
        const auto flipped = [](glm::vec3 uv) { return glm::vec2(uv.x, 1 - uv.y); };
        for (std::size_t i = 0; i < attributes_.size(); ++i) {
            const auto& [normal, uv, secondUv, colour] = attributes_[i];
            points.normals[i] = unitOr(normalsToModel * normal, points.normals[i]);
            points.uvs.insert(points.uvs.end(), layers[1].present() ? 1 : 0, flipped(uv));
            points.secondUvs.insert(points.secondUvs.end(), layers[2].present() ? 1 : 0, flipped(secondUv));
            points.colours.insert(points.colours.end(), layers[3].present() ? 1 : 0, colour);
        }
        return points;
    }

private:
    std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> verticesAt_;
    std::vector<std::uint32_t> points_;
    std::vector<Attributes> attributes_;
    std::vector<std::uint32_t> indices_;
};

/// Three corners for each triangle. A polygon's last index is stored as its complement.
std::vector<Corner> readTriangles(const Record& geometry, const Mesh& points, bool mirrored, Rig& rig) {
    std::vector<Corner> triangles;
    std::vector<Corner> polygon;
    std::vector<glm::vec3> places;
    Corner next;
    for (const double stored : geometry["PolygonVertexIndex"].numbers()) {
        next.point = indexInto(stored < 0 ? -stored - 1 : stored, points.positions.size(), "a polygon's point");
        polygon.push_back(next);
        places.push_back(points.positions[next.point]);
        ++next.index;
        if (stored < 0) {
            if (polygon.size() < 3) {
                rig.note("not-triangles",
                         formatted("mesh \"{}\" has points or lines, which are left out", points.name));
            }
            std::vector<std::uint32_t> order = triangulate(places);
            if (mirrored) {
                std::ranges::reverse(order);
            }
            std::ranges::transform(order, std::back_inserter(triangles),
                                   [&](std::uint32_t corner) { return polygon[corner]; });
            polygon.clear();
            places.clear();
            ++next.polygon;
        }
    }
    if (!polygon.empty()) {
        reject("the last polygon of mesh \"{}\" has no end", points.name);
    }
    return triangles;
}

} // namespace

Mesh readPoints(const Object& geometry, const glm::dmat4& toModel) {
    const std::vector<double> numbers = (*geometry.record)["Vertices"].numbers();
    if (numbers.size() % 3 != 0) {
        reject("the points of mesh \"{}\" have {} numbers, which is not three each", geometry.name, numbers.size());
    }
    checkVertexCount(std::ssize(numbers) / 3);
    Mesh points;
    for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) {
        points.positions.emplace_back(toModel * glm::dvec4(numbers[i], numbers[i + 1], numbers[i + 2], 1));
    }
    return points;
}

std::vector<Mesh> readSurfaces(const Object& geometry, const glm::dmat3& toModel, Mesh points, Rig& rig) {
    const Record& record = *geometry.record;
    const std::array layers{Layer(record, "LayerElementNormal", 0, "Normals", "NormalsIndex", 3),
                            Layer(record, "LayerElementUV", 0, "UV", "UVIndex", 2),
                            Layer(record, "LayerElementUV", 1, "UV", "UVIndex", 2),
                            Layer(record, "LayerElementColor", 0, "Colors", "ColorIndex", 4)};
    const Layer slots(record, "LayerElementMaterial", 0, "Materials", "", 1);

    std::map<int, Surface> surfaces;
    std::vector<std::uint32_t> indices;
    for (const Corner& corner : readTriangles(record, points, glm::determinant(toModel) < 0, rig)) {
        // The slot is read by polygon, whatever the file says, so that a triangle stays whole.
        const float slot = slots.at({corner.polygon, 0, corner.polygon}).x;
        surfaces[static_cast<int>(std::clamp(slot, 0.0f, 1000.0f))].addCorner(
            corner.point, {layers[0].at(corner), layers[1].at(corner), layers[2].at(corner), layers[3].at(corner)});
        indices.push_back(corner.point);
    }
    points.normals = smoothNormals(points.positions, indices); // These serve the corners that have no normal.

    std::vector<Mesh> meshes;
    for (const auto& [slot, surface] : surfaces) {
        Mesh& mesh = meshes.emplace_back(surface.mesh(points, layers, glm::transpose(glm::inverse(toModel))));
        mesh.material = slot;
        mesh.name += surfaces.size() > 1 ? formatted(".{}", meshes.size() - 1) : "";
    }
    return meshes;
}

} // namespace rigkiln::fbx
