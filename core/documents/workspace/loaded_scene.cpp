#include "core/documents/workspace/loaded_scene.h"

#include "core/assets/rig/frame_times.h"
#include "core/baking/bake/dry_run.h"
#include "core/baking/sources/cloth_source.h"
#include "core/base/containers.h"
#include "core/base/text.h"
#include "core/documents/workspace/bake_pair.h"
#include "core/documents/workspace/edits.h"
#include "core/documents/workspace/floor_level.h"

namespace rigkiln {

namespace {

/// Gives each of `count` equal intervals the worst error of the clip's own intervals that it overlaps.
std::vector<float> overEvenIntervals(std::span<const float> curve, const VatClip& clip, int count) {
    std::vector<float> even(count);
    for (int i = 0; i < count; ++i) {
        const auto intervalAt = [&](float way) {
            const int frame = clip.framesAt((static_cast<float>(i) + way) / static_cast<float>(count)).first;
            return std::min<std::ptrdiff_t>(frame - clip.frames.first, std::ssize(curve) - 1);
        };
        even[i] = *std::max_element(curve.begin() + intervalAt(0.01f), curve.begin() + intervalAt(0.99f) + 1);
    }
    return even;
}

} // namespace

std::shared_ptr<LoadedScene::Files> LoadedScene::prepare(Asset asset) {
    RenderAssets renderAssets = prepareRenderAssets(*asset.rig);
    if (asset.vat && asset.vat->descriptor.contents.isOfCache()) {
        renderAssets.restBounds = asset.vat->restBounds();
    }
    return std::make_shared<Files>(std::move(asset), std::move(renderAssets));
}

Result<LoadedScene> LoadedScene::build(const Scene& scene, const LoadedScene* previous,
                                       const std::shared_ptr<const Vat>& fresh, const Progress& progress) {
    if (previous != nullptr && previous->scene_.importSettings() == scene.importSettings()) {
        return assemble(scene, previous->files_, previous, fresh, progress);
    }
    RK_TRY(asset, loadAsset(scene, progress));
    return build(scene, std::move(asset), progress);
}

Result<LoadedScene> LoadedScene::build(const Scene& scene, Asset asset, const Progress& progress) {
    return assemble(scene, prepare(std::move(asset)), nullptr, nullptr, progress);
}

Result<LoadedScene> LoadedScene::salvage(Scene scene, Asset asset, std::span<const Finding> findings,
                                         const Progress& progress) {
    const std::shared_ptr<Files> files = prepare(std::move(asset));
    std::vector<Finding>& all = files->renderAssets.findings;
    all.append_range(findings);
    for (const std::string& name : dropStaleNames(scene, files->asset)) {
        all.push_back(
            {"stale-name", formatted("the rig has no \"{}\", so the scene's settings for it are dropped", name)});
    }
    Result<LoadedScene> loaded = assemble(scene, files, nullptr, nullptr, progress);
    if (const auto sky = loaded ? nullptr : loadSky(scene.look); !sky) {
        all.push_back({"stale-name", "a built-in sky is shown: " + sky.error().message});
        scene.look.skyFile.clear();
        loaded = assemble(scene, files, nullptr, nullptr, progress);
    }
    if (!loaded && scene.crowd.shown) { // A character, the ground or a list may have moved or changed.
        all.push_back({"stale-name", "the crowd is hidden: " + loaded.error().message});
        scene.crowd.shown = false;
        return assemble(scene, files, nullptr, nullptr, progress);
    }
    return loaded;
}

Result<LoadedScene> LoadedScene::assemble(const Scene& scene, std::shared_ptr<const Files> files,
                                          const LoadedScene* previous, const std::shared_ptr<const Vat>& fresh,
                                          const Progress& progress) {
    RK_CHECK(carryOn(progress));
    RK_CHECK(validate(scene));
    RK_TRY(clip, files->asset.clipOf(scene));
    LoadedScene loaded;
    loaded.scene_ = scene;
    loaded.files_ = std::move(files);
    loaded.clip_ = clip;
    RK_CHECK(loaded.chooseSky(previous));
    RK_CHECK(loaded.applyEdits(previous));
    RK_CHECK(loaded.chooseCloth(previous));
    RK_CHECK(loaded.chooseCrowdAssets(previous, fresh, progress));
    RK_CHECK(loaded.playCloth(previous, progress));
    const bool standsAsBefore = previous != nullptr && previous->rig() == loaded.rig() && previous->clip_ == clip &&
                                !previous->drawsVat() && !loaded.drawsVat();
    loaded.floorLevel_ = standsAsBefore ? previous->floorLevel_ : findFloorLevel(loaded);
    RK_CHECK(loaded.chooseWeights());
    RK_CHECK(loaded.chooseDisplay(previous));
    RK_CHECK(loaded.measureError(previous, progress));
    return loaded;
}

Result<> LoadedScene::applyEdits(const LoadedScene* previous) {
    if (asset().vat && (!scene_.skinning.empty() || !scene_.cloth.garments.empty() ||
                        scene_.display == ViewMode::Weights || comparesBake(scene_.display))) {
        return fail("a finished bake has no joints, so it cannot have skinning, cloth, or a view of weights or error; "
                    "open its rig instead");
    }
    RK_TRY(materials, applyMaterials(*asset().rig, scene_));
    colouring_.materials = std::move(materials);
    if (previous != nullptr && previous->scene_.skinning == scene_.skinning &&
        subdivisionsOf(previous->scene_) == subdivisionsOf(scene_)) {
        skinned_ = previous->skinned_;
        return {};
    }
    RK_TRY(edited, applySkinning(asset().rig, scene_));
    skinned_ = std::make_shared<Skinned>(edited, std::vector<MeshReach>(edited->meshes.begin(), edited->meshes.end()));
    return {};
}

Result<> LoadedScene::chooseSky(const LoadedScene* previous) {
    const Path& file = scene_.look.skyFile;
    const bool same = previous != nullptr && !file.empty() && previous->scene_.look.skyFile == file;
    RK_TRY(sky, same ? previous->sky_ : loadSky(scene_.look));
    sky_ = sky;
    return {};
}
Result<> LoadedScene::chooseCloth(const LoadedScene* previous) {
    const bool same = previous != nullptr && previous->rig() == rig() && previous->scene_.cloth == scene_.cloth;
    RK_TRY(cloth, same ? previous->cloth_ : setUpCloth(rig(), scene_.cloth));
    cloth_ = cloth;
    return {};
}

Result<> LoadedScene::playCloth(const LoadedScene* previous, const Progress& progress) {
    if (!cloth_) {
        return {};
    }
    if (!scene_.cloth.isLive && !drawsVat()) {
        // Cloth that cannot be baked, such as what nothing holds up, is shown live.
        if (Result<ClothPreview> preview = ClothPreview::of(cloth_, scene_.bake, clip_, progress)) {
            clothPreview_ = std::move(*preview);
        } else {
            whyClothIsLive_ = preview.error().message;
        }
        RK_CHECK(carryOn(progress));
    }
    const bool loops = clothPreview_ ? clothPreview_->loops() : scene_.cloth.loop;
    const ClothRun run{cloth_, clip_, loops, cloth_->environmentOf(clip_, 0, durationWithCloth(*cloth_, clip_), loops)};
    const bool same = previous != nullptr && previous->track_ && previous->track_->run() == run;
    track_ = same ? previous->track_ : std::make_shared<ClothTrack>(run);
    return {};
}

InputFiles LoadedScene::inputs() const {
    InputFiles all = asset().inputs;
    if (!scene_.look.skyFile.empty()) {
        all.add(scene_.look.skyFile);
    }
    for (const LoadedExtra& extra : extras()) {
        all.add(extra.asset.inputs);
    }
    for (const std::string& mask : std::views::keys(loadedCrowd_.tintMasks)) {
        all.add(toPath(mask));
    }
    if (!scene_.crowd.positions.empty()) {
        all.add(toPath(scene_.crowd.positions));
    }
    return all;
}

float LoadedScene::duration() const {
    if (crowdAssets_) {
        return crowdAssets_->characters[0]->clip(0).duration;
    }
    if (cloth_) {
        return durationWithCloth(*cloth_, clip_);
    }
    return clip_ == restPose ? 0 : asset().clipDurations[clip_];
}

int LoadedScene::laps() const {
    if (scene_.crowd.shown && duration() > 0) {
        return static_cast<int>(std::lround(crowd_.timeline / duration()));
    }
    constexpr float wanted = 8; // The timeline of live cloth lasts at least this many seconds.
    return cloth_ && !clothPreview_ && !drawsVat() && duration() > 0
               ? static_cast<int>(std::ceil(wanted / std::max(duration(), 0.1f)))
               : 1;
}

Result<> LoadedScene::chooseDisplay(const LoadedScene* previous) {
    const bool same = previous != nullptr && previous->rig() == rig() && previous->scene_.hidden == scene_.hidden &&
                      previous->scene_.display == scene_.display;
    RK_TRY(display, same ? previous->colouring_.display : makeDisplay(rig(), scene_));
    RK_TRY(poser, Poser::of(*rig(), scene_.testPose));
    colouring_.display = std::move(display);
    poser_ = std::move(poser);
    return {};
}

Result<> LoadedScene::chooseWeights() {
    if (scene_.display == ViewMode::Influences && !drawsVat()) {
        colouring_.vertexColours = std::make_shared<VertexColours>(influenceHeat(*rig()));
    }
    if (scene_.display != ViewMode::Weights) {
        return {};
    }
    const std::vector<int> nodes = rig()->jointNodes();
    if (nodes.empty()) {
        return fail("\"{}\" has no joints, so no weights to show", rig()->name);
    }
    RK_TRY(joint,
           findName(rig()->jointLabels(), scene_.joint.empty() ? firstWeightedJoint(*rig()) : scene_.joint, "joint"));
    RK_TRY(meshes, chooseMeshes(*rig(), drawsVat() ? scene_.bake : BakeSettings()));
    colouring_.vertexColours = std::make_shared<VertexColours>(pick(weightHeat(*rig(), nodes[joint]), meshes));
    return {};
}

Result<> LoadedScene::measureError(const LoadedScene* previous, const Progress& progress) {
    if (!comparesBake(scene_.display)) {
        return {};
    }
    const CrowdCharacter& character = *crowdAssets_->characters[0];
    if (previous != nullptr && previous->colouring_.error &&
        previous->crowdAssets_->characters[0].get() == &character) {
        colouring_.error = previous->colouring_.error;
        return {};
    }
    RK_TRY(meshes, chooseMeshes(*rig(), scene_.bake));
    RK_TRY(source, openSource({*rig(), cloth_}, meshes, Switch::Off));
    RK_TRY(measured, measureClip(*character.vat, character.clips[0], *source, progress));
    RK_TRY(section, source->sectionOf(character.clip(0), character.vat->descriptor.rootMotion));
    RK_TRY(cloth, cloth_ ? clothOfSection(*cloth_, source->unsimulated(), section, progress) : nullptr);
    measured.curve = overEvenIntervals(measured.curve, character.clip(0), frameCount() - 1);
    colouring_.error = std::make_shared<ShownError>(std::move(measured), character.vat->descriptor.budget.maxError,
                                                    section, std::move(meshes), cloth);
    return {};
}

Result<> LoadedScene::chooseCrowdAssets(const LoadedScene* previous, const std::shared_ptr<const Vat>& fresh,
                                        const Progress& progress) {
    const bool crowd = scene_.crowd.shown;
    if (previous != nullptr) {
        loadedCrowd_ = previous->loadedCrowd_;
    }
    if (!crowd && !comparesBake(scene_.display) && scene_.damages.empty() && (!asset().vat || clip_ == restPose)) {
        return {};
    }
    const bool sameRig = previous != nullptr && previous->rig() == rig() && previous->cloth_ == cloth_;
    const std::shared_ptr<const CrowdCharacter> earlier =
        sameRig && previous->crowdAssets_ ? previous->crowdAssets_->characters[0] : nullptr;
    CharacterRequest wanted{asset(),        renderAssets().textures,
                            cloth_,         {clip_},
                            scene_.bake,    crowd && scene_.crowd.lodError > 0,
                            scene_.damages, progress};
    wanted.asset.rig = rig();
    const std::vector bakes{sameRig ? fresh : nullptr, earlier ? earlier->sound : nullptr};
    const float size = renderAssets().restBounds.longestSide();
    if (crowd) {
        RK_TRY(made, loadCrowd(scene_, wanted, bakes, size, loadedCrowd_, sameRig && previous->scene_.crowd.shown));
        loadedCrowd_ = std::move(made);
        crowdAssets_ = loadedCrowd_.assets;
        crowd_ = loadedCrowd_.staged.crowd;
        return {};
    }
    RK_TRY(main, loadCharacter(wanted, bakes, std::span(&earlier, earlier ? 1 : 0)));
    CrowdCharacters characters{main};
    if (scene_.showsPair()) {
        RK_TRY(second, chooseRigCharacter(earlier == main ? previous : nullptr, wanted));
        characters.push_back(second);
    }
    crowdAssets_ = earlier && previous->crowdAssets_->characters == characters ? previous->crowdAssets_
                                                                               : makeCrowdAssets(characters);
    if (scene_.showsPair()) {
        crowd_ = placePair(*crowdAssets_, scene_.display == ViewMode::BakeBeside
                                              ? 1.1f * std::min(main->bounds.size().x, 1.5f * main->size())
                                              : 0);
        return {};
    }

    crowd_ = placeCharacters(*crowdAssets_, {.count = 1, .phaseSpread = 0}, size);
    return {};
}

/// `previous` is null unless it shows the same bake.
Result<std::shared_ptr<const CrowdCharacter>> LoadedScene::chooseRigCharacter(const LoadedScene* previous,
                                                                              const CharacterRequest& wanted) const {
    if (previous != nullptr && previous->scene_.showsPair() && previous->scene_.display == scene_.display) {
        return previous->crowdAssets_->characters[1];
    }
    return makeRigCharacter(wanted, scene_.display == ViewMode::BakeGhost);
}

int LoadedScene::frameCount() const {
    if (const auto& clips = asset().rig->clips; clip_ >= 0 && clip_ < std::ssize(clips) && scene_.bake.fps == 0 &&
                                                clips[clip_].sampleTimes.size() > 1 &&
                                                clips[clip_].duration == duration()) {
        return static_cast<int>(clips[clip_].sampleTimes.size());
    }
    const VatClip* baked = crowdAssets_ ? &crowdAssets_->characters[0]->clip(0) : nullptr;
    if (baked != nullptr && baked->phases.empty() && (asset().vat || scene_.bake.fps > 0)) {
        return baked->frames.count;
    }
    return static_cast<int>(std::min<std::int64_t>(frameCountFor(duration(), scene_.bake.timelineFps()), maxFrames));
}

} // namespace rigkiln
