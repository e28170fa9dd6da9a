#include "core/documents/workspace/crowd_loading.h"

#include "core/assets/cloth/cloth.h"
#include "core/baking/bake/in_memory.h"
#include "core/baking/bake/options.h"
#include "core/base/text.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/edits.h"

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
           !wanted.isScenery && vat.descriptor.traits().isLossless && !edited;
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

Result<std::shared_ptr<const CrowdCharacter>>
loadCharacter(const CharacterRequest& wanted, std::span<const std::shared_ptr<const Vat>> bakes,
              std::span<const std::shared_ptr<const CrowdCharacter>> earlier) {
    RK_TRY(character, chooseBake(wanted, bakes));
    // Triangles that change from frame to frame cannot be simplified once for all.
    const bool simplify = wanted.simplify && !character.vat->descriptor.contents.isDynamic();
    character.tinting.mask = wanted.tintMask;
    for (const Mesh& mesh : character.vat->mesh->meshes) {
        character.tinting.meshes.push_back(!wanted.tinted || wanted.tinted->contains(mesh.name));
    }
    if (!std::ranges::contains(character.tinting.meshes, false)) {
        character.tinting.meshes.clear();
    }
    for (const std::shared_ptr<const CrowdCharacter>& other : earlier) {
        if (other->sound == character.vat && other->damages == wanted.damages && other->clips == character.clips &&
            other->impostor.has_value() == simplify && other->tinting == character.tinting &&
            other->leftOut == wanted.leftOut && other->isScenery == wanted.isScenery) {
            return other;
        }
    }
    if (std::ranges::all_of(character.vat->mesh->meshes,
                            [&](const Mesh& mesh) { return wanted.leftOut.contains(mesh.name); })) {
        return fail("every mesh of \"{}\" is hidden, or is a prop that some instances lack", wanted.asset.rig->name);
    }
    character.leftOut = wanted.leftOut;
    character.isScenery = wanted.isScenery;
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

Result<CharacterRequest> LoadedExtra::request(const Scene& host, std::span<const std::string> labels,
                                              const Progress& progress) const {
    const bool hasProject = isProject(toPath(source));
    RK_TRY(shown, asset.clipOf(hasProject ? scene : Scene()));
    RK_TRY(clips, chooseClips(asset, labels.empty() ? std::vector{shown} : std::vector<int>(), labels));
    return CharacterRequest{asset,
                            renderAssets.textures,
                            cloth,
                            clips,
                            hasProject ? scene.bake : forAnotherRig(host.bake),
                            host.crowd.lodError > 0,
                            host.damages,
                            progress,
                            scene.hidden};
}

Result<LoadedExtra> loadExtra(const std::string& source, const Progress& progress) {
    RK_TRY(scene, sceneFor(source));
    RK_TRY(asset, loadAsset(scene, progress));
    if (isProject(toPath(source))) {
        asset.inputs.add(toPath(source));
    }
    const auto dress = [&]() -> Result<std::shared_ptr<const Cloth>> {
        RK_TRY(skinned, applySkinning(asset.rig, scene));
        RK_TRY(materials, applyMaterials(*skinned, scene));
        asset.rig = skinned;
        if (materials != skinned->materials) {
            const auto painted = std::make_shared<Rig>(*skinned);
            painted->materials = std::move(materials);
            asset.rig = painted;
        }
        return setUpCloth(asset.rig, scene.cloth);
    };
    const Result<std::shared_ptr<const Cloth>> cloth = dress();
    if (!cloth) {
        return fail("{}: {}", source, cloth.error().message);
    }
    RenderAssets renderAssets = prepareRenderAssets(*asset.rig);
    return LoadedExtra{source, std::move(scene), std::move(asset), std::move(renderAssets), *cloth};
}

} // namespace rigkiln
