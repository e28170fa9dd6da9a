#include "core/documents/compare/capture_pair.h"

#include "core/base/maths.h"
#include "core/base/text.h"

namespace rigkiln {

namespace {

glm::ivec3 colourAt(const Capture& capture, std::size_t pixel) {
    const uchar* const rgb = capture.colour.constBits() + 4 * pixel;
    return {rgb[0], rgb[1], rgb[2]};
}

/// Returns the largest component, or NaN if any component is not finite.
float largest(glm::vec3 v) {
    return isFinite(v) ? std::max({v.x, v.y, v.z}) : std::numeric_limits<float>::quiet_NaN();
}

std::size_t itemsIn(const Capture& capture, FrameStage stage) {
    const std::array counts{
        capture.particles.size(), capture.vertices.size(), capture.ids.size(),
        capture.depths.size(),    capture.normals.size(),  capture.motion.size(),
        capture.shadow.size(),    capture.skin.size(),     static_cast<std::size_t>(capture.colour.sizeInBytes() / 4)};
    return counts[static_cast<int>(stage)];
}

/// Far from the origin a float is too coarse for the tolerance, so an instance counts as at least a twentieth of its
/// distance from there: 1e-5 of that is four steps of a float.
float diagonalOf(std::span<const glm::vec3> vertices) {
    const Box box = boundsOf(vertices);
    return std::max({box.diagonal(), glm::length(box.centre()) / 20, 1e-20f});
}

} // namespace

std::string describe(const CaptureLocation& place) {
    std::string text;
    const auto add = [&](bool known, const std::string& part) {
        text += known ? (text.empty() ? "" : ", ") + part : "";
    };
    add(place.pixel.x >= 0, formatted("pixel ({}, {})", place.pixel.x, place.pixel.y));
    add(!place.mesh.empty(), formatted("mesh \"{}\"", place.mesh));
    add(place.instance >= 0, formatted("instance {}", place.instance));
    add(place.particle >= 0, formatted("particle {}", place.particle));
    add(place.vertex >= 0, formatted("vertex {}", place.vertex));
    for (const auto& joint : place.joints) {
        add(true, formatted("{}{} {:.2f}", &joint == place.joints.data() ? "joints " : "", joint.first, joint.second));
    }
    return text;
}

CapturePair::CapturePair(Frame frame, Capture reference, Capture subject, std::shared_ptr<const Rig> jointed)
    : frame_(std::move(frame)), captures_{std::move(reference), std::move(subject)}, jointed_(std::move(jointed)) {
    const std::span<const glm::vec3> vertices = captures_[0].vertices;
    if (vertices.empty()) {
        return;
    }
    std::size_t first = 0;
    for (const VertexSample& sample : vertexSamples(frame_)) {
        samples_.push_back({sample, first, diagonalOf(vertices.subspan(first, sample.vertexCount))});
        first += sample.vertexCount;
    }
}

std::size_t CapturePair::sampleOf(std::size_t vertex) const {
    return std::ranges::upper_bound(samples_, vertex, {}, &Sampled::first) - samples_.begin() - 1;
}

bool CapturePair::applies(FrameStage stage) const {
    switch (stage) {
    case FrameStage::Cloth:
        return frame_.hasCloth();
    case FrameStage::Motion:
        return frame_.previous.has_value();
    case FrameStage::Skin:
        return frame_.hasSkin();
    default:
        return true;
    }
}

std::size_t CapturePair::itemCount(FrameStage stage) const {
    return applies(stage) ? std::min(itemsIn(captures_[0], stage), itemsIn(captures_[1], stage)) : 0;
}

std::span<const glm::vec3> CapturePair::points(Side side, FrameStage stage) const {
    return stage == FrameStage::Cloth ? capture(side).particles : capture(side).vertices;
}

bool CapturePair::isTie(FrameStage stage, std::size_t pixel) const {
    const auto& [a, b] = captures_;
    const std::vector<std::uint8_t>& ties = a.ties.empty() ? b.ties : a.ties;
    const int reasons = ties.empty() ? 0 : ties[pixel] & (stage == FrameStage::Colour ? ~0 : ~tie::atSample);
    if (reasons == tie::betweenMeshes && !a.ids.empty() && !b.ids.empty()) {
        return !a.ids[pixel].sameObject(b.ids[pixel]); // Where both chose alike, there is no excuse.
    }
    return reasons != 0;
}

bool CapturePair::isCovered(std::size_t pixel) const {
    return std::ranges::any_of(captures_,
                               [&](const Capture& side) { return !side.ids.empty() && side.ids[pixel].covered(); });
}

std::optional<float> CapturePair::error(FrameStage stage, std::size_t item) const {
    const auto& [a, b] = captures_;
    if (stage >= FrameStage::Depth && stage <= FrameStage::Skin &&
        (!a.ids[item].sameObject(b.ids[item]) || (stage != FrameStage::Shadow && !a.ids[item].covered()))) {
        return std::nullopt;
    }
    float error = 0;
    switch (stage) {
    case FrameStage::Cloth:
        error = 1000 * glm::distance(a.particles[item], b.particles[item]);
        break;
    case FrameStage::Vertices:
        error = glm::distance(a.vertices[item], b.vertices[item]) / samples_[sampleOf(item)].diagonal;
        break;
    case FrameStage::Coverage:
        error = a.ids[item].sameObject(b.ids[item]) ? 0 : 1;
        break;
    case FrameStage::Depth:
        error = std::abs(a.depths[item] - b.depths[item]) * frame_.focalLength() / a.depths[item];
        break;
    case FrameStage::Normals: // The angle comes from the chord, which stays exact for small angles.
        error = glm::degrees(2 * std::asin(std::min(glm::distance(a.normals[item], b.normals[item]) / 2, 1.0f)));
        break;
    case FrameStage::Motion:
        error = glm::distance(a.motion[item], b.motion[item]);
        break;
    case FrameStage::Shadow:
        error = std::abs(a.shadow[item] - b.shadow[item]);
        break;
    case FrameStage::Skin:
        error = largest(glm::abs(a.skin[item] - b.skin[item]));
        break;
    case FrameStage::Colour:
        error = largest(glm::abs(colourAt(a, item) - colourAt(b, item)));
        break;
    }
    return std::isnan(error) ? std::numeric_limits<float>::infinity() : error;
}

std::optional<float> CapturePair::lengthOfError(FrameStage stage, std::size_t item) const {
    switch (stage) {
    case FrameStage::Cloth:
        return 1e-3f;
    case FrameStage::Vertices:
        return samples_[sampleOf(item)].diagonal;
    case FrameStage::Depth:
        return captures_[0].ids[item].covered() ? captures_[0].depths[item] / frame_.focalLength() : 0;
    default:
        return std::nullopt;
    }
}

std::string CapturePair::errorText(FrameStage stage, std::size_t item, double error) const {
    if (std::isinf(error)) {
        return "not a number";
    }
    const std::optional<float> length = lengthOfError(stage, item);
    return length ? millimetres(error * *length) : formatted("{:.3g} {}", error, errorUnits[stage]);
}

std::string CapturePair::valueText(Side side, FrameStage stage, std::size_t item) const {
    const Capture& own = capture(side);
    if (stage >= FrameStage::Coverage && stage <= FrameStage::Skin && stage != FrameStage::Shadow &&
        !own.ids[item].covered()) {
        return "nothing";
    }
    switch (stage) {
    case FrameStage::Coverage:
        return describe({.mesh = frame_.rig->meshes[own.ids[item].mesh].name,
                         .instance = frame_.isCrowd() ? own.ids[item].instance : -1});
    case FrameStage::Depth:
        return formatted("{:.3f} mm", 1000 * own.depths[item]);
    case FrameStage::Normals:
        return formatted("({:.4f}, {:.4f}, {:.4f})", own.normals[item].x, own.normals[item].y, own.normals[item].z);
    case FrameStage::Motion:
        return formatted("({:.3f}, {:.3f})", own.motion[item].x, own.motion[item].y);
    case FrameStage::Shadow:
        return formatted("{:.3f}", own.shadow[item]);
    case FrameStage::Skin:
        return formatted("({:.4f}, {:.4f}, {:.4f})", own.skin[item].r, own.skin[item].g, own.skin[item].b);
    case FrameStage::Colour:
        return formatted("({}, {}, {})", colourAt(own, item).r, colourAt(own, item).g, colourAt(own, item).b);
    default:
        const glm::dvec3 point = 1000.0 * glm::dvec3(points(side, stage)[item]);
        return formatted("({:.3f}, {:.3f}, {:.3f}) mm", point.x, point.y, point.z);
    }
}

glm::ivec2 CapturePair::pixelOf(glm::vec3 point) const {
    const glm::vec4 clip = frame_.view.toClip * glm::vec4(point, 1);
    if (!(std::abs(clip.x) < clip.w && std::abs(clip.y) < clip.w)) {
        return glm::ivec2(-1);
    }
    return glm::min(glm::ivec2((0.5f + glm::vec2(clip.x, -clip.y) / (2 * clip.w)) * glm::vec2(frame_.size)),
                    frame_.size - 1);
}

void CapturePair::nameVertex(CaptureLocation& place, int mesh, int vertex) const {
    place.mesh = frame_.rig->meshes[mesh].name;
    place.vertex = vertex;
    if (!jointed_ || vertex < 0) {
        return;
    }
    // A view may have split the vertices of a character's meshes, and a bake may have left some meshes out.
    const Rig& rig = frame_.isCrowd() ? *jointed_ : *frame_.rig;
    const auto from = rig.meshes.begin() + std::min<std::ptrdiff_t>(mesh, std::ssize(rig.meshes));
    const auto found = std::ranges::find(from, rig.meshes.end(), place.mesh, &Mesh::name);
    if (found != rig.meshes.end() && found->vertexCount() == frame_.rig->meshes[mesh].vertexCount()) {
        const Mesh& skinned = *found;
        const std::vector<std::string> labels = rig.nodeLabels();
        for (const Influence& influence : skinned.influences.of(vertex)) {
            place.joints.emplace_back(labels[skinned.joints[influence.joint].node], influence.weight);
        }
    }
}

CaptureLocation CapturePair::place(FrameStage stage, std::size_t item) const {
    CaptureLocation place;
    place.pixel = hasPoints(stage) ? pixelOf(points(Side::Reference, stage)[item])
                                   : glm::ivec2(item % frame_.size.x, item / frame_.size.x);
    int instance = -1;
    if (stage == FrameStage::Cloth) {
        const Cloth& cloth = frame_.cloth().track->cloth();
        std::size_t garment = 0;
        for (; item >= cloth.garments[garment].particles.size(); ++garment) {
            item -= cloth.garments[garment].particles.size();
        }
        place.mesh = cloth.settings.garments[garment].mesh;
        place.particle = static_cast<int>(item);
        const std::vector<std::string> labels = cloth.rig->nodeLabels();
        for (const Influence& influence : cloth.garments[garment].particles[item].influences) {
            if (influence.weight > 0) {
                place.joints.emplace_back(labels[cloth.attachments[garment].joints[influence.joint].node],
                                          influence.weight);
            }
        }
    } else if (stage == FrameStage::Vertices) {
        const Sampled& sampled = samples_[sampleOf(item)];
        instance = sampled.sample.instance;
        auto vertex = static_cast<int>(item - sampled.first);
        int mesh = sampled.sample.firstMesh;
        for (; vertex >= frame_.rig->meshes[mesh].vertexCount(); ++mesh) {
            vertex -= frame_.rig->meshes[mesh].vertexCount();
        }
        nameVertex(place, mesh, vertex);
    } else if (isCovered(item)) {
        const bool inReference = !captures_[0].ids.empty() && captures_[0].ids[item].covered();
        PixelId id = captures_[inReference ? 0 : 1].ids[item];
        if (id.vertex < 0 && !captures_[1].ids.empty() && id.sameObject(captures_[1].ids[item])) {
            id = captures_[1].ids[item]; // A baseline does not store vertices' numbers.
        }
        instance = id.instance;
        nameVertex(place, id.mesh, id.vertex);
    }
    place.instance = frame_.isCrowd() ? instance : -1;
    return place;
}

} // namespace rigkiln
