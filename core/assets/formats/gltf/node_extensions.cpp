#include "core/assets/formats/gltf/node_extensions.h"

#include "core/assets/formats/gltf/accessor.h"

#include <algorithm>
#include <ranges>

namespace rigkiln::gltf {

namespace {

Json instanceAttributes(const Json& node) {
    return node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
}

std::optional<RotationConstraint> readConstraint(const Json& description, std::span<const int> nodes) {
    using Kind = RotationConstraint::Kind;
    for (const auto& [kind, key] : {std::pair(Kind::Rotation, "rotation"), {Kind::Roll, "roll"}, {Kind::Aim, "aim"}}) {
        const Json own = description[key];
        if (!own.present()) {
            continue;
        }
        // The axis is "X" for a roll, and "PositiveX" or "NegativeX" for an aim.
        const std::string axis = own[kind == Kind::Aim ? "aimAxis" : "rollAxis"].textOr("X");
        if (axis.empty() || axis.back() < 'X' || axis.back() > 'Z') {
            reject("{} has the axis \"{}\"", own.place(), axis);
        }
        return RotationConstraint{.kind = kind,
                                  .source = nodes[own["source"].index(nodes.size())],
                                  .axis = glm::mat3(axis.starts_with("Negative") ? -1 : 1)[axis.back() - 'X'],
                                  .weight = std::clamp(own["weight"].numberOr(1), 0.0f, 1.0f)};
    }
    return std::nullopt;
}

} // namespace

std::int64_t instanceCount(Document& document, const Json& node) {
    const Json attributes = instanceAttributes(node);
    return attributes.keys().empty() ? 1 : Accessor(document, attributes[attributes.keys()[0]]).count();
}

std::vector<int> addInstanceNodes(Document& document, const Json& node, int parent, Rig& rig) {
    const Json attributes = instanceAttributes(node);
    const std::size_t count = attributes.keys().empty() ? 0 : instanceCount(document, node);
    const auto read = [&](const char* name, std::initializer_list<float> fallback) {
        std::vector<float> values(std::from_range, std::views::repeat(fallback, count) | std::views::join);
        if (attributes[name].present()) {
            const Accessor accessor(document, attributes[name]);
            accessor.require(static_cast<int>(fallback.size()));
            if (std::cmp_not_equal(accessor.count(), count)) {
                reject("{} has {} elements for {} instances", attributes[name].place(), accessor.count(), count);
            }
            values = accessor.floats();
        }
        return values;
    };
    const std::vector<float> t = read("TRANSLATION", {0, 0, 0});
    const std::vector<float> r = read("ROTATION", {0, 0, 0, 1});
    const std::vector<float> s = read("SCALE", {1, 1, 1});
    std::vector<int> added;
    for (std::size_t i = 0; i < count; ++i) {
        added.push_back(static_cast<int>(rig.nodes.size()));
        rig.nodes.push_back({formatted("{} (instance {})", rig.nodes[parent].name, i),
                             parent,
                             {{t[3 * i], t[3 * i + 1], t[3 * i + 2]},
                              glm::normalize(glm::quat(r[4 * i + 3], r[4 * i], r[4 * i + 1], r[4 * i + 2])),
                              {s[3 * i], s[3 * i + 1], s[3 * i + 2]}}});
    }
    return added;
}

void readConstraints(Document& document, std::span<const int> nodes, Rig& rig) {
    std::map<int, RotationConstraint> waiting;
    for (const auto& [description, node] : std::views::zip(document.list("nodes"), nodes)) {
        if (const auto constraint =
                readConstraint(description["extensions"]["VRMC_node_constraint"]["constraint"], nodes)) {
            (waiting[node] = *constraint).node = node;
        }
    }
    const auto isSettled = [&](int node, bool withAncestors) {
        for (; node >= 0 && !waiting.contains(node); node = withAncestors ? rig.nodes[node].parent : -1) {
        }
        return node < 0;
    };
    while (!waiting.empty()) {
        const auto next = std::ranges::find_if(waiting, [&](const auto& entry) {
            const bool aims = entry.second.kind == RotationConstraint::Kind::Aim;
            return isSettled(entry.second.source, aims) && (!aims || isSettled(rig.nodes[entry.first].parent, true));
        });
        if (next == waiting.end()) {
            reject("the constraint of \"{}\" depends on itself", rig.nodes[waiting.begin()->first].name);
        }
        rig.constraints.push_back(next->second);
        waiting.erase(next);
    }
}

Visibility::Visibility(Document& document, std::span<const int> nodes, Rig& rig)
    : rig_(rig), isVisible_(rig.nodes.size(), true), animated_(rig) {
    for (const auto& [description, node] : std::views::zip(document.list("nodes"), nodes)) {
        isVisible_[node] = description["extensions"]["KHR_node_visibility"]["visible"].flagOr(true);
    }
}

void Visibility::addKeys(int node, const Channel& keys) {
    animated_.addKeys(node, rig_.clips.size() - 1, keys);
}

void Visibility::apply() {
    for (Mesh& mesh : rig_.meshes) {
        for (int node = mesh.node; node >= 0; node = rig_.nodes[node].parent) {
            if (animated_.hasKeys(node)) {
                animated_.hideWith(mesh, node, isVisible_[node]);
            } else {
                mesh.isHidden |= !isVisible_[node];
            }
        }
    }
}

} // namespace rigkiln::gltf
