#pragma once

#include "app/cli/cloth_flags.h"
#include "app/cli/flags.h"
#include "render/renderer/backend.h"

// These are the groups of flags that several commands have. A command's own options derive from those that it uses.

namespace rigkiln {

struct CommonFlags {
    /// Each flag that was given, by its long name, with its value if it takes one.
    std::vector<std::pair<std::string, std::optional<std::string>>> given;
    bool json = false;
    int threads = 0; ///< The number of threads; 0 uses all cores.
};

/// The flags that change a scene. One that is not given leaves a project's own setting, or the default, as it is.
struct SceneFlags {
    bool bakesClips = false;   ///< The clips that are named are to be baked, and not shown.
    bool mayLackCrowd = false; ///< The crowd's flags may be given though no crowd is shown yet.

    std::vector<std::string> sources;
    std::vector<std::string> animations;
    std::string boneMap; ///< The file of the bone map for all of `animations`.
    bool mergesClips = false;
    bool showsHidden = false;
    bool noSpringBones = false;
    std::optional<float> sourceFps;
    bool noSequence = false;
    std::string particles;
    std::vector<ClipCut> cuts;
    Orientation orientation;
    bool replace = false;

    std::vector<std::string> clips;
    std::vector<int> clipIndices;
    bool rest = false;
    std::optional<double> time;
    TestPose testPose;

    std::vector<std::pair<std::string, SkinningChoice>> skinning; ///< The choices by mesh name, or "all".
    std::vector<std::string> pointSkins;
    ClothFlags cloth;

    std::optional<ViewMode> display;
    std::optional<std::string> joint;
    std::vector<std::string> hidden;
    std::vector<std::string> skinMaterials;
    std::optional<float> skinRadius;
    std::optional<Scattering> scattering;
    bool noShadows = false;
    std::vector<std::function<void(Look&)>> lookEdits;
    std::set<Damage> damages;
    std::optional<int> crowd;
    std::vector<std::function<void(CrowdSettings&)>> crowdEdits;

    std::vector<std::function<void(BakeSettings&)>> bakeEdits;
    std::vector<std::pair<std::string, FrameSpan>> ranges; ///< An empty clip name stands for all that are baked.

    std::optional<glm::ivec2> size;
    std::optional<int> samples;
    std::vector<std::pair<float Tolerances::*, float>> tolerances;

    /// Adds the argument SOURCE, which it returns, and the flags of `addImport`.
    Flags::Flag addSource(Flags& flags);
    void addImport(Flags& flags);
    void addReplace(Flags& flags);
    void addClips(Flags& flags, const std::string& help);
    /// Adds the flags that choose what is shown, those of `addClips` and `addSkinning` among them.
    void addPose(Flags& flags);
    void addSkinning(Flags& flags);
    /// Adds the flags that set how it looks, those of the crowd and of its bake among them.
    void addLook(Flags& flags);
    void addLighting(Flags& flags);
    void addCrowd(Flags& flags);
    void addCrossover(Flags& flags);
    void addBakeSettings(Flags& flags);
    void addPicture(Flags& flags);
};

struct BackendFlags {
    static constexpr std::string_view bestByDefault = "the best that works by default";

    std::vector<Backend> backends; ///< The backends to use; empty for the best that works.
    DeviceOptions device;

    void addBackend(Flags& flags, std::string_view help = bestByDefault, bool allowAll = false);
    void addFault(Flags& flags);
};

struct DrawingFlags : CommonFlags, SceneFlags, BackendFlags {};

} // namespace rigkiln
