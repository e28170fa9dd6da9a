#include "core/baking/sources/animation_source.h"

#include "core/base/text.h"

namespace rigkiln {

void AnimationSource::setRest(std::array<VertexPlanes, 3> streams) {
    rest_ = std::move(streams);
    for (std::size_t i = 0; i < vertexCount(); ++i) {
        restBounds_.add(rest_[0].at(i));
    }
}

Result<ClipSection> AnimationSource::sectionOf(const VatClip& clip, RootMotion rootMotion) const {
    RK_TRY(index, clip.name == restLabel ? restPose : findName(clipLabels(), clip.name, "clip"));
    RK_TRY(root, clip.root.empty() ? -1 : findName(nodeLabels(), clip.root, "joint"));
    return ClipSection{index,       {clip.start, clip.start + clip.duration}, root,
                       clip.closed, rootMotion == RootMotion::Extract,        clip.loops};
}

Snapshot AnimationSource::snapshot(const Instant& instant, std::span<const int> vertices) const {
    FrameBlock block;
    sample({&instant, 1}, block, 0);
    Snapshot taken{.nodes = nodeMatrices(instant)};
    for (const int vertex : vertices) {
        std::array<glm::vec3, 3>& own = taken.vertices.emplace_back();
        for (int stream = 0; stream < (hasTangents() ? 3 : 2); ++stream) {
            own[stream] = rest(stream).at(vertex) + glm::vec3(block.texel(stream, 0, vertex));
        }
    }
    return taken;
}

std::vector<Instant> instantsOf(const VatDescriptor& descriptor, std::span<const ClipSection> sections,
                                FrameRange frames) {
    std::vector<Instant> instants;
    for (int frame = frames.first; frame < frames.end(); ++frame) {
        const std::size_t index = descriptor.clipOf(frame);
        const VatClip& clip = descriptor.clips[index];
        instants.push_back({&sections[index], clip.timeOf(frame - clip.frames.first, sections[index].duration())});
    }
    return instants;
}

} // namespace rigkiln
