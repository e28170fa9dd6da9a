#include "app/loading.h"

#include "app/console.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

void applySettings(const Options& options, Scene& scene) {
    for (const std::string& file : options.animations) {
        scene.animations.push_back(absolutePath(toPath(file)));
    }
    scene.restPose |= options.rest;
    scene.time = options.time.value_or(scene.time);
    if (options.crowd) {
        scene.crowd.shown = true;
        scene.crowd.count = *options.crowd;
    }
    scene.bake.fps = options.fps.value_or(scene.bake.fps);
    scene.bake.format = options.format.value_or(scene.bake.format);
    scene.bake.maxSize = options.maxSize.value_or(scene.bake.maxSize);
    scene.bake.tangents = options.tangents.value_or(scene.bake.tangents);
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
    } else if (labels.size() > 1) {
        return fail("{} clips were named, and only one can be shown", labels.size());
    } else {
        scene.clip = labels[0];
        scene.restPose = false;
    }
    return {};
}

} // namespace

Result<Loaded> loadSource(const std::string& source, const Options& options) {
    RK_TRY(scene, sceneFor(source));
    applySettings(options, scene);
    RK_CHECK(validate(scene));
    RK_TRY(asset, loadAsset(scene));
    RK_CHECK(applyClips(options, asset, scene));
    return Loaded{std::move(scene), std::move(asset)};
}

Result<Stage> loadStage(const Options& options) {
    RK_TRY(loaded, loadSource(options.sources.front(), options));
    RK_TRY(stage, Stage::build(loaded.scene, std::move(loaded.asset)));
    warn(stage.look().findings);
    if (!stage.scene().crowd.shown && stage.clip() != restPose && stage.scene().time > stage.duration() + 1e-3) {
        warn(std::format("clip \"{}\" ends at {:.3f} s; its last pose is held", stage.asset().clipLabels[stage.clip()],
                         stage.duration()));
    }
    return std::move(stage);
}

Frame frameOf(const Stage& stage, const Options& options) {
    Shot shot = stage.shot(options.size);
    shot.samples = options.samples;
    return stage.frame(shot);
}

Result<Path> outputFile(const Options& options, const Scene& scene, std::string_view extension) {
    const Path file = toPath(options.output);
    if (extensionOf(file) != extension) {
        return fail("{}: the output's name must end in {}", options.output, extension);
    }
    if (std::error_code error; std::filesystem::equivalent(file, toPath(scene.source), error)) {
        return fail("{}: the output would replace the source; choose another name", options.output);
    }
    return file;
}

} // namespace rigkiln
