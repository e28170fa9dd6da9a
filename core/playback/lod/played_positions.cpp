#include "core/playback/lod/played_positions.h"

namespace rigkiln {

PlayedPositions::PlayedPositions(const Vat& vat, std::span<const int> clips) {
    constexpr std::size_t maxVertexFrames = 2'000'000; // This many take a few seconds to measure.
    for (const int clip : clips) {
        const FrameRange range = vat.descriptor.clips[clip].frames;
        const std::size_t step = 1 + range.count * clips.size() * vat.mesh->vertexCount() / maxVertexFrames;
        for (int frame = 0; frame < range.count; ++frame) {
            bakeFrames_.emplace_back(range.first + frame, frame % step == 0);
        }
    }
    frames.resize(std::ranges::count(std::views::values(bakeFrames_), true));
    for (const Mesh& mesh : vat.mesh->meshes) {
        addMesh(vat, mesh);
    }
}

void PlayedPositions::addMesh(const Vat& vat, const Mesh& mesh) {
    const std::uint32_t start = starts.back();
    std::vector<std::uint32_t> ownTwins = firstAtSamePlace(mesh.positions);
    std::vector<glm::vec3> positions;
    for (std::size_t keptCount = 0; const auto& [frame, isKept] : bakeFrames_) {
        positions.clear();
        vat.appendPositions(mesh, frame, positions);
        if (isKept) {
            frames[keptCount++].append_range(positions);
        }
        const std::span lastKept = std::span(frames[keptCount - 1]).subspan(start);
        for (std::uint32_t i = 0; i < ownTwins.size(); ++i) {
            ownTwins[i] = positions[ownTwins[i]] == positions[i] ? ownTwins[i] : i;
            stray = std::max(stray, glm::distance(positions[i], lastKept[i]));
        }
    }
    twins.append_range(std::views::transform(ownTwins, [start](std::uint32_t twin) { return start + twin; }));
    starts.push_back(static_cast<std::uint32_t>(twins.size()));
}

} // namespace rigkiln
