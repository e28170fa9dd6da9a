#include "core/assets/rig/subdivide.h"

#include "core/base/maths.h"

#include <map>

namespace rigkiln {
namespace {

void addMiddleInfluences(Mesh& mesh, std::uint32_t a, std::uint32_t b) {
    std::vector<Influence> halves;
    for (const std::uint32_t end : {a, b}) {
        for (std::uint32_t i = mesh.influences.first[end]; i < mesh.influences.first[end + 1]; ++i) {
            const auto [joint, weight] = mesh.influences.items[i];
            const auto same =
                mesh.isPointSkinned() ? halves.end() : std::ranges::find(halves, joint, &Influence::joint);
            (same == halves.end() ? halves.emplace_back(joint) : *same).weight += weight / 2;
            if (mesh.isPointSkinned()) {
                mesh.points.push_back(mesh.points[i]);
            }
        }
    }
    if (!mesh.isPointSkinned()) {
        std::ranges::stable_sort(halves, std::greater(), &Influence::weight);
    }
    mesh.influences.items.append_range(halves);
    mesh.influences.endVertex();
}

void addMiddleMorphs(Mesh& mesh, std::uint32_t a, std::uint32_t b) {
    std::map<std::uint32_t, MorphDelta> byTarget;
    for (const std::uint32_t end : {a, b}) {
        for (const auto& [target, position, normal] : mesh.morphDeltas.of(end)) {
            MorphDelta& mean = byTarget.try_emplace(target, target).first->second;
            mean.position += position / 2.0f;
            mean.normal += normal / 2.0f;
        }
    }
    mesh.morphDeltas.items.append_range(std::views::values(byTarget));
    mesh.morphDeltas.endVertex();
}

void addMiddle(Mesh& mesh, std::uint32_t a, std::uint32_t b) {
    const auto addMean = [a, b](auto& stream) {
        if (!stream.empty()) {
            stream.push_back((stream[a] + stream[b]) / 2.0f);
        }
    };
    std::apply(
        [&](auto&... streams) { (addMean(streams), ...); },
        std::tie(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.colours, mesh.alphas, mesh.dualMask));
    std::ranges::for_each(mesh.furtherUvs, addMean);
    // A point skin's normal is in the space of the vertex's first joint, which is that of `a`.
    const bool sharesSpace = !mesh.isPointSkinned() || mesh.influences.of(a)[0].joint == mesh.influences.of(b)[0].joint;
    mesh.normals.back() = sharesSpace ? unitOr(mesh.normals.back(), mesh.normals[a]) : mesh.normals[a];
    if (!mesh.tangents.empty()) {
        mesh.tangents.back() = {unitOr(mesh.tangents.back(), mesh.tangents[a]), mesh.tangents[a].w};
    }
    addMiddleInfluences(mesh, a, b);
    if (mesh.morphDeltas.first.size() > 1) {
        addMiddleMorphs(mesh, a, b);
    }
}

} // namespace

Mesh subdivided(Mesh mesh) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
    const auto middleOf = [&](std::uint32_t a, std::uint32_t b) {
        const auto [entry, isNew] = middles.try_emplace(std::minmax(a, b), mesh.positions.size());
        if (isNew) {
            addMiddle(mesh, a, b);
        }
        return entry->second;
    };
    const std::vector<std::uint32_t> coarse = std::exchange(mesh.indices, {});
    for (std::size_t i = 0; i < coarse.size(); i += 3) {
        const auto [a, b, c] = std::tuple(coarse[i], coarse[i + 1], coarse[i + 2]);
        const auto [ab, bc, ca] = std::array{middleOf(a, b), middleOf(b, c), middleOf(c, a)};
        mesh.indices.insert(mesh.indices.end(), {a, ab, ca, b, bc, ab, c, ca, bc, ab, bc, ca});
    }
    mesh.pointNumbers.clear();
    return mesh;
}

} // namespace rigkiln
