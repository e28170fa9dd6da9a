#pragma once

#include "app/cli/scene_flags.h"
#include "core/base/ownership.h"
#include "core/documents/workspace/frames.h"

namespace rigkiln {

/// A scene, and what its files hold.
struct SourceFiles {
    Scene scene;
    Asset asset;
};

/// Loads a source with the command line's settings laid over its own. The clips that the flags name go to the bake
/// settings for `bake`, and are the clip to show for any other command.
[[nodiscard]] Result<SourceFiles> loadSource(const std::string& source, const SceneFlags& options);

/// Lays the command line's settings over a scene that has already been read, and loads its asset.
[[nodiscard]] Result<Asset> loadScene(Scene& scene, const SceneFlags& options, const Progress& progress = {});

/// Loads the one source of a command that draws or poses, as loadSource does. Findings are printed as
/// warnings.
[[nodiscard]] Result<LoadedScene> loadForDrawing(const DrawingFlags& options);

/// Loads one of several sources likewise, and hands its warnings to `note`.
[[nodiscard]] Result<LoadedScene> loadForDrawing(const std::string& source, const DrawingFlags& options,
                                                 const std::function<void(const std::string&)>& note);

/// Fails if --inject is given with a backend that it cannot corrupt.
[[nodiscard]] Result<> checkInjectable(const DrawingFlags& options);
/// Fails if --inject is given, and the scene has nothing for that fault to corrupt.
[[nodiscard]] Result<> checkInjectable(const DrawingFlags& options, const LoadedScene& loaded);

/// Says what the device could not do in its last frame.
void warnOfFallbacks(const Renderer& renderer);

/// What a command may do to files in its way. The files that the arguments name count as inputs, beside `loaded`.
[[nodiscard]] WritePolicy writePolicy(const SceneFlags& options, InputFiles loaded);

/// The one file that the user named for the output, which is theirs to replace. It fails for an input, and unless the
/// name ends in `extension`, so that a slip of the arguments cannot overwrite a rig.
[[nodiscard]] Result<Path> outputFile(const std::string& output, const SceneFlags& options, const InputFiles& inputs,
                                      std::string_view extension);

} // namespace rigkiln
