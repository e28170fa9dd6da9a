#pragma once

#include "core/scene/baking.h"
#include "render/backend.h"

#include <optional>
#include <variant>

namespace rigkiln {

/// Frames of a clip; with no name, of each that is baked.
struct ClipFrames {
    std::string clip;
    int first = 0;
    int last = 0;
};

/// The command line, parsed. What is unset leaves a project's own setting, or the default, as it is.
struct Options {
    std::string command; ///< Empty for the editor.
    std::vector<std::string> sources;
    std::string output;
    bool json = false;
    int threads = 0; ///< 0 for all.

    std::vector<Backend> backends; ///< None for the best that works.
    DeviceOptions device;
    std::optional<glm::ivec2> size;
    std::optional<int> samples;

    std::optional<FrameSpan> frames;
    std::optional<Backend> against;
    std::string baseline;
    std::string saveBaseline;
    std::vector<std::pair<float Tolerances::*, float>> tolerances;

    std::vector<std::string> animations;
    Orientation orientation;
    std::vector<std::string> hidden;
    TestPose testPose;
    bool strict = false;
    std::vector<std::string> clips;
    std::vector<int> clipIndices;
    bool rest = false;
    std::optional<double> time;
    std::optional<int> crowd;
    std::vector<std::function<void(CrowdSettings&)>> crowdEdits;
    bool noShadows = false;

    std::vector<std::pair<std::string, SkinningChoice>> skinning; ///< By mesh, or "all".
    std::vector<std::string> pointSkins;
    std::vector<std::string> cloth;
    std::optional<float> pull;
    std::optional<float> clothStep;
    std::vector<std::string> skinMaterials;
    std::optional<float> skinRadius;
    std::optional<Scattering> scattering;
    std::optional<ViewMode> display;
    std::optional<std::string> joint;

    std::vector<std::function<void(BakeSettings&)>> bakeEdits;
    std::vector<ClipFrames> ranges;
    std::set<Damage> damages;
    std::optional<Shard> shard;
    bool force = false;
    bool replace = false;
    bool dryRun = false;

    std::string rig; ///< For `verify` to hold a bake against.
    float maxError = 0;
    bool whatIf = false;

    std::string benchmark;
};

/// Text for standard output that ends the run, such as the help.
struct Answer {
    std::string text;
};

[[nodiscard]] Result<std::variant<Options, Answer>> parseCommandLine(int argc, char** argv);

} // namespace rigkiln
