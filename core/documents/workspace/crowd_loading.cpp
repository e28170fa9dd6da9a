#include "core/documents/workspace/crowd_loading.h"

#include "core/assets/cloth/cloth.h"
#include "core/baking/bake/in_memory.h"
#include "core/baking/bake/options.h"
#include "core/base/text.h"
#include "core/documents/samples/samples.h"

namespace rigkiln {

namespace {

/// Where `vat` has each wanted clip; nothing if it lacks one.
std::optional<std::vector<int>> findClips(const Vat& vat, const CharacterRequest& wanted) {
    std::vector<int> found;
    for (const int clip : wanted.clips) {
        const std::string_view label = clip == restPose ? restLabel : wanted.asset.clipLabels[clip];
        const auto place = std::ranges::find(vat.descriptor.clips, label, &VatClip::name);
        if (place == vat.descriptor.clips.end()) {
            return std::nullopt;
        }
        found.push_back(static_cast<int>(place - vat.descriptor.clips.begin()));
    }
    return found;
}

Result<CrowdCharacter> chooseBake(const CharacterRequest& wanted, std::span<const std::shared_ptr<const Vat>> bakes) {
    if (wanted.asset.vat && !std::ranges::contains(wanted.clips, restPose)) {
        return CrowdCharacter{wanted.asset.vat, wanted.clips};
    }
    for (const std::shared_ptr<const Vat>& vat : bakes) {
        if (vat && vat->recipe == recipeOf(wanted.bake) && findClips(*vat, wanted)) {
            return CrowdCharacter{vat, *findClips(*vat, wanted)};
        }
    }
    RK_TRY(vat, bakeInMemory({*wanted.asset.rig, wanted.cloth}, wanted.bake, wanted.clips, wanted.progress));
    std::vector<int> clips = *findClips(vat, wanted);
    return CrowdCharacter{std::make_shared<Vat>(std::move(vat)), std::move(clips)};
}

/// Whether an instance may be posed from its joints in place of the bake. It may not where that would hide what the
/// bake has of its own.
bool playsAsItsRig(const Vat& vat, const CharacterRequest& wanted) {
    const BakeSettings& bake = wanted.bake;
    const bool edited = !bake.meshes.empty() || !bake.ranges.empty() || bake.rootMotion == RootMotion::Extract ||
                        std::ranges::any_of(vat.descriptor.clips, &VatClip::closed);
    return !wanted.asset.vat && !wanted.cloth && !wanted.asset.rig->hasCaches() && wanted.damages.empty() &&
           vat.descriptor.traits().isLossless && !edited;
}

/// The scene's settings, without those that name parts of its own rig.
BakeSettings forAnotherRig(BakeSettings bake) {
    bake.meshes.clear();
    bake.ranges.clear();
    bake.clipLoops.clear();
    bake.events.clear();
    bake.clips.clear();
    bake.rootJoint.clear();
    return bake;
}

Result<LoadedExtra> loadExtra(const Extra& extra, const Scene& scene, std::span<const LoadedExtra> earlier,
                              const Progress& progress) {
    const auto same = std::ranges::find(earlier, extra.source, &LoadedExtra::source);
    LoadedExtra loaded = same != earlier.end() ? *same : LoadedExtra{extra.source};
    if (!loaded.character) {
        RK_TRY(asset, loadAsset({.source = extra.source}, progress));
        loaded.renderAssets = prepareRenderAssets(*asset.rig);
        RK_TRY(cloth, setUpCloth(asset.rig, sampleScene(extra.source).value_or(Scene()).cloth));
        loaded.cloth = cloth;
        loaded.asset = std::move(asset);
    }
    const Asset& asset = loaded.asset;
    const Result<std::shared_ptr<const CrowdCharacter>> character =
        chooseClips(asset,
                    extra.clips.empty() ? std::vector{asset.clipLabels.empty() ? restPose : 0} : std::vector<int>(),
                    extra.clips)
            .and_then([&](const std::vector<int>& clips) {
                return loadCharacter({asset, loaded.renderAssets.textures, loaded.cloth, clips,
                                      forAnotherRig(scene.bake), scene.crowd.lodError > 0, scene.damages, progress},
                                     std::array{loaded.character ? loaded.character->sound : nullptr},
                                     loaded.character);
            });
    if (!character) {
        return fail("{}: {}", extra.source, character.error().message);
    }
    loaded.character = *character;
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
    if (std::ssize(first) > CrowdSettings::maxClips) {
        return fail("a character in a crowd may play {} clips at most, not {}", CrowdSettings::maxClips, first.size());
    }
    if (asset.vat && first.size() > 1 && first[0] == restPose) {
        return fail("a bake cannot play its rest pose together with its clips");
    }
    return first;
}

Result<std::shared_ptr<const CrowdCharacter>> loadCharacter(const CharacterRequest& wanted,
                                                            std::span<const std::shared_ptr<const Vat>> bakes,
                                                            const std::shared_ptr<const CrowdCharacter>& earlier) {
    RK_TRY(character, chooseBake(wanted, bakes));
    // Triangles that change from frame to frame cannot be simplified once for all.
    const bool simplify = wanted.simplify && !character.vat->descriptor.contents.isDynamic();
    if (earlier && earlier->sound == character.vat && earlier->damages == wanted.damages &&
        earlier->clips == character.clips && earlier->impostors.has_value() == simplify) {
        return earlier;
    }
    character.textures = wanted.textures;
    character.sound = character.vat;
    character.damages = wanted.damages;
    if (!wanted.damages.empty()) {
        RK_TRY(broken, damaged(*character.sound, wanted.damages));
        character.vat = std::make_shared<Vat>(std::move(broken));
    }
    character.rig = playsAsItsRig(*character.vat, wanted) ? wanted.asset.rig : nullptr;
    character.rigClips = wanted.clips;
    return makeCrowdCharacter(std::move(character), simplify);
}

Result<std::vector<LoadedExtra>> loadExtras(const Scene& scene, std::span<const LoadedExtra> earlier,
                                            const Progress& progress) {
    std::vector<LoadedExtra> extras;
    for (const Extra& extra : scene.crowd.extras) {
        RK_TRY(loaded, loadExtra(extra, scene, earlier, progress));
        extras.push_back(std::move(loaded));
    }
    return extras;
}

} // namespace rigkiln
