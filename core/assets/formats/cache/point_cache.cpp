#include "core/assets/formats/cache/point_cache.h"

#include "core/assets/formats/cache/polygons.h"
#include "core/assets/formats/cache/streamed_file.h"
#include "core/assets/formats/orientation.h"
#include "core/assets/rig/pose.h"
#include "core/base/box.h"
#include "core/base/maths.h"
#include "core/base/point_finder.h"
#include "core/base/reject.h"
#include "core/base/text.h"
#include "core/base/views.h"

#include <numeric>

namespace rigkiln {
namespace {

/// Some of a rig's meshes, and the point of a cache that each of their vertices takes.
struct PointMatch {
    std::vector<int> meshes;
    PointNumbers numbers;
    std::size_t pointCount = 0;

    /// Adds the meshes of one node, whose points are numbered on from those before.
    void addObject(const Rig& rig, std::span<const int> own) {
        std::size_t end = pointCount;
        for (const int index : own) {
            const Mesh& mesh = rig.meshes[index];
            std::vector<std::uint32_t>& made = numbers.emplace_back(mesh.positions.size());
            const std::size_t first = end;
            for (std::size_t i = 0; i < made.size(); ++i) {
                made[i] = static_cast<std::uint32_t>(mesh.pointNumbers.empty() ? first + i
                                                                               : pointCount + mesh.pointNumbers[i]);
                end = std::max<std::size_t>(end, made[i] + 1);
            }
            meshes.push_back(index);
        }
        pointCount = end;
    }

    /// Whether the triangles are about as long, for the whole's size, in `points` as they are in the meshes. In another
    /// order they would span the whole.
    [[nodiscard]] bool keepsTriangles(const Rig& rig, std::span<const glm::vec3> points) const {
        glm::dvec2 lengths(0);
        Box own;
        for (const auto& [index, places] : std::views::zip(meshes, numbers)) {
            const Mesh& mesh = rig.meshes[index];
            own.add(boundsOf(mesh.positions));
            for (const auto triangle : chunks(mesh.indices, 3)) {
                lengths += glm::dvec2(glm::distance(mesh.positions[triangle[0]], mesh.positions[triangle[1]]),
                                      glm::distance(points[places[triangle[0]]], points[places[triangle[1]]]));
            }
        }
        return !(lengths.y * own.diagonal() > 2 * lengths.x * boundsOf(points).diagonal());
    }

    /// The mean distance of the vertices from their points.
    [[nodiscard]] double distanceFrom(const Rig& rig, std::span<const glm::vec3> points,
                                      const glm::mat4& toMesh) const {
        double sum = 0;
        double count = 0;
        for (const auto& [index, places] : std::views::zip(meshes, numbers)) {
            for (const auto& [position, place] : std::views::zip(rig.meshes[index].positions, places)) {
                sum += glm::distance(position, transformPoint(toMesh, points[place]));
                ++count;
            }
        }
        return sum / count;
    }
};

/// A program that has Z up may export its mesh with Y up, and leave the cache as it is, or the other way round.
std::array<glm::mat4, 3> likelyAxes() {
    const glm::quat turn = uprighting(UpAxis::Z);
    return {glm::mat4(1), glm::mat4_cast(turn), glm::mat4_cast(glm::conjugate(turn))};
}

/// Finds every vertex among the points of a frame that shows the mesh as it is. That serves a format such as glTF,
/// whose exporters split and reorder points.
bool matchByPlace(const Rig& rig, std::span<const glm::vec3> points, PointMatch& match) {
    const PointFinder finder(points);
    const float tolerance = 1e-5f * boundsOf(points).diagonal();
    return std::ranges::any_of(likelyAxes(), [&](const glm::mat4& toMesh) {
        for (auto [index, places] : std::views::zip(match.meshes, match.numbers)) {
            for (auto [position, place] : std::views::zip(rig.meshes[index].positions, places)) {
                const std::optional<std::size_t> found = finder.nearest(position * glm::mat3(toMesh), tolerance);
                if (!found) {
                    return false;
                }
                place = static_cast<std::uint32_t>(*found);
            }
        }
        return true;
    });
}

/// The cache is of all the rig's objects in their order, or of the one that has as many points.
PointMatch matchPointCache(const Rig& rig, std::span<const glm::vec3> points) {
    std::map<int, std::vector<int>> objects;
    for (int index = 0; index < std::ssize(rig.meshes); ++index) {
        if (!rig.meshes[index].isDynamic()) {
            objects[rig.meshes[index].node].push_back(index);
        }
    }
    std::vector<PointMatch> candidates(1);
    for (const std::vector<int>& meshes : std::views::values(objects)) {
        candidates[0].addObject(rig, meshes);
        candidates.emplace_back().addObject(rig, meshes);
    }
    const std::size_t own = candidates[0].pointCount;
    std::vector fitting(std::from_range, std::views::filter(candidates, [&](const PointMatch& match) {
                            return match.pointCount == points.size() && match.keepsTriangles(rig, points);
                        }));
    if (!fitting.empty()) {
        return std::ranges::min(fitting, {},
                                [&](const PointMatch& match) { return match.distanceFrom(rig, points, glm::mat4(1)); });
    }
    for (PointMatch& match : candidates) {
        if (!match.meshes.empty() && matchByPlace(rig, points, match)) {
            return std::move(match);
        }
    }
    reject("it has {}, {}; export the mesh from the same scene as OBJ or FBX, with its vertex order kept",
           counted(std::ssize(points), "point"),
           own == points.size() ? formatted("but in another order than those of \"{}\"", rig.name)
                                : formatted("and \"{}\" has {}", rig.name, grouped(static_cast<std::int64_t>(own))));
}

/// Turns the cache only where that brings its first frame far nearer to the mesh than anything else could explain.
glm::mat4 chooseAxes(Rig& rig, const PointMatch& match, std::span<const glm::vec3> points, const Path& file) {
    const glm::mat4 best = std::ranges::min(
        likelyAxes(), {}, [&](const glm::mat4& axes) { return match.distanceFrom(rig, points, axes); });
    if (!(match.distanceFrom(rig, points, best) < match.distanceFrom(rig, points, glm::mat4(1)) / 4)) {
        return {1};
    }
    rig.note("cache-axes",
             formatted("\"{}\" has another up axis than the mesh, and was turned to fit it", toText(file.filename())));
    return best;
}

} // namespace

std::vector<CacheChannel> channelsFor(Rig& rig, std::span<const int> meshes, const PointNumbers& numbers,
                                      const PointSeries& series, const glm::mat4& toMesh) {
    std::vector<std::uint32_t> cornerPoints;
    std::vector<glm::vec3> cornerNormals;
    PointNumbers firstCorners; // A corner at each vertex.
    for (const auto& [index, places] : std::views::zip(meshes, numbers)) {
        const Mesh& mesh = rig.meshes[index];
        if (places.size() != mesh.positions.size() || std::ranges::max(places) >= series.pointCount) {
            reject("the cache has {}, which are too few for mesh \"{}\"",
                   counted(static_cast<std::int64_t>(series.pointCount), "point"), mesh.name);
        }
        std::vector<std::uint32_t>& own = firstCorners.emplace_back(places.size());
        for (const std::uint32_t vertex : mesh.indices) {
            own[vertex] = static_cast<std::uint32_t>(cornerPoints.size());
            cornerPoints.push_back(places[vertex]);
            cornerNormals.push_back(unitOr(mesh.normals[vertex]));
        }
    }
    const auto haveOneNormal = [&](std::size_t a, std::size_t b) {
        return glm::dot(cornerNormals[a], cornerNormals[b]) > 0.9999f;
    };
    const auto read = [smoothing = SmoothingGroups::joining(std::move(cornerPoints), haveOneNormal), numbers,
                       firstCorners, toMesh, readPoints = series.read](int index) {
        std::vector<glm::vec3> points = readPoints(index);
        std::ranges::transform(points, points.begin(), [&](glm::vec3 point) { return transformPoint(toMesh, point); });
        const std::vector<glm::vec3> normals = smoothing.normalsAt(points);
        std::vector<CacheSample> parts(numbers.size());
        for (auto [part, places, corners] : std::views::zip(parts, numbers, firstCorners)) {
            part.positions.assign_range(
                std::views::transform(places, [&](std::uint32_t place) { return points[place]; }));
            part.normals.assign_range(std::views::transform(
                corners, [&](std::uint32_t corner) { return normals[smoothing.groupOf(corner)]; }));
        }
        return parts;
    };
    const std::vector times(std::from_range, std::views::transform(series.times, [&](double time) {
                                return static_cast<float>(time - series.times[0]);
                            }));
    if (!std::isfinite(times.back()) || std::ranges::adjacent_find(times, std::greater_equal()) != times.end()) {
        reject("the times of its frames do not rise");
    }
    const auto cache = std::make_shared<VertexCache>(
        times, VertexCache::Source{toText(series.files[0]), read,
                                   onceOnly([files = series.files] { return digestOfFiles(files); })});
    std::vector<CacheChannel> channels;
    for (const int mesh : meshes) {
        channels.push_back({mesh, cache, static_cast<int>(channels.size())});
    }
    rig.files.append_range(
        std::views::transform(series.files, [](const Path& file) { return toText(absolutePath(file)); }));
    return channels;
}

Result<> addPointCacheClip(const Path& file, Rig& rig) {
    RK_CHECK(checkReadable(file));
    RK_TRY(clip, guarded(file, [&] {
               const PointSeries series = openPointCache(file, usualSourceFps);
               const std::vector<glm::vec3> first = series.read(0);
               if (!std::ranges::all_of(first, isFinite<3>)) {
                   reject("frame 0 has a position that is not a finite number");
               }
               const PointMatch match = matchPointCache(rig, first);
               Clip made{.name = toText(file.stem()),
                         .caches =
                             channelsFor(rig, match.meshes, match.numbers, series, chooseAxes(rig, match, first, file)),
                         .lacksRate = series.lacksRate};
               made.sampleTimes.assign_range(made.caches[0].cache->times());
               made.duration = made.sampleTimes.back();
               return made;
           }));
    rig.clips.push_back(std::move(clip));
    return {};
}

} // namespace rigkiln
