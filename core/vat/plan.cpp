#include "core/vat/plan.h"

#include "core/base/text.h"
#include "core/cloth/cloth.h"
#include "core/rig/pose.h"

#include <algorithm>

namespace rigkiln {
namespace {

Result<std::vector<int>> chooseClips(std::span<const std::string> labels, std::span<const std::string> wanted) {
    std::vector<int> chosen;
    for (const std::string& label : wanted.empty() ? labels : wanted) {
        RK_TRY(index, findName(labels, label, "clip"));
        if (!std::ranges::contains(chosen, index)) {
            chosen.push_back(index);
        }
    }
    return chosen;
}

bool wantsTangents(const Rig& rig, Switch setting) {
    const auto normalMapped = [&](const Mesh& mesh) { return rig.materials[mesh.material].normalTexture >= 0; };
    return setting == Switch::Auto ? std::ranges::any_of(rig.meshes, normalMapped) : setting == Switch::On;
}

} // namespace

Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings, std::shared_ptr<const Cloth> cloth) {
    if (rig.clips.empty() && !cloth) {
        return fail("\"{}\" has no clips to bake; add an animation file", rig.name);
    }
    RK_TRY(chosen, chooseClips(clipLabels(rig.clips), settings.clips));
    return planBake(rig, settings, chosen.empty() ? std::vector{restPose} : chosen, std::move(cloth));
}

Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings, std::span<const int> clips,
                          std::shared_ptr<const Cloth> cloth) {
    RK_CHECK(validate(settings));
    const std::vector<std::string> labels = clipLabels(rig.clips);
    for (std::size_t i = 0; cloth && i < cloth->garments.size(); ++i) {
        const Garment& garment = cloth->garments[i];
        if (cloth->attachments[i].slack >= unlimited && garment.parameters.pull == 0 &&
            !std::ranges::contains(garment.particles, 0.0f, &Particle::inverseMass)) {
            return fail("cloth \"{}\" would fall for ever; give it pins, a pull or a max distance before baking",
                        cloth->settings.garments[i].mesh);
        }
    }
    RK_TRY(layout, chooseLayout(rig.vertexCount(), settings.maxSize));
    VatShape shape{.format = settings.format,
                   .fps = settings.fps,
                   .vertexCount = static_cast<int>(rig.vertexCount()),
                   .streamCount = wantsTangents(rig, settings.tangents) ? 3 : 2,
                   .layout = layout};
    const float restSeconds = cloth ? restClothSeconds : 0;
    std::vector<FrameRange> ranges;
    for (const int index : clips) {
        VatClip clip{.name = index == restPose ? std::string(restLabel) : labels[index],
                     .duration = index == restPose ? restSeconds : rig.clips[index].duration};
        const std::int64_t count = frameCountFor(clip.duration, settings.fps);
        if (shape.frameCount() + count > maxFrames) {
            return fail(
                "clip \"{}\" ({} s) takes the bake past the limit of {} frames; lower the rate or bake fewer clips",
                clip.name, clip.duration, grouped(maxFrames));
        }
        if (cloth && clip.duration > ClothScene::longestTime / 2) {
            return fail("clip \"{}\" is too long to bake with cloth; the limit is {} seconds", clip.name,
                        ClothScene::longestTime / 2);
        }
        clip.frames = ranges.emplace_back(shape.frameCount(), static_cast<int>(count));
        shape.clips.push_back(std::move(clip));
    }
    shape.pages = paginate(ranges, settings.maxSize / layout.rowsPerFrame);
    return BakePlan{std::move(shape), {clips.begin(), clips.end()}, std::move(cloth)};
}

} // namespace rigkiln
