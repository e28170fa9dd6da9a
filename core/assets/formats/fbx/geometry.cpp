#include "core/assets/formats/fbx/geometry.h"

#include "core/assets/formats/finish.h"
#include "core/assets/formats/triangulate.h"
#include "core/base/maths.h"
#include "core/base/reject.h"

#include <algorithm>
#include <ranges>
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
            name_ = (*found)["Name"].text();
            values_ = (*found)[key].numbers();
            mapping_ = (*found)["MappingInformationType"].text();
            indices_ =
                (*found)["ReferenceInformationType"].text() == "Direct" ? indices_ : (*found)[indexKey].numbers();
        }
    }

    [[nodiscard]] std::string_view name() const { return name_; }
    [[nodiscard]] bool present() const {
        return !values_.empty() && mapping_ != "ByEdge" && mapping_ != "NoMappingInformation";
    }

    /// A corner's value. It is zero where the corner has none, which exporters mark with -1.
    [[nodiscard]] glm::vec4 at(const Corner& corner) const {
        std::size_t place = mapping_ == "ByPolygonVertex" ? corner.index : corner.point;
        place = mapping_ == "ByPolygon" ? corner.polygon : place * static_cast<std::size_t>(mapping_ != "AllSame");
        const double listed = place < indices_.size() ? indices_[place] : -1;
        return value(indices_.empty() ? static_cast<double>(place) : listed);
    }

    [[nodiscard]] glm::vec4 value(double index) const {
        glm::vec4 vector(0);
        for (int i = 0; i < width_ && index >= 0 && (index + 1) * width_ <= static_cast<double>(values_.size()); ++i) {
            const double stored = values_[static_cast<std::size_t>(index) * width_ + i];
            vector[i] = std::abs(stored) < 1e30 ? static_cast<float>(stored) : 0;
        }
        return vector;
    }

private:
    int width_;
    std::vector<double> values_;
    std::vector<double> indices_;
    std::string_view mapping_;
    std::string_view name_;
};

std::vector<Layer> readUvLayers(const Record& geometry) {
    std::vector<Layer> layers;
    for (int set = 0; set <= maxUvSets; ++set) {
        if (Layer uvs(geometry, "LayerElementUV", set, "UV", "UVIndex", 2); uvs.present()) {
            layers.push_back(std::move(uvs));
        }
    }
    return layers;
}

/// All of a geometry's layers that a vertex has a value of.
class VertexLayers {
public:
    explicit VertexLayers(const Record& geometry)
        : normals_(geometry, "LayerElementNormal", 0, "Normals", "NormalsIndex", 3),
          colours_(geometry, "LayerElementColor", 0, "Colors", "ColorIndex", 4), uvs_(readUvLayers(geometry)) {}

    [[nodiscard]] bool agree(const Corner& a, const Corner& b) const {
        const auto isSame = [&](const Layer& layer) { return layer.at(a) == layer.at(b); };
        return isSame(normals_) && isSame(colours_) && std::ranges::all_of(uvs_, isSame);
    }

    /// Gives the mesh's vertices their values. `valueOf` takes a layer and the number of a vertex.
    void apply(Mesh& mesh, const glm::mat3& normalsToModel, const auto& valueOf) const {
        const auto vertices = std::views::iota(0UZ, mesh.positions.size());
        for (const std::size_t i : vertices) {
            mesh.normals[i] = unitOr(normalsToModel * glm::vec3(valueOf(normals_, i)), mesh.normals[i]);
        }
        for (const Layer& layer : uvs_) {
            std::vector<glm::vec2>& set = &layer == uvs_.data() ? mesh.uvs : mesh.furtherUvs.emplace_back();
            for (const std::size_t i : vertices) {
                const glm::vec2 uv = valueOf(layer, i);
                set.emplace_back(uv.x, 1 - uv.y);
            }
        }
        if (colours_.present()) {
            const auto colour = [&](std::size_t i) { return valueOf(colours_, i); };
            setColours(mesh, std::vector(std::from_range, std::views::transform(vertices, colour)));
        }
    }

private:
    Layer normals_;
    Layer colours_;
    std::vector<Layer> uvs_;
};

/// The triangles of one material slot.
class Surface {
public:
    void addCorner(const Corner& corner, const VertexLayers& layers) {
        // Few corners meet at a point, so a short search finds its twin. At the hub of a huge fan it gives up.
        std::vector<std::uint32_t>& own = verticesAt_[corner.point];
        const std::span recent = std::span(own).last(std::min<std::size_t>(own.size(), 32));
        if (const auto twin = std::ranges::find_if(
                recent, [&](std::uint32_t vertex) { return layers.agree(corners_[vertex], corner); });
            twin != recent.end()) {
            indices_.push_back(*twin);
            return;
        }
        indices_.push_back(own.emplace_back(points_.size()));
        points_.push_back(corner.point);
        corners_.push_back(corner);
        checkVertexCount(std::ssize(points_));
    }

    [[nodiscard]] Mesh mesh(Mesh points, const VertexLayers& layers, const glm::mat3& normalsToModel) const {
        keepVertices(points, points_);
        points.indices = indices_;
        layers.apply(points, normalsToModel, [&](const Layer& layer, std::size_t i) { return layer.at(corners_[i]); });
        return points;
    }

private:
    std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> verticesAt_;
    std::vector<std::uint32_t> points_;
    std::vector<Corner> corners_; ///< The first corner of each vertex.
    std::vector<std::uint32_t> indices_;
};

/// Three corners for each triangle. A polygon's last index is stored as its complement.
std::vector<Corner> readTriangles(const Record& geometry, const Mesh& points, bool mirrored, Rig& rig) {
    std::vector<Corner> triangles;
    std::vector<Corner> polygon;
    std::vector<glm::vec3> places;
    Corner next;
    const std::vector<double> indices = geometry["PolygonVertexIndex"].numbers();
    for (const double stored : indices) {
        const double point = stored < 0 ? -stored - 1 : stored;
        if (!(point >= 0 && point < points.vertexCount())) {
            reject("a polygon's point is number {}, but there are only {}", point, points.vertexCount());
        }
        next.point = static_cast<std::uint32_t>(point);
        polygon.push_back(next);
        places.push_back(points.positions[next.point]);
        if (++next.index == indices.size() || stored < 0) {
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
        points.pointNumbers.push_back(static_cast<std::uint32_t>(i / 3));
    }
    return points;
}

std::vector<Mesh> readSurfaces(const Object& geometry, const glm::dmat3& toModel, Mesh points, Rig& rig) {
    const Record& record = *geometry.record;
    const VertexLayers layers(record);
    const Layer slots(record, "LayerElementMaterial", 0, "Materials", "", 1);

    std::map<int, Surface> surfaces;
    std::vector<std::uint32_t> indices;
    for (const Corner& corner : readTriangles(record, points, glm::determinant(toModel) < 0, rig)) {
        // The slot is read by polygon, whatever the file says, so that a triangle stays whole.
        const float slot = slots.at({corner.polygon, 0, corner.polygon}).x;
        surfaces[static_cast<int>(std::clamp(slot, 0.0f, 1000.0f))].addCorner(corner, layers);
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

std::vector<Mesh> readOwnSurfaces(const Object& geometry, Mesh points, Rig& rig) {
    const Record& record = *geometry.record;
    points.normals.resize(points.positions.size());
    const auto valueOf = [](const Layer& layer, std::size_t i) { return layer.value(static_cast<double>(i)); };
    VertexLayers(record).apply(points, glm::mat3(1), valueOf);
    const Layer tangents(record, "LayerElementTangent", 0, "Tangents", "", 3);
    const Layer bitangents(record, "LayerElementBinormal", 0, "Binormals", "", 3);
    for (std::size_t i = 0; i < points.positions.size() && tangents.present(); ++i) {
        const glm::vec3 tangent = valueOf(tangents, i);
        const float side = glm::dot(glm::cross(points.normals[i], tangent), glm::vec3(valueOf(bitangents, i)));
        points.tangents.emplace_back(tangent, side < 0 ? -1 : 1);
    }

    const Layer slots(record, "LayerElementMaterial", 0, "Materials", "", 1);
    const auto slotOf = [&](const Corner& corner) {
        return std::clamp(valueOf(slots, corner.polygon).x, 0.0f, 1000.0f);
    };
    const std::vector<Corner> corners = readTriangles(record, points, false, rig);
    std::vector<Mesh> meshes;
    std::uint32_t first = 0;
    for (const auto surface :
         corners | std::views::chunk_by([&](const Corner& a, const Corner& b) { return slotOf(a) == slotOf(b); })) {
        const auto [lowest, highest] = std::ranges::minmax(std::views::transform(surface, &Corner::point));
        if (lowest < first || meshes.size() > 1000) {
            reject("the materials of mesh \"{}\" are not in order; it was changed after Rigkiln wrote it", points.name);
        }
        const auto end =
            surface.end() == corners.end() ? static_cast<std::uint32_t>(points.positions.size()) : highest + 1;
        Mesh mesh = points;
        keepVertices(mesh, std::vector(std::from_range, std::views::iota(first, end)));
        mesh.indices.assign_range(
            std::views::transform(surface, [&](const Corner& corner) { return corner.point - first; }));
        mesh.material = static_cast<int>(slotOf(surface[0]));
        meshes.push_back(std::move(mesh));
        first = end;
    }
    return meshes;
}

void mapUvs(const Object& geometry, const UvMapping& mapping, Mesh& mesh) {
    if (!mapping.set.empty() && !mesh.furtherUvs.empty()) {
        const std::vector<Layer> layers = readUvLayers(*geometry.record);
        if (const auto named = std::ranges::find(layers, mapping.set, &Layer::name);
            named != layers.begin() && named != layers.end()) {
            std::swap(mesh.uvs, mesh.furtherUvs[named - layers.begin() - 1]);
        }
    }
    const glm::vec2 offset(mapping.offset.x, 1 - mapping.scale.y - mapping.offset.y); // Our v runs down.
    for (glm::vec2& uv : mesh.uvs) {
        uv = uv * mapping.scale + offset;
    }
}

} // namespace rigkiln::fbx
