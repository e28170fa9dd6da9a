#pragma once

#include "core/base/files.h"
#include "core/crowd/crowd.h"
#include "core/scene/camera.h"
#include "core/vat/settings.h"

#include <optional>

namespace rigkiln {

inline constexpr std::string_view samplePrefix = "sample:";

/// The document: what is loaded, placed and set. A plain value, so that undoing an edit is restoring a copy.
struct Scene {
    std::string source;           ///< "sample:NAME", or the absolute path of a rig or of a bake's manifest.
    std::vector<Path> animations; ///< Files whose clips are added to the rig.

    std::string clip;      ///< A label; empty for the first clip.
    bool restPose = false; ///< Shows the rest pose in place of the clip.
    double time = 0;       ///< Seconds from the clip's first key.

    CrowdSettings crowd;
    BakeSettings bake;
    Path bakeFolder;
    std::optional<Camera> camera; ///< Without one, the subject is framed.

    [[nodiscard]] bool isSample() const { return source.starts_with(samplePrefix); }

    bool operator==(const Scene&) const = default;
};

/// The scene for a SOURCE as the user gives it: a project is read, and anything else is shown with defaults.
[[nodiscard]] Result<Scene> sceneFor(const std::string& source);

/// Names the first setting that is out of range.
[[nodiscard]] Result<> validate(const Scene& scene);

} // namespace rigkiln
