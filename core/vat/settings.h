#pragma once

#include "core/base/names.h"

#include <map>
#include <vector>

namespace rigkiln {

enum class VatFormat { Exr16, Exr32, Png16, Png8 };
inline constexpr Names<VatFormat, 4> vatFormats{{"exr16", "exr32", "png16", "png8"}};

/// Bytes in one channel of a texel.
[[nodiscard]] constexpr int channelBytes(VatFormat format) {
    return std::array{2, 4, 2, 1}[static_cast<int>(format)];
}

[[nodiscard]] constexpr bool isPng(VatFormat format) {
    return format == VatFormat::Png16 || format == VatFormat::Png8;
}

enum class Switch { Auto, On, Off };
inline constexpr Names<Switch, 3> switches{{"auto", "on", "off"}};

/// What a frame holds: every vertex, or bones, of which a vertex follows one or up to four.
enum class VatMode { Vertices, RigidBones, WeightedBones };
inline constexpr Names<VatMode, 3> vatModes{{"vertex", "bone", "bone-weighted"}};

/// Packed normals take the lower half of the positions' texture.
enum class Normals { Separate, Packed, None };
inline constexpr Names<Normals, 3> normalPlaces{{"separate", "packed", "none"}};

enum class RootMotion { Keep, Extract };
inline constexpr Names<RootMotion, 2> rootMotions{{"keep", "extract"}};

/// Whose conventions the files follow; see preset.h.
enum class Preset { Native, Spoint, ThreeJs, Godot, Unity, Unreal, OpenVat };
inline constexpr Names<Preset, 7> presets{{"native", "spoint", "threejs", "godot", "unity", "unreal", "openvat"}};

/// Seconds of a clip.
struct TimeRange {
    float from = 0;
    float to = 0;

    bool operator==(const TimeRange&) const = default;
};

/// Leaves each clip's rate, and perhaps the format, to the bake.
struct Budget {
    float maxError = 0; ///< World units; 0 for no budget.
    bool keepFormat = false;
    float mostFps = 1000;

    bool operator==(const Budget&) const = default;
};

struct BakeSettings {
    static constexpr float mostFps = 1000;
    static constexpr int smallestSize = 16;
    static constexpr int largestSize = 16384;
    static constexpr int mostLods = 8;

    float fps = 24;
    VatFormat format = VatFormat::Exr16;
    int maxSize = 4096;                      ///< The most texels across or down a page.
    Switch tangents = Switch::Auto;          ///< Auto bakes them where a material has a normal map.
    std::vector<std::string> clips;          ///< Labels; none means all.
    std::vector<std::string> meshes;         ///< Names; none means all.
    std::map<std::string, TimeRange> ranges; ///< By clip; any other is baked whole.
    Preset preset = Preset::Native;
    VatMode mode = VatMode::Vertices;
    Normals normals = Normals::Separate;
    bool powerOfTwo = false;
    Switch loop = Switch::Auto; ///< On takes every clip for a loop, and closes it.
    bool closeLoops = false;    ///< Closes those that Auto finds.
    RootMotion rootMotion = RootMotion::Keep;
    std::string rootJoint;            ///< Empty for the first node that travels.
    std::vector<std::string> sockets; ///< Nodes whose tracks are written.
    int lods = 0;                     ///< Coarser meshes to write.
    Budget budget;
    bool verify = true;
    std::string name; ///< What the names of the files start with. If it is empty, that is the rig's name.

    bool operator==(const BakeSettings&) const = default;
};

/// Names the first setting that is out of range, or that the others rule out.
[[nodiscard]] Result<> validate(const BakeSettings& settings);

/// `settings` without those that leave a clip's texels as they are: two bakes of one recipe play alike.
[[nodiscard]] BakeSettings recipeOf(BakeSettings settings);

} // namespace rigkiln
