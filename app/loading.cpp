#include "app/loading.h"

#include "app/console.h"
#include "core/base/text.h"
#include "core/scene/edits.h"

namespace rigkiln {
namespace {

void applySettings(const Options& options, Scene& scene) {
    for (const std::string& file : options.animations) {
        scene.animations.push_back(absolutePath(toPath(file)));
    }
    scene.orientation = {options.orientation.unit ? options.orientation.unit : scene.orientation.unit,
                         options.orientation.up ? options.orientation.up : scene.orientation.up};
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

Result<> applyClips(const Options& options, const Asset& asset, Scene& scene) {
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
    if (options.command == "bake") {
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

Result<> applyRanges(const Options& options, const Asset& asset, Scene& scene) {
    RK_TRY(shown, asset.clipOf(scene));
    std::vector<std::string> unnamed = scene.bake.clips.empty() ? asset.clipLabels : scene.bake.clips;
    if (options.command != "bake" && shown != restPose) {
        unnamed = {asset.clipLabels[shown]};
    }
    std::set<int> given;
    for (const ClipFrames& range : options.ranges) {
        for (const std::string& label : range.clip.empty() ? unnamed : std::vector{range.clip}) {
            RK_TRY(clip, findName(asset.clipLabels, label, "clip"));
            if (!given.insert(clip).second) {
                return fail("--range is given twice for clip \"{}\"; a bake holds one range of a clip", label);
            }
            if (options.command == "bake" && !std::ranges::contains(unnamed, label)) {
                return fail("--range names clip \"{}\", which is not being baked", label);
            }
            RK_CHECK(setFrames(scene.bake, label, asset.clipDurations[clip], range.first, range.last));
        }
    }
    return {};
}

/// `name` alone, or for "all", every name in `things`.
template <class Things>
std::vector<std::string> expand(const std::string& name, const Things& things) {
    return name == "all" ? namesOf(things) : std::vector{name};
}

void applyToParts(const Options& options, const Rig& rig, Scene& scene) {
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

Result<> applyCloth(const Options& options, const Rig& rig, Scene& scene) {
    for (const std::string& name : options.cloth) {
        for (const std::string& mesh : expand(name, rig.meshes)) {
            if (!scene.cloth.moves(mesh)) {
                scene.cloth.garments.push_back(presetSettings(ClothPreset::Free, mesh, 1));
            }
        }
    }
    if ((options.pull || options.clothStep) && scene.cloth.garments.empty()) {
        return fail("--pull and --cloth-step need cloth; name a mesh with --cloth");
    }
    for (ClothSettings& garment : scene.cloth.garments) {
        garment.pull = options.pull.value_or(garment.pull);
    }
    scene.cloth.step = options.clothStep.value_or(scene.cloth.step);
    return {};
}

} // namespace

Result<Loaded> loadSource(const std::string& source, const Options& options) {
    RK_TRY(scene, sceneFor(source));
    RK_TRY(asset, loadScene(scene, options));
    return Loaded{std::move(scene), std::move(asset)};
}

Result<Asset> loadScene(Scene& scene, const Options& options) {
    applySettings(options, scene);
    RK_CHECK(validate(scene));
    RK_TRY(asset, loadAsset(scene));
    RK_CHECK(applyClips(options, asset, scene));
    RK_CHECK(options.ranges.empty() ? Result<>() : applyRanges(options, asset, scene));
    applyToParts(options, *asset.rig, scene);
    RK_CHECK(applyCloth(options, *asset.rig, scene));
    if (options.joint && scene.display != ViewMode::Weights) {
        return fail("--joint is for --view weights");
    }
    if ((!options.crowdEdits.empty() || options.display == ViewMode::Tiers) && !scene.crowd.shown &&
        !options.command.empty() && options.command != "bench") {
        return fail("the crowd's flags and the view of tiers need a crowd; give --crowd N");
    }
    if (options.skinRadius && scene.skinMaterials.empty()) {
        return fail("--skin-radius needs a material that is skin; name one with --skin");
    }
    RK_CHECK(validate(scene));
    return std::move(asset);
}

Result<Stage> loadStage(const Options& options) {
    RK_TRY(loaded, loadSource(options.sources.front(), options));
    RK_TRY(stage, Stage::build(loaded.scene, std::move(loaded.asset)));
    warn(stage.look().findings);
    if (stage.drawsVat() &&
        (isOfRigAlone(stage.scene().display) || !options.hidden.empty() || !options.testPose.empty())) {
        return fail("--hide, --turn, --morph and the views of influences, normals, UVs and wires are for a character, "
                    "not for a crowd or a bake");
    }
    if (stage.cloth() && !stage.drawsVat() && !stage.simulatesCloth()) {
        warn("cloth is not simulated with a test pose, or in the wireframe view");
    }
    for (const LoadedExtra& extra : stage.extras()) {
        for (const Finding& finding : extra.look.findings) {
            warn(formatted("{}: {}", extra.source, finding.message));
        }
    }
    if (stage.scene().crowd.shown && stage.scene().crowd.behaviour == Behaviour::CrossFade &&
        stage.cast()->performers[0]->clips.size() == 1) {
        warn("a cross-fade needs two clips or more; repeat --clip");
    }
    if (!stage.scene().crowd.shown && !(stage.cloth() && stage.scene().cloth.loop) && stage.clip() != restPose &&
        stage.scene().time > stage.duration() + 1e-3) {
        warn(formatted("clip \"{}\" ends at {:.3f} s; its last pose is held", stage.asset().clipLabels[stage.clip()],
                       stage.duration()));
    }
    if (options.device.fault) {
        if (std::ranges::contains(options.backends, Backend::Cpu)) {
            return fail("--inject corrupts a graphics device, and the backend is cpu");
        }
        if (!options.device.compute) {
            return fail("--inject needs compute: without it the CPU does the work that would be corrupted");
        }
        RK_CHECK(checkInjectable(*options.device.fault, stage.frame({.time = 0.37 * stage.duration()})));
    }
    return std::move(stage);
}

void warnOfFallbacks(const Renderer& renderer) {
    if (const std::string notice = renderer.status().notice; !notice.empty()) {
        warn(formatted("{} has {}", renderer.deviceName(), notice));
    }
}

Result<Path> outputFile(const Options& options, const Stage& stage, std::string_view extension) {
    Path file = toPath(options.output);
    if (extensionOf(file) != extension) {
        return fail("{}: the output's name must end in {}", options.output, extension);
    }
    RK_CHECK(checkName(file));
    RK_CHECK(writePolicy(options, stage.inputs()).inputs.checkNotAmong(file));
    return file;
}

WritePolicy writePolicy(const Options& options, InputFiles loaded) {
    for (const std::string& source : options.sources) {
        loaded.add(toPath(source));
    }
    if (!options.baseline.empty()) {
        loaded.add(toPath(options.baseline));
    }
    return {std::move(loaded), options.replace};
}

} // namespace rigkiln
