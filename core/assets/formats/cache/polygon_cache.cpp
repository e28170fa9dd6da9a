#include "core/assets/formats/cache/polygon_cache.h"

#include "core/assets/formats/finish.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/spread.h"

#include <numeric>

namespace rigkiln {
namespace {

using Wanted = PolygonSeries::Wanted;

/// Polygons as triangles, with a vertex for each set of corners that agree in every respect.
class Triangulated {
public:
    /// `materials` are those of the parts, in order. Only what does not change has a use for UVs. Without normals, hard
    /// edges are found from the points in `frames`, and with none of those there are none.
    Triangulated(const Polygons& polygons, std::span<const int> materials,
                 std::span<const std::vector<glm::vec3>> frames, bool withUvs)
        : corners_(polygons.triangles()), partOf_(corners_.size()), partCount_(materials.size()),
          pointCount_(polygons.points.size()) {
        std::vector<std::uint32_t> points(std::from_range, std::views::transform(corners_, &PolygonCorner::point));
        if (polygons.normals.values.empty()) {
            smoothing_ = frames.empty() ? SmoothingGroups(points, points) : SmoothingGroups::byCreases(points, frames);
            std::ranges::generate(points, [&, corner = 0UZ]() mutable { return smoothing_->groupOf(corner++); });
        }
        labels_ = std::move(points);
        for (auto [part, corner] : std::views::zip(partOf_, corners_)) {
            part = static_cast<std::uint32_t>(std::ranges::find(materials, polygons.materialOf(corner.face)) -
                                              materials.begin());
            if (part == materials.size()) {
                reject("it changed while it was being read");
            }
        }
        split([&](std::size_t a, std::size_t b) { return partOf_[a] == partOf_[b]; });
        splitBy(polygons.normals);
        splitBy(polygons.colours);
        for (const PolygonAttribute& uvs : std::span(polygons.uvSets).first(withUvs ? polygons.uvSets.size() : 0)) {
            splitBy(uvs);
        }
    }

    /// Gives corners that differ in `attribute` vertices of their own.
    void splitBy(const PolygonAttribute& attribute) {
        using enum PolygonAttribute::Scope;
        if (!attribute.values.empty() && (attribute.scope == Face || attribute.scope == Corner)) {
            split([&](std::size_t a, std::size_t b) { return attribute.at(corners_[a]) == attribute.at(corners_[b]); });
        }
    }

    /// Numbers each part's vertices, and returns its triangles. Call it once, after any `splitBy`.
    std::vector<std::vector<std::uint32_t>> finish() {
        std::vector<std::vector<std::uint32_t>> indices(partCount_);
        std::vector<int> numbers(labels_.empty() ? 0 : std::ranges::max(labels_) + 1, -1);
        vertices_.resize(partCount_);
        for (std::size_t corner = 0; corner < corners_.size(); ++corner) {
            std::vector<Vertex>& own = vertices_[partOf_[corner]];
            if (int& number = numbers[labels_[corner]]; number < 0) {
                number = static_cast<int>(own.size());
                own.push_back({corners_[corner], smoothing_ ? smoothing_->groupOf(corner) : 0});
            }
            indices[partOf_[corner]].push_back(numbers[labels_[corner]]);
        }
        std::tie(corners_, labels_, partOf_) =
            std::tuple(std::vector<PolygonCorner>(), std::vector<std::uint32_t>(), std::vector<std::uint32_t>());
        return indices;
    }

    /// Each part's vertices in a sample that has the same faces.
    [[nodiscard]] std::vector<CacheSample> partsIn(const Polygons& polygons, bool withColours) const {
        if (polygons.points.size() != pointCount_) {
            reject("a frame has {} points, and its faces are made for {}", polygons.points.size(), pointCount_);
        }
        const std::vector<glm::vec3> smooth =
            smoothing_ ? smoothing_->normalsAt(polygons.points) : std::vector<glm::vec3>();
        std::vector<CacheSample> parts(partCount_);
        for (auto [part, vertices] : std::views::zip(parts, vertices_)) {
            const auto gathered = [&](const auto& valueOf) {
                return std::vector(std::from_range, std::views::transform(vertices, valueOf));
            };
            part.positions = gathered([&](const Vertex& own) { return polygons.points[own.corner.point]; });
            part.normals = gathered([&](const Vertex& own) {
                return smoothing_ ? smooth[own.group] : unitOr(polygons.normals.at(own.corner), {0, 1, 0});
            });
            if (withColours) {
                part.colours = gathered([&](const Vertex& own) {
                    return polygons.colours.values.empty() ? glm::vec3(1) : polygons.colours.at(own.corner);
                });
            }
            if (polygons.velocities.size() == pointCount_) {
                part.velocities = gathered([&](const Vertex& own) { return polygons.velocities[own.corner.point]; });
            }
        }
        return parts;
    }

    /// Gives a mesh the UVs and the points' numbers of a part.
    void describe(std::size_t part, const Polygons& polygons, Mesh& mesh) const {
        for (const PolygonAttribute& set : polygons.uvSets | std::views::take(maxUvSets)) {
            (&set == polygons.uvSets.data() ? mesh.uvs : mesh.furtherUvs.emplace_back())
                .assign_range(std::views::transform(vertices_[part],
                                                    [&](const Vertex& own) { return glm::vec2(set.at(own.corner)); }));
        }
        mesh.pointNumbers.assign_range(
            std::views::transform(vertices_[part], [](const Vertex& own) { return own.corner.point; }));
    }

private:
    struct Vertex {
        PolygonCorner corner;
        std::uint32_t group = 0;
    };

    /// Gives corners of one label different labels, unless they `agree`.
    void split(const auto& agree) {
        constexpr std::uint32_t none = ~0U;
        constexpr int maxCompared = 32;
        std::vector<std::uint32_t> latest(labels_.empty() ? 0 : std::ranges::max(labels_) + 1, none);
        std::vector<std::pair<std::uint32_t, std::uint32_t>>
            made; // Each new label's first corner, and its old label's last.
        for (std::uint32_t corner = 0; corner < labels_.size(); ++corner) {
            std::uint32_t found = latest[labels_[corner]];
            for (int count = 0; found != none && !agree(made[found].first, corner); ++count) {
                found = count < maxCompared ? made[found].second : none;
            }
            if (found == none) {
                found = static_cast<std::uint32_t>(made.size());
                made.emplace_back(corner, std::exchange(latest[labels_[corner]], found));
            }
            labels_[corner] = found;
        }
    }

    std::vector<PolygonCorner> corners_;
    std::vector<std::uint32_t> partOf_;
    std::vector<std::uint32_t> labels_; ///< Corners of one label become one vertex.
    std::size_t partCount_;
    std::size_t pointCount_;
    std::optional<SmoothingGroups> smoothing_;
    std::vector<std::vector<Vertex>> vertices_;
};

/// What is learnt of a series by reading its faces.
struct FaceSurvey {
    std::map<int, std::int64_t> triangles; ///< The most that each material has in any sample.
    int fullest = 0;                       ///< The sample that has most triangles.
    bool facesChange = false;
    bool hasColours = false;
    bool coloursChange = false;
    bool hasUvs = false;

    FaceSurvey(const PolygonSeries& series, const Polygons& first) {
        coloursChange = series.coloursMayChange && !series.facesMayChange && series.times.size() > 1 &&
                        !first.colours.values.empty();
        add(0, first);
        for (int index = 1; series.facesMayChange && index < std::ssize(series.times); ++index) {
            stopIfCancelled();
            const Polygons own = series.read(index, Wanted::All);
            facesChange |= std::tie(own.faceSizes, own.facePoints, own.faceMaterials) !=
                               std::tie(first.faceSizes, first.facePoints, first.faceMaterials) ||
                           own.points.size() != first.points.size();
            coloursChange |= own.colours.values != first.colours.values;
            add(index, own);
        }
    }

private:
    void add(int index, const Polygons& polygons) {
        std::map<int, std::int64_t> counts;
        std::int64_t total = 0;
        for (std::size_t face = 0; face < polygons.faceSizes.size(); ++face) {
            if (polygons.faceSizes[face] >= 3) {
                counts[polygons.materialOf(face)] += polygons.faceSizes[face] - 2;
                total += polygons.faceSizes[face] - 2;
            }
        }
        if (total > std::ssize(polygons.facePoints)) {
            reject("its faces count more corners than the {} that it lists", polygons.facePoints.size());
        }
        for (const auto& [material, count] : counts) {
            triangles[material] = std::max(triangles[material], count);
        }
        fullest = total > mostTriangles_ ? index : fullest;
        mostTriangles_ = std::max(mostTriangles_, total);
        hasColours |= !polygons.colours.values.empty();
        hasUvs |= !polygons.uvSets.empty();
    }

    std::int64_t mostTriangles_ = 0;
};

using PartReader = std::function<std::vector<CacheSample>(int index)>;

PartReader fillFixedMeshes(std::span<Mesh> meshes, std::span<const int> materials, const PolygonSeries& series,
                           const Polygons& first, const FaceSurvey& survey) {
    std::vector<std::vector<glm::vec3>> frames;
    for (const std::uint32_t index :
         spreadOver(std::ssize(series.times), series.isSmooth || !first.normals.values.empty() ? 0 : 6)) {
        frames.push_back(series.read(static_cast<int>(index), Wanted::AllButFaces).points);
        frames.back().resize(first.points.size()); // A frame with another number is refused when it is played.
    }
    const auto made = std::make_shared<Triangulated>(first, materials, frames, true);
    // Corners that start alike may differ later, as where a crease forms or faces light up one by one.
    const auto isByCorner = [](const PolygonAttribute& own) {
        return !own.values.empty() &&
               (own.scope == PolygonAttribute::Scope::Face || own.scope == PolygonAttribute::Scope::Corner);
    };
    for (int index = 1; index < std::ssize(series.times) &&
                        (isByCorner(first.normals) || (survey.coloursChange && isByCorner(first.colours)));
         ++index) {
        stopIfCancelled();
        const Polygons later = series.read(index, Wanted::AllButFaces);
        made->splitBy(later.normals);
        made->splitBy(later.colours);
    }
    std::vector<std::vector<std::uint32_t>> indices = made->finish();
    std::vector<CacheSample> rest = made->partsIn(first, survey.hasColours);
    for (std::size_t part = 0; part < meshes.size(); ++part) {
        meshes[part].indices = std::move(indices[part]);
        meshes[part].positions = std::move(rest[part].positions);
        meshes[part].normals = std::move(rest[part].normals);
        meshes[part].colours = std::move(rest[part].colours);
        made->describe(part, first, meshes[part]);
    }
    return [made, read = series.read, withColours = survey.coloursChange](int index) {
        return made->partsIn(read(index, Wanted::AllButFaces), withColours);
    };
}

PartReader fillChangingMeshes(std::span<Mesh> meshes, const std::vector<int>& materials, const PolygonSeries& series,
                              const FaceSurvey& survey) {
    checkVertexCount(3 * std::ranges::fold_left(std::views::values(survey.triangles), std::int64_t{0}, std::plus()));
    const PartReader reader = [materials, read = series.read, isSmooth = series.isSmooth, survey](int index) {
        const Polygons polygons = read(index, Wanted::All);
        Triangulated made(polygons, materials, {&polygons.points, isSmooth ? 0UZ : 1UZ}, false);
        std::vector<std::vector<std::uint32_t>> indices = made.finish();
        std::vector<CacheSample> parts = made.partsIn(polygons, survey.hasColours);
        for (auto [part, corners, material] : std::views::zip(parts, indices, materials)) {
            if (std::ssize(corners) > 3 * survey.triangles.at(material)) {
                reject("it changed while it was being read");
            }
            part.corners = std::move(corners);
            orderTriangles(part);
        }
        return parts;
    };
    const std::vector<CacheSample> rest = reader(survey.fullest);
    for (std::size_t part = 0; part < meshes.size(); ++part) {
        setLooseTriangles(meshes[part], survey.triangles.at(materials[part]), rest[part]);
    }
    return reader;
}

} // namespace

void addPolygonCache(Rig& rig, Clip& clip, int node, const PolygonSeries& series) {
    const Polygons first = series.read(0, Wanted::All);
    const FaceSurvey survey(series, first);
    const std::vector materials(std::from_range, std::views::keys(survey.triangles));
    if (materials.empty()) {
        return;
    }
    std::vector<Mesh> meshes;
    for (const int material : materials) {
        const int own = material < 0 ? cacheMaterial(rig, "", survey.hasColours) : material;
        meshes.push_back({.name = series.name + (materials.size() > 1 ? '.' + rig.materials[own].name : ""),
                          .node = node,
                          .material = own});
    }
    const PartReader reader = survey.facesChange ? fillChangingMeshes(meshes, materials, series, survey)
                                                 : fillFixedMeshes(meshes, materials, series, first, survey);
    if (survey.facesChange ? survey.hasUvs : series.uvsChange) {
        rig.note("changing-uvs",
                 formatted("the UVs of \"{}\" change from frame to frame; {}", series.name,
                           survey.facesChange ? "they are left out" : "those of the first frame are kept"));
    }
    const auto cache =
        std::make_shared<VertexCache>(series.times, VertexCache::Source{series.file, reader, series.digest});
    for (int part = 0; Mesh& mesh : meshes) {
        if (series.times.size() > 1) {
            clip.caches.push_back({static_cast<int>(rig.meshes.size()), cache, part++,
                                   survey.facesChange ? survey.hasColours : survey.coloursChange});
        }
        rig.meshes.push_back(std::move(mesh));
    }
}

int cacheMaterial(Rig& rig, const std::string& name, bool hasColours) {
    const char* const unnamed = hasColours ? "vertex colours" : "default";
    Material wanted{.name = name.empty() ? unnamed : name, .doubleSided = true};
    wanted.baseColour = hasColours ? glm::vec4(1) : wanted.baseColour;
    const auto found = std::ranges::find(rig.materials, wanted.name, &Material::name);
    const auto index = static_cast<int>(found - rig.materials.begin());
    if (found == rig.materials.end()) {
        rig.materials.push_back(std::move(wanted));
    }
    return index;
}

} // namespace rigkiln
