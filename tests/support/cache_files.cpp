#include "tests/support/cache_files.h"

#include "core/assets/deform/deform.h"
#include "core/assets/formats/cache/polygon_cache.h"
#include "core/assets/formats/finish.h"
#include "core/assets/formats/obj_writer.h"
#include "core/base/format.h"
#include "tests/support/gltf_builder.h"

#include <QtEndian>

namespace rigkiln::test {
namespace {

template <class T>
QByteArray asStored(T value) {
    return GltfBuilder::bytes<T>({value});
}

QByteArray counted32(const std::string& text) {
    return asStored(static_cast<std::uint32_t>(text.size())) + QByteArray::fromStdString(text);
}

QByteArray bigEndian(const std::vector<glm::vec3>& points) {
    QByteArray bytes = GltfBuilder::bytes(points);
    qToBigEndian<float>(bytes.data(), bytes.size() / 4, bytes.data());
    return bytes;
}

/// Each function appends to the file, and returns what a group lists for that child.
class OgawaWriter {
public:
    std::uint64_t leaf(const QByteArray& data) {
        const std::uint64_t at = bytes.size();
        bytes += asStored<std::uint64_t>(data.size()) + data;
        return at | std::uint64_t{1} << 63;
    }

    std::uint64_t group(const std::vector<std::uint64_t>& children) {
        const std::uint64_t at = bytes.size();
        bytes += asStored<std::uint64_t>(children.size()) + GltfBuilder::bytes(children);
        return at;
    }

    std::uint64_t compound(const std::vector<AlembicProperty>& properties) {
        std::vector<std::uint64_t> children;
        QByteArray headers;
        for (const AlembicProperty& own : properties) {
            constexpr std::uint32_t longCountsAndOwnMetadata = 2 << 2 | 255 << 20;
            children.push_back(own.samples.empty() ? compound(own.children) : samples(own));
            headers += own.samples.empty()
                           ? asStored(longCountsAndOwnMetadata)
                           : GltfBuilder::bytes<std::uint32_t>({longCountsAndOwnMetadata | (own.isArray ? 2 : 1) |
                                                                    own.type << 4 | 0x100 | own.extent << 12,
                                                                static_cast<std::uint32_t>(own.samples.size()), 1});
            headers += counted32(own.name) + counted32(own.metadata);
        }
        children.push_back(leaf(headers));
        return group(children);
    }

    std::uint64_t object(const AlembicObject& owner) {
        std::vector children{compound(owner.properties)};
        QByteArray headers;
        for (const AlembicObject& child : owner.children) {
            children.push_back(object(child));
            headers += counted32(child.name) + '\xff' + counted32(child.metadata);
        }
        children.push_back(leaf(headers + QByteArray(32, 0)));
        return group(children);
    }

    QByteArray bytes = QByteArray("Ogawa\xff\0\1", 8) + QByteArray(8, 0);

private:
    std::uint64_t samples(const AlembicProperty& property) {
        std::vector<std::uint64_t> children;
        for (const QByteArray& sample : property.samples) {
            children.push_back(leaf(QByteArray(16, 0) + sample));
            children.resize(children.size() + (property.isArray ? 1 : 0), std::uint64_t{1} << 63);
        }
        return group(children);
    }
};

template <class T>
std::vector<QByteArray> samplesOf(const std::vector<std::vector<T>>& frames) {
    return {std::from_range, std::views::transform(frames, GltfBuilder::bytes<T>)};
}

} // namespace

AlembicObject& AlembicObject::with(const AlembicProperty& property) {
    properties[0].children.push_back(property);
    return *this;
}

AlembicObject& AlembicObject::visible(const std::vector<std::int8_t>& samples) {
    properties.push_back({"visible",
                          {},
                          {std::from_range, std::views::transform(samples, asStored<std::int8_t>)},
                          AlembicProperty::SignedByte,
                          1,
                          false});
    return *this;
}

AlembicProperty alembicVectors(const std::string& name, const Frames& frames, const std::string& metadata) {
    return {name, {}, samplesOf(frames), AlembicProperty::Float, 3, true, metadata};
}

AlembicProperty alembicIntegers(const std::string& name, const std::vector<std::vector<int>>& frames) {
    return {name, {}, samplesOf(frames), AlembicProperty::Integer};
}

AlembicObject alembicMesh(const std::string& name, const Frames& points, const std::vector<std::vector<int>>& triangles,
                          const char* schema) {
    const std::vector sizes(std::from_range, std::views::transform(triangles, [](const std::vector<int>& own) {
                                return std::vector(own.size() / 3, 3);
                            }));
    return {name,
            formatted("schema=AbcGeom_{}_v1", schema),
            {{".geom",
              {alembicVectors("P", points), alembicIntegers(".faceIndices", triangles),
               alembicIntegers(".faceCounts", sizes)}}}};
}

AlembicObject alembicPoints(const Frames& points, const std::vector<std::vector<std::uint64_t>>& ids, float width) {
    return {"points",
            "schema=AbcGeom_Points_v1",
            {{".geom",
              {alembicVectors("P", points),
               {".pointIds", {}, samplesOf(ids), AlembicProperty::Long},
               {".widths", {}, {asStored(width)}}}}}};
}

AlembicObject alembicTransform(const std::string& name, const std::vector<glm::dvec4>& samples,
                               std::vector<AlembicObject> children) {
    const AlembicProperty operations{".ops", {}, {"\x10\x50"}, AlembicProperty::Byte, 2, false};
    const AlembicProperty values{
        ".vals", {},   {std::from_range, std::views::transform(samples, asStored<glm::dvec4>)}, AlembicProperty::Double,
        4,       false};
    return {name, "schema=AbcGeom_Xform_v3", {{".xform", {operations, values}}}, std::move(children)};
}

AlembicObject alembicInstance(const std::string& name, const QByteArray& path) {
    return {name, "isInstance=1", {{".instanceSource", {}, {path + '\0'}, AlembicProperty::Text, 1, false}}};
}

QByteArray alembicFile(std::vector<AlembicObject> objects, const std::vector<double>& times, double cycle) {
    const auto sampling = [](double length, const std::vector<double>& own) {
        return asStored(1U) + asStored(length) + asStored(static_cast<std::uint32_t>(own.size())) +
               GltfBuilder::bytes(own);
    };
    OgawaWriter file;
    const std::uint64_t root =
        file.group({file.leaf(asStored(0)), file.leaf(asStored(10800)), file.object({.children = std::move(objects)}),
                    file.leaf({}), file.leaf(sampling(1, {0}) + sampling(cycle, times)), file.leaf({})});
    return file.bytes.replace(8, 8, asStored(root));
}

QByteArray busyAlembic() {
    const Frames points = risingTriangle();
    AlembicObject mesh = alembicMesh("sheet", points, {{0, 2, 1}})
                             .with(alembicVectors("N", points, "geoScope=fvr"))
                             .with(alembicVectors(".velocities", points))
                             .visible({1, 0, 1});
    mesh.with({".arbGeomParams", {alembicVectors("Cd", points)}});
    mesh.children = {{"paint", "schema=AbcGeom_FaceSet_v1", {{".faceset", {alembicIntegers(".faces", {{0}})}}}}};
    return alembicFile({alembicTransform("turn", {{0, 0, 0, 0}, {1, 0, 0, 400}, {2, 0, 0, 800}}, {mesh}),
                        alembicInstance("again", "/turn"),
                        alembicMesh("fluid", points, {{0, 2, 1}, {}, {0, 1, 2, 0, 2, 1}}, "SubD"),
                        alembicPoints(points, {{1, 2, 3}, {2, 3, 4}, {4, 5, 6}}, 0.1f)});
}

Frames risingTriangle(int frames) {
    Frames all;
    for (int frame = 0; frame < frames; ++frame) {
        const float rise = static_cast<float>(frame * frame) / 4;
        all.push_back({{0, 0, rise}, {1, 0, 2 * rise}, {0, 1, 3 * rise}});
    }
    return all;
}

QByteArray triangleObj(std::span<const glm::vec3> points) {
    std::string text;
    for (const glm::vec3& point : points) {
        text += formatted("v {} {} {}\n", point.x, point.y, point.z);
    }
    return QByteArray::fromStdString(text + "vt 0 0\nvt 1 0\nvt 0 1\nf 2/2 3/3 1/1\n");
}

QByteArray pc2File(const Frames& frames) {
    QByteArray bytes = QByteArray("POINTCACHE2", 12) + asStored(1) + asStored(static_cast<int>(frames[0].size())) +
                       asStored(10.0f) + asStored(1.0f) + asStored(static_cast<int>(frames.size()));
    return std::ranges::fold_left(samplesOf(frames), bytes,
                                  [](const QByteArray& all, const QByteArray& own) -> QByteArray { return all + own; });
}

QByteArray mddFile(const Frames& frames, float fps) {
    QByteArray bytes = asStored(qToBigEndian(static_cast<int>(frames.size()))) +
                       asStored(qToBigEndian(static_cast<int>(frames[0].size())));
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
        bytes += asStored(qToBigEndian(static_cast<float>(frame) / fps));
    }
    return std::ranges::fold_left(
        frames, bytes, [](const QByteArray& all, const auto& own) -> QByteArray { return all + bigEndian(own); });
}

QByteArray mayaCacheFile(const Frames& frames) {
    const auto chunk = [](const char* tag, const QByteArray& content) -> QByteArray {
        return tag + asStored(qToBigEndian(static_cast<int>(content.size()))) + content +
               QByteArray(-content.size() & 3, 0);
    };
    QByteArray bytes = chunk("FOR4", "CACH" + chunk("STIM", asStored(qToBigEndian(250))));
    for (int ticks = 0; const std::vector<glm::vec3>& points : frames) {
        bytes += chunk("FOR4", "MYCH" + chunk("TIME", asStored(qToBigEndian(ticks += 250))) +
                                   chunk("CHNM", QByteArray("shape", 6)) + chunk("FVCA", bigEndian(points)));
    }
    return bytes;
}

QByteArray mayaDescription() {
    return R"(<Autodesk_Cache_File><Channels><channel0 ChannelName="shape" ChannelInterpretation="positions"/></Channels></Autodesk_Cache_File>)";
}

Rig cachedRig(const Frames& frames, const std::vector<std::uint32_t>& triangles) {
    Rig rig{.name = "cached", .nodes = {{}}};
    Clip clip{.name = "move", .duration = static_cast<float>(frames.size() - 1) / 24};
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
        clip.sampleTimes.push_back(static_cast<float>(frame) / 24);
    }
    const auto read = [=](int index, PolygonSeries::Wanted /*wanted*/) {
        return Polygons{
            .points = frames[index], .faceSizes = std::vector(triangles.size() / 3, 3U), .facePoints = triangles};
    };
    addPolygonCache(rig, clip, 0, {"cached", "cached", clip.sampleTimes, read, [] { return "cached"; }});
    rig.clips = {clip};
    finishRig(rig);
    return rig;
}

std::vector<glm::vec3> shownAt(const Rig& rig, float time) {
    std::vector<PosedMesh> posed = deformRig(rig, evaluatePose(rig, rig.clips.empty() ? restPose : 0, time));
    Rig shown = rig;
    keepShownVertices(shown, posed);
    return {std::from_range, posed | std::views::transform(&PosedMesh::positions) | std::views::join};
}

float distanceOfSets(std::span<const glm::vec3> a, std::span<const glm::vec3> b) {
    float worst = 0;
    for (const auto& [points, others] : {std::pair(a, b), {b, a}}) {
        for (const glm::vec3& point : points) {
            float nearest = INFINITY;
            for (const glm::vec3& other : others) {
                nearest = std::min(nearest, glm::dot(point - other, point - other));
            }
            worst = std::max(worst, nearest);
        }
    }
    return std::sqrt(worst);
}

} // namespace rigkiln::test
