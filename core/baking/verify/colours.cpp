#include "core/baking/verify/colours.h"

#include "core/base/spread.h"

namespace rigkiln {
namespace {

/// The worst difference of a channel, as a part of white or of the brightest channel.
float colourError(const Vat& vat, const Mesh& baked, const FrameBlend& blend, const CacheSample& exact) {
    float worst = 0;
    float brightest = 1;
    for (int i = 0; i < std::min<std::int64_t>(baked.vertexCount(), std::ssize(exact.colours)); ++i) {
        if (exact.normals[i] != glm::vec3(0)) {
            const glm::vec3 played =
                vat.look(baked, i, blend).colour * (baked.colours.empty() ? glm::vec3(1) : baked.colours[i]);
            const glm::vec3 apart = glm::abs(played - glm::max(exact.colours[i], 0.0f));
            worst = std::max({worst, apart.r, apart.g, apart.b});
            brightest = std::max({brightest, exact.colours[i].r, exact.colours[i].g, exact.colours[i].b});
        }
    }
    return worst / brightest;
}

} // namespace

std::optional<Finding> findWrongColours(const Vat& vat, const Match& match) {
    constexpr float allowed = 0.02f;
    const Result<Skeleton> skeleton = match.source->skeleton();
    if (!skeleton || skeleton->colouredMeshes.empty() || !match.rigVertices.empty()) {
        return std::nullopt;
    }
    for (const auto& [clip, section] : std::views::zip(vat.descriptor.clips, match.sections)) {
        std::vector<float> times = match.source->keyTimes(section);
        times.push_back(0);
        for (const std::uint32_t index : spreadOver(std::ssize(times), 64)) {
            const Pose pose = evaluatePose(*skeleton->rig, section.clip, section.start() + times[index]);
            const FrameBlend blend = clip.framesAt(clip.duration > 0 ? times[index] / clip.duration : 0);
            for (const auto& [baked, mesh] : std::views::zip(vat.mesh->meshes, match.meshes)) {
                if (const float error = pose[mesh].cached && section.closing(times[index]) == 0
                                            ? colourError(vat, baked, blend, *pose[mesh].cached)
                                            : 0;
                    error > allowed) {
                    return Finding{"differs-from-rig",
                                   formatted("the colours of clip \"{}\" are {:.0f}% from the rig's at {:.3f} s",
                                             clip.name, 100 * error, times[index])};
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace rigkiln
