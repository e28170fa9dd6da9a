#include "core/playback/frame/curvature.h"

namespace rigkiln {
std::vector<float> curvatures(const PosedMesh& posed, std::span<const std::uint32_t> indices) {
    std::vector<glm::vec2> sums(posed.positions.size());
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::uint32_t from = indices[i];
        const std::uint32_t to = indices[i % 3 == 2 ? i - 2 : i + 1];
        const glm::vec2 edge(glm::distance(posed.normals[from], posed.normals[to]),
                             glm::distance(posed.positions[from], posed.positions[to]));
        sums[from] += edge;
        sums[to] += edge;
    }
    return {std::from_range, sums | std::views::transform([](glm::vec2 sum) { return sum.y > 0 ? sum.x / sum.y : 0; })};
}

std::vector<std::vector<float>> curvaturesOf(const Frame& frame) {
    if (!frame.hasSkin()) {
        return {};
    }
    const Rig& rig = *frame.rig;
    // A bake's meshes are in the world's units as they are.
    const std::vector<PosedMesh> posed = frame.isCrowd() ? std::vector<PosedMesh>() : deformRig(rig, evaluatePose(rig));
    std::vector<std::vector<float>> all;
    all.reserve(rig.meshes.size());
    for (const Mesh& mesh : rig.meshes) {
        all.push_back(
            curvatures(posed.empty() ? PosedMesh{mesh.positions, mesh.normals} : posed[all.size()], mesh.indices));
    }
    return all;
}

} // namespace rigkiln
