#include "core/export/probes.h"

namespace rigkiln {

std::vector<Probe> probePlaces(const VatShape& shape, std::size_t page) {
    constexpr int perFrame = 8;
    constexpr double golden = 0.6180339887498949; // Spreads the texels evenly, in step with no pattern of the mesh.
    const FrameRange frames = shape.pages[page].frames;
    const int used = shape.hasBones() ? shape.boneCount : shape.vertexCount;
    std::vector<Probe> probes;
    int count = 0;
    // Not symmetrical, so that frames in reverse order differ.
    for (const int percent : {10, 37, 58, 96}) {
        for (int i = 0; i < perFrame; ++i) {
            const auto texel = static_cast<int>(std::fmod(++count * golden, 1.0) * used);
            for (int stream = 0; stream < shape.streamCount; ++stream) {
                probes.push_back({stream, frames.first + frames.count * percent / 100, texel});
            }
        }
    }
    return probes;
}

Result<std::vector<glm::vec3>> takeProbes(const Baker& baker, const TexelCoding& coding, std::size_t page) {
    std::vector<glm::vec3> values;
    FrameBlock block;
    int posed = -1;
    for (const Probe& probe : probePlaces(baker.shape(), page)) {
        if (std::exchange(posed, probe.frame) != probe.frame) {
            RK_CHECK(baker.pose({probe.frame, 1}, block));
            coding.encode(block);
            coding.round(block);
        }
        values.emplace_back(glm::inverse(toStored(baker.shape(), probe.stream)) *
                            block.texel(probe.stream, 0, probe.texel));
    }
    return values;
}

} // namespace rigkiln
