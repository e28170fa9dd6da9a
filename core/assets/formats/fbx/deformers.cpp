#include "core/assets/formats/fbx/deformers.h"

#include "core/assets/rig/pose.h"
#include "core/base/reject.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <ranges>

namespace rigkiln::fbx {

namespace {

template <class T>
PerVertex<T> flattened(const std::vector<std::vector<T>>& lists) {
    PerVertex<T> flat;
    for (const std::vector<T>& list : lists) {
        flat.items.insert(flat.items.end(), list.begin(), list.end());
        flat.endVertex();
    }
    return flat;
}

bool isPoint(double index, std::size_t pointCount) {
    return index >= 0 && index < static_cast<double>(pointCount);
}

/// Calls `visit(point, weight)` for a record's pairs. As authoring programs do, it passes over points that the mesh
/// lacks.
void forEachWeight(const Record& record, std::string_view weightsKey, std::size_t pointCount, auto visit) {
    const std::vector<double> indices = record["Indexes"].numbers();
    const std::vector<double> weights = record[weightsKey].numbers();
    if (indices.size() != weights.size() && !weights.empty()) {
        reject("a skin has {} indices and {} weights", indices.size(), weights.size());
    }
    for (const auto [index, weight] : std::views::zip(indices, weights)) {
        if (isPoint(index, pointCount)) {
            visit(static_cast<std::uint32_t>(index), static_cast<float>(std::clamp(weight, -1e30, 1e30)));
        }
    }
}

void readSkinningType(const Record& skin, Mesh& points) {
    const std::string_view type = skin["SkinningType"].text();
    points.dualWeight = type == "DualQuaternion" || type == "Blend" ? 1 : 0;
    if (type == "Blend") {
        points.dualMask.resize(points.positions.size());
        forEachWeight(skin, "BlendWeights", points.positions.size(), [&](std::uint32_t point, float weight) {
            points.dualMask[point] = weight > 0 ? std::min(weight, 1.0f) : 0;
        });
    }
}

glm::vec3 vectorAt(std::span<const double> numbers, std::size_t index) {
    return 3 * index + 2 < numbers.size() ? glm::make_vec3(&numbers[3 * index]) : glm::dvec3(0);
}

/// `percents` weigh the shape's points, if there is one for each. `deltas` has a list for each of the mesh's points.
void addDeltas(const Record& shape, std::uint32_t target, std::span<const double> percents, const glm::mat3& toModel,
               std::vector<std::vector<MorphDelta>>& deltas) {
    const std::vector<double> indices = shape["Indexes"].numbers();
    const std::vector<double> moves = shape["Vertices"].numbers();
    const std::vector<double> normals = shape["Normals"].numbers();
    if (moves.size() != 3 * indices.size()) {
        reject("a blend shape has {} indices and {} numbers", indices.size(), moves.size());
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const auto fraction = static_cast<float>(percents.size() == indices.size() ? percents[i] / 100 : 1);
        if (isPoint(indices[i], deltas.size())) {
            deltas[static_cast<std::size_t>(indices[i])].push_back(
                {target, toModel * vectorAt(moves, i) * fraction, vectorAt(normals, i) * fraction});
        }
    }
}

/// The matrix from a model's space to that of a cluster's bone, when they were bound.
glm::mat4 inverseBindOf(const Record& cluster, const Object& bone, int boneNode, int modelNode, const Rig& rig) {
    // Unlike the SDK's matrix of that name, the file's is just this.
    if (const std::vector<double> stored = cluster["Transform"].numbers(); stored.size() == 16) {
        return glm::make_mat4(stored.data());
    }
    const std::vector<glm::mat4> rest = worldMatrices(rig, restPose, 0);
    for (const Record* bound : {&cluster["TransformLink"], bone.bindMatrix}) {
        if (const std::vector<double> stored = bound != nullptr ? bound->numbers() : std::vector<double>();
            stored.size() == 16) {
            return glm::inverse(rest[0] * glm::mat4(glm::make_mat4(stored.data()))) * rest[modelNode];
        }
    }
    return glm::inverse(rest[boneNode]) * rest[modelNode];
}

} // namespace

void readSkin(const Object& model, const Object& geometry, const Models& models, Mesh& points, Rig& rig) {
    std::vector<const Object*> skins = geometry.childrenOf("Deformer", "Skin");
    skins.append_range(model.childrenOf("Deformer", "Skin")); // That is where FBX 6 hangs it.
    if (skins.size() > 1) {
        rig.note("unsupported-deformer", formatted("mesh \"{}\" has a second skin, which is left out", points.name));
    }
    if (skins.empty()) {
        return;
    }
    std::vector<std::vector<Influence>> influences(points.positions.size());
    for (const Object* cluster : skins[0]->childrenOf("Deformer", "Cluster")) {
        const std::vector<const Object*> bones = cluster->childrenOf("Model");
        if (bones.empty()) {
            rig.note("unsupported-deformer",
                     formatted("mesh \"{}\" has skin weights with no bone, which are left out", points.name));
            continue;
        }
        if ((*cluster->record)["Mode"].text() == "Additive") {
            rig.note("unsupported-deformer",
                     formatted("mesh \"{}\" has additive skin weights, which are taken as ordinary ones", points.name));
        }
        const auto joint = static_cast<std::uint32_t>(points.joints.size());
        const int node = models.nodeOf(*bones[0]);
        points.joints.push_back({node, inverseBindOf(*cluster->record, *bones[0], node, points.node, rig)});
        forEachWeight(*cluster->record, "Weights", influences.size(), [&](std::uint32_t point, float weight) {
            if (weight != 0) {
                influences[point].push_back({joint, weight});
            }
        });
    }
    if (!points.joints.empty()) {
        points.influences = flattened(influences);
        readSkinningType(*skins[0]->record, points);
    }
}

void BlendShapes::ShapeChannel::weigh(double percent, std::span<double> weights) const {
    const auto next = std::ranges::upper_bound(stops.begin() + 1, stops.end() - 1, percent, {}, &Stop::percent);
    const Stop& last = *(next - 1);
    const double fraction =
        next->percent > last.percent ? (percent - last.percent) / (next->percent - last.percent) : 0;
    for (const auto& [target, weight] : {std::pair(last.target, 1 - fraction), std::pair(next->target, fraction)}) {
        if (target >= 0) {
            weights[target] = weight;
        }
    }
}

void BlendShapes::addInlineShapes(const Object& model, const Object& geometry, const glm::mat3& toModel,
                                  std::vector<std::vector<MorphDelta>>& deltas, Mesh& points) {
    for (const Record& shape : geometry.record->children) {
        if (shape.name == "Shape") {
            const bool isOwn = geometry.property(shape.text()).present() ||
                               geometry.childOn(shape.text(), "AnimationCurveNode") != nullptr;
            const Object& owner = isOwn ? geometry : model;
            channels_.push_back({&owner, shape.text(), owner.number(shape.text()), {Stop(), {100, targetCount_}}});
            points.morphTargets.push_back({QString::fromUtf8(shape.text()).toStdString()});
            addDeltas(shape, targetCount_++, {}, toModel, deltas);
        }
    }
}

BlendShapes::BlendShapes(const Object& model, const Object& geometry, const Document& document,
                         const glm::mat3& toModel, Mesh& points) {
    std::vector<std::vector<MorphDelta>> deltas(points.positions.size());
    addInlineShapes(model, geometry, toModel, deltas, points);
    for (const Object* deformer : geometry.childrenOf("Deformer", "BlendShape")) {
        for (const Object* object : deformer->childrenOf("Deformer", "BlendShapeChannel")) {
            const std::vector<const Object*> shapes = object->childrenOf("Geometry", "Shape");
            const std::vector<double> full = (*object->record)["FullWeights"].numbers();
            // Blender keeps a weight for each of the shape's points there.
            const bool perPoint = shapes.size() == 1 && (full.size() != 1 || document.isFromBlender());
            // Maya puts its deformer's name in front.
            const std::string name =
                object->name.substr(object->name.starts_with(deformer->name + '.') ? deformer->name.size() + 1 : 0);
            ShapeChannel channel{object,
                                 "DeformPercent",
                                 object->number("DeformPercent", (*object->record)["DeformPercent"].number()),
                                 {Stop()}};
            for (std::size_t i = 0; i < shapes.size(); ++i, ++targetCount_) {
                const double percent = !perPoint && i < full.size() && std::isfinite(full[i]) ? full[i] : 100;
                channel.stops.push_back({percent, targetCount_});
                points.morphTargets.push_back(
                    {i + 1 == shapes.size() ? name : formatted("{} at {:g}%", name, percent)});
                addDeltas(*shapes[i]->record, targetCount_, perPoint ? std::span(full) : std::span<const double>(),
                          toModel, deltas);
            }
            if (!shapes.empty()) {
                std::ranges::stable_sort(channel.stops, {}, &Stop::percent);
                channels_.push_back(std::move(channel));
            }
        }
    }
    std::vector<double> weights(targetCount_);
    for (const ShapeChannel& channel : channels_) {
        channel.weigh(channel.storedPercent, weights);
    }
    for (int target = 0; target < targetCount_; ++target) {
        points.morphTargets[target].restWeight = static_cast<float>(weights[target]);
    }
    points.morphDeltas = targetCount_ > 0 ? flattened(deltas) : PerVertex<MorphDelta>();
}

void BlendShapes::addCrossings(const ShapeChannel& channel, const Animated& percent, std::vector<double>& times) {
    constexpr int steps = 16;
    std::vector<double> keys;
    percent.addKeyTimes(keys);
    std::ranges::sort(keys);
    for (const Stop& stop : std::span(channel.stops).subspan(1, channel.stops.size() - 2)) {
        for (const auto [from, to] : std::views::pairwise(keys)) {
            const auto isBelow = [&](double time) { return percent.at({time, (from + to) / 2}).x < stop.percent; };
            for (int step = 0; step < steps; ++step) {
                std::array ends{std::lerp(from, to, step / double{steps}),
                                std::lerp(from, to, (step + 1) / double{steps})};
                if (const bool startsBelow = isBelow(ends[0]); startsBelow != isBelow(ends[1])) {
                    for (int round = 0; round < 40; ++round) {
                        const double middle = (ends[0] + ends[1]) / 2;
                        ends[isBelow(middle) == startsBelow ? 0 : 1] = middle;
                    }
                    times.push_back(ends[0]);
                }
            }
        }
    }
}

std::optional<Channel> BlendShapes::channelIn(const Stack& stack) const {
    std::vector<Animated> percents;
    std::vector<double> times;
    for (const ShapeChannel& channel : channels_) {
        percents.emplace_back(stack.property(*channel.object, channel.property, glm::dvec3(channel.storedPercent)))
            .addKeyTimes(times);
        addCrossings(channel, percents.back(), times);
    }
    if (std::ranges::none_of(percents, &Animated::isSet)) {
        return std::nullopt;
    }
    const auto weigh = [&](Moment at, std::span<double> weights) {
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            channels_[i].weigh(percents[i].at(at).x, weights);
        }
    };
    return stack.fit({.property = Property::MorphWeights, .width = targetCount_}, weigh, std::move(times));
}

} // namespace rigkiln::fbx
