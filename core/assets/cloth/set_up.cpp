#include "core/assets/cloth/cloth.h"
#include "core/assets/cloth/cloth_clip.h"
#include "core/assets/cloth/garment_builder.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

/// The floor is at 0 for a rig that stands there, give or take its soles, and otherwise under its lowest point. Cloth
/// that hangs lower than all else is not standing on anything, so it has a floor only at 0, if it is clear above that.
float findFloor(const Cloth& cloth, std::span<const PosedMesh> rest) {
    const Box whole = boundsOf(rest);
    const float soles = 0.03f * whole.diagonal();
    Box body;
    std::ranges::for_each(cloth.body, [&](int mesh) { body.add(boundsOf(rest[mesh].positions)); });
    if (body.min.y > whole.min.y + soles) {
        return whole.min.y > soles ? 0 : -unlimited;
    }
    return std::abs(whole.min.y) < soles ? 0 : whole.min.y;
}

Result<> checkClipNames(const Rig& rig, const ClothScene& settings) {
    const std::vector<std::string> labels = clipLabels(rig.clips);
    for (const auto& [clip, conditions] : settings.clips) {
        RK_CHECK(findName(labels, clip, "clip"));
        if (!conditions.after.empty()) {
            RK_CHECK(findName(labels, conditions.after, "clip"));
        }
    }
    return {};
}

} // namespace

Result<std::shared_ptr<const Cloth>> setUpCloth(std::shared_ptr<const Rig> rig, const ClothScene& settings) {
    RK_CHECK(validate(settings));
    if (settings.garments.empty()) {
        return nullptr;
    }
    if (rig->hasCaches()) {
        return fail("\"{}\" is a cache, which is simulated already and cannot be given cloth", rig->name);
    }
    RK_CHECK(checkClipNames(*rig, settings));
    const std::vector<PosedMesh> rest = deformRig(*rig, evaluatePose(*rig));
    auto cloth = std::make_shared<Cloth>(
        Cloth{.rig = std::move(rig), .settings = settings, .simulated = std::make_shared<ClothClips>()});
    for (int mesh = 0; mesh < std::ssize(rest); ++mesh) {
        if (!settings.moves(cloth->rig->meshes[mesh].name)) {
            cloth->body.push_back(mesh);
        }
    }
    const float floor = settings.floor.value_or(findFloor(*cloth, rest));
    std::ranges::stable_sort(cloth->settings.garments, {}, &ClothSettings::layer);
    for (const ClothSettings& garment : cloth->settings.garments) {
        RK_CHECK(addGarment(*cloth, garment, rest));
        cloth->attachments.back().floor = garment.hitsGround ? floor : -unlimited;
    }
    cloth->origin = boundsOf(cloth->attachments[0].rest).centre();
    return cloth;
}

} // namespace rigkiln
