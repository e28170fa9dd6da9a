#pragma once

#include "app/options.h"
#include "core/scene/stage.h"

namespace rigkiln {

struct Loaded {
    Scene scene;
    Asset asset;
};

/// Loads a source with the command line's settings laid over its own. The clips that the flags name go to the bake
/// settings for `bake`, and are the clip to show for any other command.
[[nodiscard]] Result<Loaded> loadSource(const std::string& source, const Options& options);

/// The same for a scene that has been read.
[[nodiscard]] Result<Asset> loadScene(Scene& scene, const Options& options);

/// The same for the one source of a command that draws or poses. Findings are printed as warnings.
[[nodiscard]] Result<Stage> loadStage(const Options& options);

/// Says what the device could not do in its last frame.
void warnOfFallbacks(const Renderer& renderer);

/// What a command may do to files in its way. The files that the arguments name count as inputs, beside `loaded`.
[[nodiscard]] WritePolicy writePolicy(const Options& options, InputFiles loaded);

/// The one file that the user named for the output, which is theirs to replace. It fails for an input, and unless the
/// name ends in `extension`, so that a slip of the arguments cannot overwrite a rig.
[[nodiscard]] Result<Path> outputFile(const Options& options, const Stage& stage, std::string_view extension);

} // namespace rigkiln
