#include "core/assets/formats/fbx/deformers.h"

#include "core/base/reject.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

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

/// Calls `visit(point, weight)` for a record's pairs.
void forEachWeight(const Record& record, std::string_view weightsKey, std::size_t pointCount, auto visit) {
    const std::vector<double> indices = record["Indexes"].numbers();
    const std::vector<double> weights = record[weightsKey].numbers();
    if (indices.size() != weights.size()) {
        reject("a skin has {} indices and {} weights", indices.size(), weights.size());
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
        visit(indexInto(indices[i], pointCount, "a skin's point"),
              static_cast<float>(std::clamp(weights[i], -1e30, 1e30)));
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
void addDeltas(const Object& shape, std::uint32_t target, std::span<const double> percents, const glm::mat3& toModel,
               std::vector<std::vector<MorphDelta>>& deltas) {
    const std::vector<double> indices = (*shape.record)["Indexes"].numbers();
    const std::vector<double> moves = (*shape.record)["Vertices"].numbers();
    const std::vector<double> normals = (*shape.record)["Normals"].numbers();
    if (moves.size() != 3 * indices.size()) {
        reject("blend shape \"{}\" has {} indices and {} numbers", shape.name, indices.size(), moves.size());
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const auto fraction = static_cast<float>(percents.size() == indices.size() ? percents[i] / 100 : 1);
        deltas[indexInto(indices[i], deltas.size(), "a blend shape's point")].push_back(
            {target, toModel * vectorAt(moves, i) * fraction, vectorAt(normals, i) * fraction});
    }
}

} // namespace

std::uint32_t indexInto(double index, std::size_t count, std::string_view what) {
    if (!(index >= 0 && index < static_cast<double>(count))) {
        reject("{} is number {}, but there are only {}", what, index, count);
    }
    return static_cast<std::uint32_t>(index);
}

void readSkin(const Object& geometry, const Models& models, Mesh& points, Rig& rig) {
    const std::vector<const Object*> skins = geometry.childrenOf("Deformer", "Skin");
    if (skins.size() > 1 || !geometry.childrenOf("Deformer", "VertexCacheDeformer").empty()) {
        rig.note("unsupported-deformer",
                 formatted("mesh \"{}\" has a vertex cache or a second skin, which is left out", points.name));
    }
    if (skins.empty()) {
        return;
    }
    std::vector<std::vector<Influence>> influences(points.positions.size());
    for (const Object* cluster : skins[0]->childrenOf("Deformer", "Cluster")) {
        const std::vector<const Object*> bones = cluster->childrenOf("Model");
        // Unlike the SDK's matrix of that name, the file's leads from the model's space to the bone's.
        const std::vector<double> toBone = (*cluster->record)["Transform"].numbers();
        if (bones.empty() || toBone.size() != 16) {
            rig.note("unsupported-deformer",
                     formatted("mesh \"{}\" has skin weights with no bone or no bind pose, which are left out",
                               points.name));
            continue;
        }
        if ((*cluster->record)["Mode"].text() == "Additive") {
            rig.note("unsupported-deformer",
                     formatted("mesh \"{}\" has additive skin weights, which are taken as ordinary ones", points.name));
        }
        const auto joint = static_cast<std::uint32_t>(points.joints.size());
        points.joints.push_back({models.nodeOf(*bones[0]), glm::make_mat4(toBone.data())});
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

BlendShapes::BlendShapes(const Object& geometry, const Document& document, const glm::mat3& toModel, Mesh& points) {
    std::vector<std::vector<MorphDelta>> deltas(points.positions.size());
    for (const Object* deformer : geometry.childrenOf("Deformer", "BlendShape")) {
        for (const Object* object : deformer->childrenOf("Deformer", "BlendShapeChannel")) {
            const std::vector<const Object*> shapes = object->childrenOf("Geometry", "Shape");
            const std::vector<double> full = (*object->record)["FullWeights"].numbers();
            // Blender keeps a weight for each of the shape's points there.
            const bool perPoint = shapes.size() == 1 && (full.size() != 1 || document.isFromBlender());
            // Maya puts its deformer's name in front.
            const std::string name =
                object->name.substr(object->name.starts_with(deformer->name + '.') ? deformer->name.size() + 1 : 0);
            ShapeChannel channel{
                object, object->number("DeformPercent", (*object->record)["DeformPercent"].number()), {Stop()}};
            for (std::size_t i = 0; i < shapes.size(); ++i, ++targetCount_) {
                const double percent = !perPoint && i < full.size() && std::isfinite(full[i]) ? full[i] : 100;
                channel.stops.push_back({percent, targetCount_});
                points.morphTargets.push_back(
                    {i + 1 == shapes.size() ? name : formatted("{} at {:g}%", name, percent)});
                addDeltas(*shapes[i], targetCount_, perPoint ? std::span(full) : std::span<const double>(), toModel,
                          deltas);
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

std::optional<Channel> BlendShapes::channelIn(const Stack& stack) const {
    std::vector<Animated> percents;
    std::vector<double> times;
    for (const ShapeChannel& channel : channels_) {
        percents.emplace_back(stack.property(*channel.object, "DeformPercent", glm::dvec3(channel.storedPercent)))
            .addKeyTimes(times);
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
