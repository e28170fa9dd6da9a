#pragma once

#include "core/assets/rig/rig.h"

#include <QByteArray>

namespace rigkiln::test {

using Frames = std::vector<std::vector<glm::vec3>>;

/// A property of an Alembic object. One with no samples is a compound.
struct AlembicProperty {
    enum Type : std::uint8_t { Byte = 1, SignedByte = 2, Integer = 6, Long = 7, Float = 10, Double = 11, Text = 12 };

    std::string name;
    std::vector<AlembicProperty> children;
    std::vector<QByteArray> samples;
    Type type = Float;
    int extent = 1;
    bool isArray = true;
    std::string metadata;
};

struct AlembicObject {
    std::string name;
    std::string metadata;
    std::vector<AlembicProperty> properties;
    std::vector<AlembicObject> children;

    /// Adds a property to its schema.
    AlembicObject& with(const AlembicProperty& property);
    AlembicObject& visible(const std::vector<std::int8_t>& samples);
};

[[nodiscard]] AlembicProperty alembicVectors(const std::string& name, const Frames& frames,
                                             const std::string& metadata = {});
[[nodiscard]] AlembicProperty alembicIntegers(const std::string& name, const std::vector<std::vector<int>>& frames);
/// A mesh of triangles, given clockwise for each sample or once for all.
[[nodiscard]] AlembicObject alembicMesh(const std::string& name, const Frames& points,
                                        const std::vector<std::vector<int>>& triangles,
                                        const char* schema = "PolyMesh");
[[nodiscard]] AlembicObject alembicPoints(const Frames& points, const std::vector<std::vector<std::uint64_t>>& ids,
                                          float width);
/// A translation, and then a turn about Y. Each sample has x, y, z and degrees.
[[nodiscard]] AlembicObject alembicTransform(const std::string& name, const std::vector<glm::dvec4>& samples,
                                             std::vector<AlembicObject> children);
[[nodiscard]] AlembicObject alembicInstance(const std::string& name, const QByteArray& path);
/// An Ogawa archive whose samples come at `times`, and again every `cycle` seconds.
[[nodiscard]] QByteArray alembicFile(std::vector<AlembicObject> objects, const std::vector<double>& times = {1},
                                     double cycle = 0.5);

/// An archive that has one of everything.
[[nodiscard]] QByteArray busyAlembic();

/// The triangle at the origin, +X and +Y, whose point p rises in Z by (p + 1) f² / 4 in frame f.
[[nodiscard]] Frames risingTriangle(int frames = 3);
[[nodiscard]] QByteArray triangleObj(std::span<const glm::vec3> points);
[[nodiscard]] QByteArray pc2File(const Frames& frames);
[[nodiscard]] QByteArray mddFile(const Frames& frames, float fps);
/// Maya's .mc with the channel "shape", at 24 frames a second, and the .xml that describes it.
[[nodiscard]] QByteArray mayaCacheFile(const Frames& frames);
[[nodiscard]] QByteArray mayaDescription();

/// One mesh of triangles with these points in its samples, at 24 a second.
[[nodiscard]] Rig cachedRig(const Frames& frames, const std::vector<std::uint32_t>& triangles);

/// The points that a rig's first clip shows, with a particle as its centre.
[[nodiscard]] std::vector<glm::vec3> shownAt(const Rig& rig, float time);

/// The furthest that any point of either list is from the nearest of the other, by trying all pairs.
[[nodiscard]] float distanceOfSets(std::span<const glm::vec3> a, std::span<const glm::vec3> b);

} // namespace rigkiln::test
