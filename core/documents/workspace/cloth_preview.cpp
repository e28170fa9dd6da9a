#include "core/documents/workspace/cloth_preview.h"

#include "core/assets/rig/frame_times.h"
#include "core/baking/bake/loops.h"
#include "core/baking/sources/cloth_source.h"

namespace rigkiln {

Result<ClothPreview> ClothPreview::of(const std::shared_ptr<const Cloth>& cloth, const BakeSettings& bake, int clip,
                                      const Progress& progress) {
    // Only what decides a clip's section is kept, with the least rate and the largest page, so that nothing else can
    // fail.
    BakeSettings settings{.fps = 1e-6f, .maxSize = maxTextureSize, .tangents = Switch::Off};
    std::tie(settings.meshes, settings.ranges, settings.loop, settings.clipLoops, settings.closeLoops,
             settings.rootJoint) =
        std::tie(bake.meshes, bake.ranges, bake.loop, bake.clipLoops, bake.closeLoops, bake.rootJoint);
    const auto simulate = [&]() -> Result<std::shared_ptr<const ClothClip>> {
        RK_TRY(plan, planBake({*cloth->rig, cloth}, settings, std::array{clip}));
        RK_TRY(sections, chooseSections(plan));
        return clothOfSection(*cloth, plan.source->unsimulated(), sections[0], progress);
    };
    RK_TRY(baked, simulate());
    settings.ranges.clear();
    RK_TRY(whole, bake.ranges.empty() ? baked : simulate());
    ClothPreview preview;
    preview.baked_ = baked;
    preview.whole_ = whole;
    return preview;
}

std::vector<glm::vec3> ClothPreview::particlesAt(float time) const {
    const float held = std::min(time, whole_->duration);
    const ClothClip& own =
        held >= baked_->start - 1e-5f && held <= baked_->start + baked_->duration + 1e-5f ? *baked_ : *whole_;
    return own.particlesAt(held - own.start);
}

std::vector<ClothStrain> ClothPreview::strainsOver(int count) const {
    std::vector<ClothStrain> parts(count);
    const auto samples = static_cast<int>(baked_->strains.size());
    for (int sample = 0; sample < samples; ++sample) {
        const float time = baked_->start + frameTime(sample, samples, baked_->duration);
        const float place = whole_->duration > 0 ? time / whole_->duration * static_cast<float>(count) : 0;
        parts[std::min(static_cast<int>(place), count - 1)].add(baked_->strains[sample]);
    }
    return parts;
}

} // namespace rigkiln
