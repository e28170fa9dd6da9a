#pragma once

#include "core/assets/cloth/settings.h"
#include "core/assets/formats/orientation.h"
#include "core/assets/retarget/bone_map.h"
#include "core/assets/rig/cut.h"
#include "core/assets/rig/material.h"
#include "core/baking/inspect/test_pose.h"
#include "core/baking/verify/damage.h"
#include "core/base/box.h"
#include "core/base/containers.h"
#include "core/base/files.h"
#include "core/playback/crowd/settings.h"
#include "core/playback/frame/camera.h"
#include "core/playback/frame/look.h"
#include "core/playback/frame/picture.h"
#include "core/playback/frame/tolerances.h"

#include <map>
#include <optional>

namespace rigkiln {

inline constexpr std::string_view samplePrefix = "sample:";

enum class SkinMethod { Linear, DualQuaternion, Blended };
inline constexpr Names<SkinMethod, 3> skinMethods{{"linear", "dual-quaternion", "blended"}};

/// How one mesh is skinned.
struct SkinningChoice {
    SkinMethod method = SkinMethod::Linear;
    float blend = 0.5f;  ///< The weight of dual quaternions when blended, from 0 to 1.
    bool points = false; ///< Stores a linear skin as a point skin.

    [[nodiscard]] float dualWeight() const { return std::array{0.0f, 1.0f, blend}[static_cast<int>(method)]; }
    bool operator==(const SkinningChoice&) const = default;
};

/// What the meshes' colours show.
enum class ViewMode {
    Shaded,
    Weights,
    Influences,
    Normals,
    Uvs,
    Wireframe,
    BakeError,
    BakeGhost,
    BakeBeside,
    Motion,
    Tiers
};
inline constexpr Names<ViewMode, 11> viewModes{{"shaded", "weights", "influences", "normals", "uvs", "wireframe",
                                                "bake-error", "bake-ghost", "bake-beside", "motion", "tiers"}};

/// Whether a view holds the bake against its rig.
[[nodiscard]] constexpr bool comparesBake(ViewMode view) {
    return view >= ViewMode::BakeError && view <= ViewMode::BakeBeside;
}

/// Whether a view is of the rig itself, so that a bake or a crowd has none.
[[nodiscard]] constexpr bool isOfRigAlone(ViewMode view) {
    return view >= ViewMode::Influences && view <= ViewMode::Wireframe;
}

/// Frames of a clip, as a bake of it numbers them.
struct FrameSpan {
    int first = 0;
    int last = -1; ///< The last frame, or -1 for the clip's last.
    int step = 1;
};

/// How a geometry cache is read.
struct CacheSettings {
    static constexpr std::string_view ball = "ball";
    static constexpr std::string_view sprite = "sprite";

    float sourceFps = 0;       ///< The rate of files that state none, in frames a second; 0 for the usual one.
    bool readsSequence = true; ///< A numbered OBJ is read with its neighbours, as one animation.
    /// What stands for each particle: `ball`, `sprite`, or the absolute path of a mesh. If it is empty, the file
    /// decides.
    std::string particles;

    [[nodiscard]] bool hasParticleFile() const {
        return !particles.empty() && particles != ball && particles != sprite;
    }
    bool operator==(const CacheSettings&) const = default;
};
/// The document: what is loaded, placed and set. A plain value, so that undoing an edit is restoring a copy.
struct Scene {
    std::string source;               ///< "sample:NAME", or the absolute path of a rig or of a bake's manifest.
    std::vector<Path> animations;     ///< Files, or folders of them, whose clips are added to the rig.
    std::map<Path, BoneMap> boneMaps; ///< The bone maps of those of `animations` that have one.
    bool mergesClips = false;         ///< Plays all clips at once, as one.
    bool showsHidden = false;         ///< Keeps the meshes that the source file hides.
    bool swingsSpringBones = true;    ///< Adds the motion of a VRM's spring bones to its clips.
    Orientation orientation;
    CacheSettings cache;
    std::vector<ClipCut> cuts; ///< These take the place of the clips that they are cut from.

    std::string clip;      ///< The shown clip's label; empty for the first clip.
    bool restPose = false; ///< Shows the rest pose in place of the clip.
    double time = 0;       ///< Seconds from the clip's first key.

    ClothScene cloth;
    CrowdSettings crowd;
    BakeSettings bake;
    Path bakeFolder;
    std::set<Damage> damages;     ///< Damage to the shown bake, never to a written one.
    std::optional<Camera> camera; ///< The camera; without one, the subject is framed.
    PictureSettings picture;
    Tolerances tolerances;

    std::map<std::string, SkinningChoice> skinning; ///< The choices by mesh name; others stay as imported.
    std::map<std::string, Skin> skinMaterials;      ///< The skin settings, by material name.
    Scattering scattering = Scattering::ScreenSpace;
    bool shadows = true;
    Look look;
    ViewMode display = ViewMode::Shaded;
    std::string joint; ///< The joint whose weights are shown; empty for the first.

    // These two change the character as it is shown, and never a bake.
    std::set<std::string> hidden; ///< The names of the hidden meshes.
    TestPose testPose;

    [[nodiscard]] BoneMap boneMapOf(const Path& animation) const {
        return boneMaps.contains(animation) ? boneMaps.at(animation) : BoneMap();
    }
    /// The settings that decide what is loaded. While they stay the same, no file need be read again.
    [[nodiscard]] auto importSettings(this auto& self) {
        return std::tie(self.source, self.animations, self.boneMaps, self.mergesClips, self.showsHidden,
                        self.swingsSpringBones, self.orientation, self.cache, self.cuts);
    }
    [[nodiscard]] bool isSample() const { return source.starts_with(samplePrefix); }

    /// Whether the view is of two characters: the bake, and the rig that it is held against.
    [[nodiscard]] bool showsPair() const {
        return !crowd.shown && (display == ViewMode::BakeGhost || display == ViewMode::BakeBeside);
    }
    bool operator==(const Scene&) const = default;
};

/// Names the first setting that is out of range.
[[nodiscard]] Result<> validate(const Scene& scene);

} // namespace rigkiln
