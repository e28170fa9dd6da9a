#include "core/scene/casting.h"

#include "core/base/text.h"
#include "core/cloth/cloth.h"
#include "core/samples/samples.h"
#include "core/vat/bake.h"

namespace rigkiln {

namespace {

/// Where `vat` has each wanted clip; nothing if it lacks one.
std::optional<std::vector<int>> findClips(const Vat& vat, const Audition& wanted) {
    std::vector<int> found;
    for (const int clip : wanted.clips) {
        const std::string_view label = clip == restPose ? restLabel : wanted.asset.clipLabels[clip];
        const auto place = std::ranges::find(vat.shape.clips, label, &VatClip::name);
        if (place == vat.shape.clips.end()) {
            return std::nullopt;
        }
        found.push_back(static_cast<int>(place - vat.shape.clips.begin()));
    }
    return found;
}

Result<Performer> chooseBake(const Audition& wanted, std::span<const std::shared_ptr<const Vat>> bakes) {
    if (wanted.asset.vat && !std::ranges::contains(wanted.clips, restPose)) {
        return Performer{wanted.asset.vat, wanted.clips};
    }
    for (const std::shared_ptr<const Vat>& vat : bakes) {
        if (vat && vat->recipe == recipeOf(wanted.bake) && findClips(*vat, wanted)) {
            return Performer{vat, *findClips(*vat, wanted)};
        }
    }
    RK_TRY(vat, bakeInMemory(*wanted.asset.rig, wanted.bake, wanted.clips, wanted.cloth));
    std::vector<int> clips = *findClips(vat, wanted);
    return Performer{std::make_shared<Vat>(std::move(vat)), std::move(clips)};
}

/// Whether an instance may be posed from its joints in place of the bake. It may not where that would hide what the
/// bake has of its own.
bool playsAsItsRig(const Vat& vat, const Audition& wanted) {
    const BakeSettings& bake = wanted.bake;
    const bool edited = !bake.meshes.empty() || !bake.ranges.empty() || bake.rootMotion == RootMotion::Extract ||
                        std::ranges::any_of(vat.shape.clips, &VatClip::closed);
    return !wanted.asset.vat && !wanted.cloth && wanted.damages.empty() && !vat.shape.hasBones() && !edited;
}

/// The scene's settings, without those that name parts of its own rig.
BakeSettings forAnotherRig(BakeSettings bake) {
    bake.meshes.clear();
    bake.ranges.clear();
    bake.rootJoint.clear();
    return bake;
}

Result<LoadedExtra> loadExtra(const Extra& extra, const Scene& scene, std::span<const LoadedExtra> earlier) {
    const auto same = std::ranges::find(earlier, extra.source, &LoadedExtra::source);
    LoadedExtra loaded = same != earlier.end() ? *same : LoadedExtra{extra.source};
    if (!loaded.performer) {
        RK_TRY(asset, loadAsset({.source = extra.source}));
        loaded.look = prepareLook(*asset.rig);
        RK_TRY(cloth, setUpCloth(asset.rig, sampleScene(extra.source).value_or(Scene()).cloth));
        loaded.cloth = cloth;
        loaded.asset = std::move(asset);
    }
    const Asset& asset = loaded.asset;
    const Result<std::shared_ptr<const Performer>> performer =
        chooseClips(asset,
                    extra.clips.empty() ? std::vector{asset.clipLabels.empty() ? restPose : 0} : std::vector<int>(),
                    extra.clips)
            .and_then([&](const std::vector<int>& clips) {
                return audition({asset, loaded.look.textures, loaded.cloth, clips, forAnotherRig(scene.bake),
                                 scene.crowd.lodError > 0, scene.damages},
                                std::array{loaded.performer ? loaded.performer->sound : nullptr}, loaded.performer);
            });
    if (!performer) {
        return fail("{}: {}", extra.source, performer.error().message);
    }
    loaded.performer = *performer;
    return loaded;
}

} // namespace

Result<std::vector<int>> chooseClips(const Asset& asset, std::vector<int> first, std::span<const std::string> labels) {
    for (const std::string& label : labels) {
        RK_TRY(clip, findName(asset.clipLabels, label, "clip"));
        if (!std::ranges::contains(first, clip)) {
            first.push_back(clip);
        }
    }
    if (std::ssize(first) > CrowdSettings::mostClips) {
        return fail("a character in a crowd may play {} clips at most, not {}", CrowdSettings::mostClips, first.size());
    }
    if (asset.vat && first.size() > 1 && first[0] == restPose) {
        return fail("a bake cannot play its rest pose together with its clips");
    }
    return first;
}

Result<std::shared_ptr<const Performer>> audition(const Audition& wanted,
                                                  std::span<const std::shared_ptr<const Vat>> bakes,
                                                  const std::shared_ptr<const Performer>& earlier) {
    RK_TRY(performer, chooseBake(wanted, bakes));
    if (earlier && earlier->sound == performer.vat && earlier->damages == wanted.damages &&
        earlier->clips == performer.clips && earlier->standIns.has_value() == wanted.simplify) {
        return earlier;
    }
    performer.textures = wanted.textures;
    performer.sound = performer.vat;
    performer.damages = wanted.damages;
    if (!wanted.damages.empty()) {
        RK_TRY(broken, damaged(*performer.sound, wanted.damages));
        performer.vat = std::make_shared<Vat>(std::move(broken));
    }
    performer.rig = playsAsItsRig(*performer.vat, wanted) ? wanted.asset.rig : nullptr;
    performer.rigClips = wanted.clips;
    return makePerformer(std::move(performer), wanted.simplify);
}

Result<std::vector<LoadedExtra>> loadExtras(const Scene& scene, std::span<const LoadedExtra> earlier) {
    std::vector<LoadedExtra> extras;
    for (const Extra& extra : scene.crowd.extras) {
        RK_TRY(loaded, loadExtra(extra, scene, earlier));
        extras.push_back(std::move(loaded));
    }
    return extras;
}

Crowd placeCast(const Cast& cast, const CrowdSettings& settings, float size) {
    std::vector<RoleSpec> roles;
    for (const auto& performer : cast.performers) {
        // Something flat still needs a height to be measured by.
        RoleSpec& role = roles.emplace_back(
            RoleSpec{.height = std::max({performer->restBounds.size().y, performer->size() / 100, 1e-15f})});
        for (int clip = 0; clip < std::ssize(performer->clips); ++clip) {
            role.durations.push_back(performer->clip(clip).duration);
        }
        if (roles.size() > 1) {
            const Extra& extra = settings.extras[roles.size() - 2];
            role.share = extra.share;
            role.scale = extra.height * roles[0].height / role.height;
        }
    }
    return placeCrowd(settings, roles, size);
}

} // namespace rigkiln
