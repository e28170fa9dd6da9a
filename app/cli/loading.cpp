#include "app/cli/loading.h"

#include "app/cli/console.h"
#include "core/base/text.h"
#include "core/documents/workspace/clip_frames.h"
#include "core/documents/workspace/edits.h"
#include "core/documents/workspace/frames.h"

namespace rigkiln {
namespace {

Result<> applyImport(const SceneFlags& options, Scene& scene) {
    RK_TRY(map, options.boneMap.empty() ? BoneMap() : readBoneMapFile(toPath(options.boneMap)));
    for (const std::string& file : options.animations) {
        scene.animations.push_back(absolutePath(toPath(file)));
        if (!map.empty()) {
            scene.boneMaps[scene.animations.back()] = map;
        }
    }
    scene.mergesClips |= options.mergesClips;
    scene.showsHidden |= options.showsHidden;
    scene.swingsSpringBones &= !options.noSpringBones;
    if (options.sourceFps == 0.0f) {
        return fail("--source-fps is 0; it must be above 0");
    }
    scene.cache.sourceFps = options.sourceFps.value_or(scene.cache.sourceFps);
    scene.cache.readsSequence &= !options.noSequence;
    if (!options.particles.empty()) {
        scene.cache.particles = options.particles;
        if (scene.cache.hasParticleFile() && toPath(options.particles).extension().empty()) {
            return fail("--particles cannot be \"{}\"; choose ball, sprite, or the file of a mesh", options.particles);
        }
        scene.cache.particles =
            scene.cache.hasParticleFile() ? toText(absolutePath(toPath(options.particles))) : options.particles;
    }
    scene.cuts = options.cuts.empty() ? scene.cuts : options.cuts;
    scene.orientation = {options.orientation.unit ? options.orientation.unit : scene.orientation.unit,
                         options.orientation.up ? options.orientation.up : scene.orientation.up};
    return {};
}

void applySettings(const SceneFlags& options, Scene& scene) {
    scene.hidden.insert(options.hidden.begin(), options.hidden.end());
    TestPose test = options.testPose; // Merging keeps what is there already.
    test.turns.merge(scene.testPose.turns);
    test.morphs.merge(scene.testPose.morphs);
    scene.testPose = std::move(test);
    scene.restPose |= options.rest;
    scene.time = options.time.value_or(scene.time);
    if (options.crowd) {
        scene.crowd.shown = true;
        scene.crowd.count = *options.crowd;
    }
    for (const auto& edit : options.crowdEdits) {
        edit(scene.crowd);
    }
    for (const auto& edit : options.lookEdits) {
        edit(scene.look);
    }
    scene.shadows &= !options.noShadows;
    scene.picture = {options.size.value_or(scene.picture.size), options.samples.value_or(scene.picture.samples)};
    for (const auto& [field, value] : options.tolerances) {
        scene.tolerances.*field = value;
    }
    scene.scattering = options.scattering.value_or(scene.scattering);
    scene.display = options.display.value_or(options.joint ? ViewMode::Weights : scene.display);
    scene.joint = options.joint.value_or(scene.joint);
    for (const auto& edit : options.bakeEdits) {
        edit(scene.bake);
    }
    scene.damages.insert(options.damages.begin(), options.damages.end());
}

Result<> applyClips(const SceneFlags& options, const Asset& asset, Scene& scene) {
    std::vector<std::string> labels = options.clips;
    for (const int index : options.clipIndices) {
        if (index < 0 || index >= std::ssize(asset.clipLabels)) {
            return fail("--clip-index is {}, but \"{}\" has {}, counted from 0", index, asset.rig->name,
                        counted(std::ssize(asset.clipLabels), "clip"));
        }
        labels.push_back(asset.clipLabels[index]);
    }
    if (labels.empty()) {
        return {};
    }
    if (options.bakesClips) {
        scene.bake.clips = labels;
    } else if (labels.size() > 1 && !scene.crowd.shown) {
        return fail("{} clips were named, and only a crowd can show more than one", labels.size());
    } else {
        scene.crowd.clips.assign(labels.begin() + 1, labels.end());
        scene.clip = labels[0];
        scene.restPose = false;
    }
    return {};
}

Result<> applyRanges(const SceneFlags& options, const Asset& asset, Scene& scene) {
    RK_TRY(shown, asset.clipOf(scene));
    std::vector<std::string> unnamed = scene.bake.clips.empty() ? asset.clipLabels : scene.bake.clips;
    if (!options.bakesClips && shown != restPose) {
        unnamed = {asset.clipLabels[shown]};
    }
    std::set<int> given;
    for (const auto& [named, range] : options.ranges) {
        const std::vector<std::string> labels = named.empty() ? unnamed : std::vector{named};
        for (const std::string& label : labels) {
            RK_TRY(clip, findName(asset.clipLabels, label, "clip"));
            if (!given.insert(clip).second) {
                return fail("--range is given twice for clip \"{}\"; a bake holds one range of a clip", label);
            }
            if (options.bakesClips && !std::ranges::contains(unnamed, label)) {
                return fail("--range names clip \"{}\", which is not being baked", label);
            }
            RK_CHECK(setRangeInFrames(scene.bake, asset, label, asset.clipDurations[clip], range.first, range.last));
        }
    }
    return {};
}

/// Returns `name` alone, or if it is "all", every name in `things`.
template <class Things>
std::vector<std::string> expand(const std::string& name, const Things& things) {
    return name == "all" ? namesOf(things) : std::vector{name};
}

void applyToParts(const SceneFlags& options, const Rig& rig, Scene& scene) {
    for (const auto& [name, choice] : options.skinning) {
        for (const std::string& mesh : expand(name, rig.meshes)) {
            scene.skinning[mesh] = choice;
        }
    }
    for (const std::string& name : options.pointSkins) {
        for (const std::string& mesh : expand(name, rig.meshes)) {
            scene.skinning[mesh].points = true;
        }
    }
    for (const std::string& name : options.skinMaterials) {
        for (const std::string& material : expand(name, rig.materials)) {
            markAsSkin(scene, material, boundsOf(deformRig(rig, evaluatePose(rig))).diagonal());
        }
    }
    for (auto& [material, skin] : scene.skinMaterials) {
        skin.radius = options.skinRadius.value_or(skin.radius);
    }
}

} // namespace

Result<SourceFiles> loadSource(const std::string& source, const SceneFlags& options) {
    RK_TRY(scene, sceneFor(source));
    RK_TRY(asset, loadScene(scene, options));
    return SourceFiles{std::move(scene), std::move(asset)};
}

Result<Asset> loadScene(Scene& scene, const SceneFlags& options, const Progress& progress) {
    RK_CHECK(applyImport(options, scene));
    applySettings(options, scene);
    RK_CHECK(validate(scene));
    RK_TRY(asset, loadAsset(scene, progress));
    RK_CHECK(applyClips(options, asset, scene));
    if (!options.ranges.empty()) {
        RK_CHECK(applyRanges(options, asset, scene));
    }
    applyToParts(options, *asset.rig, scene);
    RK_CHECK(options.cloth.apply(*asset.rig, scene.cloth));
    if (options.joint && scene.display != ViewMode::Weights) {
        return fail("--joint is for --view weights");
    }
    if ((!options.crowdEdits.empty() || options.display == ViewMode::Tiers) && !scene.crowd.shown &&
        !options.mayLackCrowd) {
        return fail("the crowd's flags and the view of tiers need a crowd; give --crowd N");
    }
    if (options.skinRadius && scene.skinMaterials.empty()) {
        return fail("--skin-radius needs a material that is skin; name one with --skin");
    }
    RK_CHECK(validate(scene));
    return std::move(asset);
}

Result<LoadedScene> loadForDrawing(const std::string& source, const DrawingFlags& options,
                                   const std::function<void(const std::string&)>& note) {
    RK_TRY(opened, loadSource(source, options));
    RK_TRY(loaded, LoadedScene::build(opened.scene, std::move(opened.asset)));
    for (const Finding& finding : loaded.renderAssets().findings) {
        note(finding.message);
    }
    if (loaded.drawsVat() &&
        (isOfRigAlone(loaded.scene().display) || !options.hidden.empty() || !options.testPose.empty())) {
        return fail("--hide, --turn, --morph and the views of influences, normals, UVs and wires are for a character, "
                    "not for a crowd or a bake");
    }
    if (loaded.cloth() && !loaded.drawsVat() && !loaded.simulatesCloth()) {
        note("cloth is not simulated with a test pose, or in the wireframe view");
    }
    if (!loaded.whyClothIsLive().empty()) {
        note("the cloth is shown live, since it cannot be baked: " + loaded.whyClothIsLive());
    }
    for (const LoadedExtra& extra : loaded.extras()) {
        for (const Finding& finding : extra.renderAssets.findings) {
            note(formatted("{}: {}", extra.source, finding.message));
        }
    }
    for (const std::string& remark : loaded.crowdNotes()) {
        note(remark);
    }
    if (loaded.scene().crowd.shown && loaded.scene().crowd.behaviour == Behaviour::CrossFade &&
        loaded.crowdAssets()->characters[0]->clips.size() == 1) {
        note("a cross-fade needs two clips or more; repeat --clip");
    }
    if (!loaded.scene().crowd.shown && !(loaded.cloth() && loaded.clothTrack()->run().loop) &&
        loaded.clip() != restPose && loaded.scene().time > loaded.duration() + 1e-3) {
        note(formatted("clip \"{}\" ends at {:.3f} s; its last pose is held", loaded.asset().clipLabels[loaded.clip()],
                       loaded.duration()));
    }
    return std::move(loaded);
}

Result<LoadedScene> loadForDrawing(const DrawingFlags& options) {
    RK_CHECK(checkInjectable(options));
    RK_TRY(loaded, loadForDrawing(options.sources.front(), options, [](const std::string& message) { warn(message); }));
    RK_CHECK(checkInjectable(options, loaded));
    return std::move(loaded);
}

Result<> checkInjectable(const DrawingFlags& options) {
    if (options.device.fault && std::ranges::contains(options.backends, Backend::Cpu)) {
        return fail("--inject corrupts a graphics device, and the backend is cpu");
    }
    if (options.device.fault && !options.device.compute) {
        return fail("--inject needs compute: without it the CPU does the work that would be corrupted");
    }
    return {};
}

Result<> checkInjectable(const DrawingFlags& options, const LoadedScene& loaded) {
    return options.device.fault
               ? checkInjectable(*options.device.fault, makeFrame(loaded, {.time = 0.37 * loaded.duration()}))
               : Result<>();
}

void warnOfFallbacks(const Renderer& renderer) {
    if (const std::string notice = renderer.status().notice; !notice.empty()) {
        warn(formatted("{} has {}", renderer.deviceName(), notice));
    }
}

Result<Path> outputFile(const std::string& output, const SceneFlags& options, const InputFiles& inputs,
                        std::string_view extension) {
    Path file = toPath(output);
    if (extensionOf(file) != extension) {
        return fail("{}: the output's name must end in {}", output, extension);
    }
    RK_CHECK(checkName(file));
    RK_CHECK(writePolicy(options, inputs).inputs.checkNotAmong(file));
    return file;
}

WritePolicy writePolicy(const SceneFlags& options, InputFiles loaded) {
    for (const std::string& source : options.sources) {
        loaded.add(toPath(source));
    }
    return {std::move(loaded), options.replace};
}

} // namespace rigkiln
