#pragma once

#include "core/assets/formats/alembic/archive.h"
#include "core/assets/formats/cache/particle_cache.h"
#include "core/assets/formats/cache/polygon_cache.h"

namespace rigkiln::alembic {

/// Values that are spread over a shape, such as its normals. They may be listed once each, and found by indices.
class Parameter {
public:
    Parameter() = default;
    explicit Parameter(const Property& property);

    [[nodiscard]] bool isPresent() const { return values_.isPresent(); }
    [[nodiscard]] bool changes() const { return values_.changes() || indices_.changes(); }
    [[nodiscard]] std::vector<double> times() const { return values_.changes() ? values_.times() : indices_.times(); }
    [[nodiscard]] int extent() const { return extent_; }
    /// Each element's first three numbers. One number alone stands for all three.
    [[nodiscard]] std::vector<glm::vec3> valuesAt(double time) const;
    /// Where the file does not say what the values belong to, their number does.
    [[nodiscard]] PolygonAttribute attributeAt(double time, std::size_t pointCount) const;

private:
    Property values_;
    Property indices_;
    std::string scope_;
    int extent_ = 0;
};

/// A PolyMesh, the cage of a SubD, or Points.
class Shape {
public:
    /// Adds a material to `rig` for each of the object's face sets.
    Shape(const Object& object, Rig& rig);

    /// The times of its samples, in seconds; none if it never changes.
    [[nodiscard]] std::vector<double> times() const;
    /// Says what the file tells of a series without being read through.
    void describe(PolygonSeries& series) const;
    [[nodiscard]] Polygons polygonsAt(double time, PolygonSeries::Wanted wanted) const;
    [[nodiscard]] Particles particlesAt(double time) const;

private:
    void findParameters(const Property& schema);

    Parameter points_;
    Parameter velocities_;
    Parameter normals_;
    Parameter colours_;
    Parameter sizes_;
    float sizeToRadius_ = 0.5f;
    std::vector<Parameter> uvSets_;
    Property faceSizes_;
    Property facePoints_;
    Property ids_;
    std::vector<std::pair<Property, int>> faceSets_; ///< Each set's faces, and its material.
    bool isCage_;
};

} // namespace rigkiln::alembic
