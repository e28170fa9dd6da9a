#pragma once

#include <glm/glm.hpp>

#include <functional>
#include <span>
#include <vector>

namespace rigkiln {

/// One corner of one polygon.
struct PolygonCorner {
    std::uint32_t index = 0; ///< Its place among the corners of all polygons.
    std::uint32_t point = 0;
    std::uint32_t face = 0;
};

/// Normals, UVs or colours, however they are spread over polygons.
struct PolygonAttribute {
    enum class Scope { Whole, Face, Point, Corner };

    std::vector<glm::vec3> values; ///< It is empty where the polygons lack the attribute.
    Scope scope = Scope::Corner;

    [[nodiscard]] glm::vec3 at(const PolygonCorner& corner) const;
};

/// Polygons at one instant, as a file has them.
struct Polygons {
    std::vector<glm::vec3> points;
    std::vector<glm::vec3> velocities; ///< It is empty, or has one for each point.
    PolygonAttribute normals;
    PolygonAttribute colours;

    // These are the faces, which a reader may be asked to leave out.
    std::vector<std::uint32_t> faceSizes;
    std::vector<std::uint32_t> facePoints;
    std::vector<int> faceMaterials;       ///< An index into the rig's, or -1. It may be empty.
    std::vector<PolygonAttribute> uvSets; ///< v runs down from the image's top.
    bool isClockwise = false;

    [[nodiscard]] int materialOf(std::size_t face) const { return faceMaterials.empty() ? -1 : faceMaterials[face]; }
    /// Three corners for each triangle, anticlockwise. It rejects (see reject.h) faces that do not fit the points.
    [[nodiscard]] std::vector<PolygonCorner> triangles() const;
};

/// The corners that are shaded as one, and so share a normal that is worked out from their triangles.
class SmoothingGroups {
public:
    SmoothingGroups() = default;
    /// `points` and `groups` have an entry for each corner of each triangle. Groups are numbered below their count.
    SmoothingGroups(std::vector<std::uint32_t> points, std::vector<std::uint32_t> groups)
        : points_(std::move(points)), groups_(std::move(groups)) {}
    /// Joins the corners at a point of which `areSmooth` says so, given their places among `points`.
    [[nodiscard]] static SmoothingGroups joining(std::vector<std::uint32_t> points,
                                                 const std::function<bool(std::size_t, std::size_t)>& areSmooth);
    /// Finds the hard edges of triangles that have no normals, from where their points are in a few frames. An edge
    /// that keeps its angle is hard above 30°, as a rigid piece's are. One that bends is hard only if it stays above
    /// 75°, so that a fold of cloth is smooth. With one frame, the limit is 60°.
    [[nodiscard]] static SmoothingGroups byCreases(std::vector<std::uint32_t> points,
                                                   std::span<const std::vector<glm::vec3>> frames);

    [[nodiscard]] std::uint32_t groupOf(std::size_t corner) const { return groups_[corner]; }
    /// A unit normal for each group, or zero where its triangles have no area.
    [[nodiscard]] std::vector<glm::vec3> normalsAt(std::span<const glm::vec3> positions) const;

private:
    std::vector<std::uint32_t> points_;
    std::vector<std::uint32_t> groups_;
};

} // namespace rigkiln
