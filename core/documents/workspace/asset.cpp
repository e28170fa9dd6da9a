#include "core/documents/workspace/asset.h"

#include "core/assets/deform/deform.h"
#include "core/assets/formats/cache/obj_sequence.h"
#include "core/assets/formats/import.h"
#include "core/assets/formats/labs/stored_export.h"
#include "core/assets/retarget/clip_files.h"
#include "core/assets/retarget/merge_clips.h"
#include "core/assets/rig/spring_bones.h"
#include "core/baking/files/open_vat_export.h"
#include "core/baking/pipeline/open_bake.h"
#include "core/baking/sources/played_caches.h"
#include "core/base/reject.h"
#include "core/base/staging.h"
#include "core/base/text.h"
#include "core/documents/project/project.h"
#include "core/documents/samples/samples.h"
#include "core/documents/workspace/source_file.h"

#include <ranges>

namespace rigkiln {
namespace {

InputFiles inputsOf(const Rig& rig) {
    InputFiles inputs;
    for (const std::string& file : rig.files) {
        inputs.add(toPath(file));
    }
    return inputs;
}

/// A file in which every mesh is hidden would show nothing, so it keeps them.
void leaveOutHidden(Rig& rig) {
    const std::vector<std::string> hidden(std::from_range, rig.meshes | std::views::filter(&Mesh::isHidden) |
                                                               std::views::transform(&Mesh::name));
    if (!hidden.empty() && hidden.size() < rig.meshes.size()) {
        rig.removeMeshes(&Mesh::isHidden);
        rig.note("hidden-mesh", formatted("the file hides {}, left out here; to keep hidden meshes, tick Hidden meshes "
                                          "in the Rig panel or give --show-hidden",
                                          listed(hidden, 5)));
    }
}
Result<Asset> loadBake(const Scene& scene) {
    if (!scene.animations.empty() || scene.mergesClips) {
        return fail("{}: a bake has no joints to take more clips; open its rig instead", scene.source);
    }
    if (!scene.cuts.empty() || scene.cache.sourceFps > 0 || !scene.cache.particles.empty()) {
        return fail("{}: a bake keeps the clips, rate and particles that it was baked with; open its source instead",
                    scene.source);
    }
    if (scene.orientation != Orientation()) {
        return fail("{}: a bake keeps the unit and axes that it was baked in; open its rig instead", scene.source);
    }
    RK_TRY(vat, openVat(toPath(scene.source)));
    Asset asset{.rig = vat.mesh};
    asset.inputs = inputsOf(*vat.mesh);
    for (const VatClip& clip : vat.descriptor.clips) {
        asset.clipLabels.push_back(clip.name);
        asset.clipDurations.push_back(clip.duration);
    }
    asset.vat = std::make_shared<Vat>(std::move(vat));
    if (isRemapInfo(toPath(scene.source))) {
        asset.rig = std::make_shared<Rig>(withPlayedCaches(asset.vat));
    }
    return asset;
}

} // namespace

Result<int> Asset::clipOf(const Scene& scene) const {
    if (scene.restPose) {
        return restPose;
    }
    if (scene.clip.empty()) {
        return clipLabels.empty() ? restPose : 0;
    }
    return findName(clipLabels, scene.clip, "clip");
}

Asset assetOf(Rig rig) {
    Asset asset{.clipLabels = clipLabels(rig.clips), .inputs = inputsOf(rig)};
    std::ranges::transform(rig.clips, std::back_inserter(asset.clipDurations), &Clip::duration);
    asset.rig = std::make_shared<Rig>(std::move(rig));
    return asset;
}

Result<Scene> sceneFor(const std::string& source) {
    if (source.starts_with(samplePrefix)) {
        return sampleScene(source);
    }
    const Path file = toPath(source);
    restoreIfMissing(file);
    // A frame of a sequence may have nothing in it.
    RK_CHECK(fileSize(file) == 0 && findObjSequence(file) ? Result<>() : checkReadable(file));
    return isProject(file) ? readProject(file) : Scene{.source = toText(absolutePath(file))};
}

Result<Asset> loadAsset(const Scene& scene, const Progress& progress) {
    const CancelScope scope(progress);
    if (extensionOf(toPath(scene.source)) == ".json" && !labs::isDataFile(toPath(scene.source))) {
        return loadBake(scene);
    }
    RK_TRY(rig, readSourceRig(scene));
    if (!scene.showsHidden) {
        leaveOutHidden(rig);
    }
    for (const Path& file : scene.animations) {
        const BoneMap map = scene.boneMapOf(file);
        RK_CHECK(isFolder(file) ? importClipFolder(file, toPath(scene.source), rig, map, progress)
                                : importClips(file, rig, map));
    }
    std::vector<Path> found =
        scene.animations.empty() ? importClipsBeside(toPath(scene.source), rig) : std::vector<Path>();
    RK_CHECK(carryOn(progress));
    if (scene.mergesClips) {
        RK_CHECK(mergeClips(rig));
    } else if (hasSplitClips(rig)) {
        rig.note("split-clips", formatted("each of the {} moves different objects; to play them as one, tick Merge "
                                          "clips in the Rig panel or give --merge-clips",
                                          counted(std::ssize(rig.clips), "clip")));
    }
    RK_CHECK(scene.swingsSpringBones ? swingSpringBones(rig, progress) : Result<>());
    reorient(rig, scene.orientation);
    RK_CHECK(applyCacheSettings(scene, rig));
    Asset asset = assetOf(std::move(rig));
    asset.foundAnimations = std::move(found);
    return asset;
}

Box restBoundsOf(const Rig& rig) {
    Box bounds = boundsOf(deformRig(rig, evaluatePose(rig)));
    if (!(bounds.diagonal() > 0) && !rig.clips.empty()) {
        for (const float fraction : {0.5f, 1.0f}) {
            bounds.add(boundsOf(deformRig(rig, evaluatePose(rig, 0, fraction * rig.clips[0].duration))));
        }
    }
    return bounds;
}

RenderAssets prepareRenderAssets(const Rig& rig) {
    RenderAssets renderAssets{.findings = rig.findings, .restBounds = restBoundsOf(rig)};
    // A simulation has no rest. The floor lies under all of it, so that falling pieces do not go through that.
    constexpr int steps = 6;
    for (int step = 0; step <= steps && rig.hasCaches(); ++step) {
        renderAssets.restBounds.add(shownBounds(
            deformRig(rig, evaluatePose(rig, 0, rig.clips[0].duration * static_cast<float>(step) / steps))));
    }
    renderAssets.textures = std::make_shared<std::vector<MipChain>>(makeMipChains(rig.textures, renderAssets.findings));
    return renderAssets;
}

} // namespace rigkiln
