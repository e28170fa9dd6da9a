#include "core/assets/formats/alembic/shape.h"

#include "core/base/reject.h"

namespace rigkiln::alembic {

Parameter::Parameter(const Property& property)
    : values_(property.isCompound() ? property[".vals"] : property), indices_(property[".indices"]),
      scope_(metadataValue(property.metadata, "geoScope")),
      // Houdini writes a vector of no known meaning as single numbers, and says apart how many belong together.
      extent_(std::max(values_.extent(), 1) *
              std::clamp(QByteArrayView(metadataValue(property.metadata, "arrayExtent")).toInt(), 1, 255)) {}

std::vector<glm::vec3> Parameter::valuesAt(double time) const {
    const std::vector<float> numbers = values_.numbersAt<float>(time);
    std::vector<glm::vec3> values(numbers.size() / std::max(extent_, 1));
    const float scale = values_.holdsBytes() ? 1.0f / 255 : 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const float* own = &numbers[i * extent_];
        values[i] = scale * glm::vec3(own[0], own[std::min(1, extent_ - 1)], own[std::min(2, extent_ - 1)]);
    }
    if (!indices_.isPresent()) {
        return values;
    }
    // Maya gives a corner that has no UV an index past the end.
    return {std::from_range, std::views::transform(indices_.numbersAt<std::uint32_t>(time), [&](std::uint32_t index) {
                return index < values.size() ? values[index] : glm::vec3(0);
            })};
}

PolygonAttribute Parameter::attributeAt(double time, std::size_t pointCount) const {
    using enum PolygonAttribute::Scope;
    PolygonAttribute attribute{valuesAt(time)};
    if (attribute.values.size() == 1) {
        attribute.scope = Whole;
    } else if (scope_ == "uni") {
        attribute.scope = Face;
    } else if (scope_ != "fvr" && attribute.values.size() == pointCount) {
        attribute.scope = Point;
    }
    return attribute;
}

Shape::Shape(const Object& object, Rig& rig) : isCage_(object.is("SubD")) {
    const Property schema = object.properties()[".geom"];
    findParameters(schema);
    faceSizes_ = schema[".faceCounts"];
    facePoints_ = schema[".faceIndices"];
    ids_ = schema[".pointIds"];
    for (const Object& child : object.children()) {
        if (child.is("FaceSet")) {
            faceSets_.emplace_back(child.properties()[".faceset"][".faces"],
                                   cacheMaterial(rig, child.name, colours_.isPresent()));
        }
    }
}

void Shape::findParameters(const Property& schema) {
    points_ = Parameter(schema["P"]);
    velocities_ = Parameter(schema[".velocities"]);
    normals_ = Parameter(schema["N"]);
    sizes_ = Parameter(schema[".widths"]);
    if (const Parameter uvs(schema["uv"]); uvs.isPresent()) {
        uvSets_.push_back(uvs);
    }
    for (const Property& property : schema[".arbGeomParams"].children()) {
        const Parameter own(property);
        const std::string_view meaning = metadataValue(property.metadata, "interpretation");
        if (property.name == "Cd" || (meaning.starts_with("rgb") && !colours_.isPresent())) {
            colours_ = own;
        } else if (property.name == "pscale" && !sizes_.isPresent()) { // Houdini's scale of a particle is its radius.
            std::tie(sizes_, sizeToRadius_) = std::pair(own, 1.0f);
        } else if (property.name == "v" && own.extent() == 3 && !velocities_.isPresent()) {
            velocities_ = own;
        } else if (own.extent() == 2 && meaning == "vector" && metadataValue(property.metadata, "notUV") != "1") {
            uvSets_.push_back(own);
        }
    }
}

std::vector<double> Shape::times() const {
    std::vector<double> longest = facePoints_.times();
    for (const Parameter* parameter : {&points_, &normals_, &colours_, &sizes_}) {
        if (std::vector<double> own = parameter->times(); own.size() > longest.size()) {
            longest = std::move(own);
        }
    }
    for (const Property& faces : std::views::keys(faceSets_)) {
        longest = longest.empty() ? faces.times() : longest;
    }
    return longest;
}

void Shape::describe(PolygonSeries& series) const {
    series.facesMayChange = faceSizes_.changes() || facePoints_.changes() ||
                            std::ranges::any_of(std::views::keys(faceSets_), &Property::changes);
    series.coloursMayChange = colours_.changes();
    series.uvsChange = std::ranges::any_of(uvSets_, &Parameter::changes);
    series.isSmooth = isCage_;
}

Polygons Shape::polygonsAt(double time, PolygonSeries::Wanted wanted) const {
    Polygons made{.points = points_.valuesAt(time), .velocities = velocities_.valuesAt(time), .isClockwise = true};
    made.normals = normals_.attributeAt(time, made.points.size());
    made.colours = colours_.attributeAt(time, made.points.size());
    if (wanted == PolygonSeries::Wanted::AllButFaces) {
        return made;
    }
    made.faceSizes = faceSizes_.numbersAt<std::uint32_t>(time);
    made.facePoints = facePoints_.numbersAt<std::uint32_t>(time);
    made.faceMaterials.assign(faceSets_.empty() ? 0 : made.faceSizes.size(), -1);
    for (const auto& [faces, material] : std::views::reverse(faceSets_)) { // A face in several sets takes the first.
        for (const std::uint32_t face : faces.numbersAt<std::uint32_t>(time)) {
            if (face < made.faceMaterials.size()) {
                made.faceMaterials[face] = material;
            }
        }
    }
    for (const Parameter& set : uvSets_) {
        if (PolygonAttribute uvs = set.attributeAt(time, made.points.size()); !uvs.values.empty()) {
            std::ranges::for_each(uvs.values, [](glm::vec3& uv) { uv.y = 1 - uv.y; });
            made.uvSets.push_back(std::move(uvs));
        }
    }
    return made;
}

Particles Shape::particlesAt(double time) const {
    Particles made{points_.valuesAt(time), ids_.numbersAt<std::uint64_t>(time), {}, colours_.valuesAt(time)};
    made.radii.assign_range(
        std::views::transform(sizes_.valuesAt(time), [&](glm::vec3 size) { return size.x * sizeToRadius_; }));
    const auto spreadOverAll = [&](auto& values) {
        if (values.size() == 1) {
            values.resize(made.positions.size(), auto(values[0]));
        }
    };
    spreadOverAll(made.radii);
    spreadOverAll(made.colours);
    return made;
}

} // namespace rigkiln::alembic
