#pragma once

#include "core/base/files.h"
#include "core/cloth/settings.h"
#include "core/crowd/settings.h"
#include "core/rig/material.h"
#include "core/scene/camera.h"
#include "core/verify/damage.h"

#include "core/base/box.h"
#include "core/import/orientation.h"
#include "core/inspect/test_pose.h"
#include "core/scene/tolerances.h"
#include <map>
#include <optional>

namespace rigkiln {

inline constexpr std::string_view samplePrefix = "sample:";

enum class SkinMethod { Linear, DualQuaternion, Blended };
inline constexpr Names<SkinMethod, 3> skinMethods{{"linear", "dual-quaternion", "blended"}};

/// How one mesh is skinned.
struct SkinningChoice {
    SkinMethod method = SkinMethod::Linear;
    float blend = 0.5f;  ///< The share of dual quaternions, when blended.
    bool points = false; ///< Stores a linear skin as a point skin.

    [[nodiscard]] float dualShare() const { return std::array{0.0f, 1.0f, blend}[static_cast<int>(method)]; }
    bool operator==(const SkinningChoice&) const = default;
};

enum class Scattering { ScreenSpace, PreIntegrated, Off };
inline constexpr Names<Scattering, 3> scatterings{{"screen-space", "pre-integrated", "off"}};

/// What the meshes' colours show.
enum class ViewMode { Shaded, Weights, Influences, Normals, Uvs, Wireframe, BakeError, Motion, Tiers };
inline constexpr Names<ViewMode, 9> viewModes{
    {"shaded", "weights", "influences", "normals", "uvs", "wireframe", "bake-error", "motion", "tiers"}};

/// Whether a view is of the rig itself, so that a bake or a crowd has none.
[[nodiscard]] constexpr bool isOfRigAlone(ViewMode view) {
    return view >= ViewMode::Influences && view <= ViewMode::Wireframe;
}

/// The widest and tallest picture, in pixels.
inline constexpr int maxPictureSize = 8192;

/// What is rendered to a file or compared.
struct PictureSettings {
    glm::ivec2 size{1280, 720};
    int samples = 1; ///< A pixel: 1 or 4.

    [[nodiscard]] float aspect() const { return static_cast<float>(size.x) / static_cast<float>(size.y); }
    bool operator==(const PictureSettings&) const = default;
};

/// Frames of the timeline, as a bake of the clip numbers them.
struct FrameSpan {
    int first = 0;
    int last = -1; ///< -1 for the clip's last.
    int step = 1;
};

/// The document: what is loaded, placed and set. A plain value, so that undoing an edit is restoring a copy.
struct Scene {
    std::string source;           ///< "sample:NAME", or the absolute path of a rig or of a bake's manifest.
    std::vector<Path> animations; ///< Files, or folders of them, whose clips are added to the rig.
    Orientation orientation;

    std::string clip;      ///< A label; empty for the first clip.
    bool restPose = false; ///< Shows the rest pose in place of the clip.
    double time = 0;       ///< Seconds from the clip's first key.

    ClothScene cloth;
    CrowdSettings crowd;
    BakeSettings bake;
    Path bakeFolder;
    std::set<Damage> damages;     ///< Done to the bake that is shown, and never to one that is written.
    std::optional<Camera> camera; ///< Without one, the subject is framed.
    PictureSettings picture;
    Tolerances tolerances;

    std::map<std::string, SkinningChoice> skinning; ///< By mesh; any other is as imported.
    std::map<std::string, Skin> skinMaterials;      ///< By material.
    Scattering scattering = Scattering::ScreenSpace;
    bool shadows = true;
    ViewMode display = ViewMode::Shaded;
    std::string joint; ///< Whose weights are shown; empty for the first.

    // These two change the character as it is shown, and never a bake.
    std::set<std::string> hidden; ///< Meshes.
    TestPose testPose;

    [[nodiscard]] bool isSample() const { return source.starts_with(samplePrefix); }

    bool operator==(const Scene&) const = default;
};

template <class T>
void setMember(std::set<T>& set, const T& value, bool isMember) {
    set.erase(value);
    if (isMember) {
        set.insert(value);
    }
}

/// The scene for a SOURCE as the user gives it: a project is read, and anything else is shown with defaults.
[[nodiscard]] Result<Scene> sceneFor(const std::string& source);

/// Names the first setting that is out of range.
[[nodiscard]] Result<> validate(const Scene& scene);

} // namespace rigkiln
