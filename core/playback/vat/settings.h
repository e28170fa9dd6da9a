#pragma once

#include "core/assets/image/pixel_format.h"
#include "core/base/names.h"

#include <map>
#include <vector>

namespace rigkiln {

enum class Switch { Auto, On, Off };
inline constexpr Names<Switch, 3> switches{{"auto", "on", "off"}};

/// Packed normals take the lower half of the positions' texture.
enum class Normals { Separate, Packed, None };
inline constexpr Names<Normals, 3> normalPlaces{{"separate", "packed", "none"}};

enum class RootMotion { Keep, Extract };
inline constexpr Names<RootMotion, 2> rootMotions{{"keep", "extract"}};

/// A part of a clip, in seconds.
struct TimeRange {
    float from = 0;
    float to = 0;

    bool operator==(const TimeRange&) const = default;
};

/// Leaves each clip's rate, and perhaps the format, to the bake.
struct Budget {
    float maxError = 0; ///< The error allowed, in world units; 0 sets no budget.
    bool keepFormat = false;
    float maxFps = 1000;

    bool operator==(const Budget&) const = default;
};

/// What the user asks of a bake. core/baking/bake/options.cpp gives each member its flag, project key and widget.
struct BakeSettings {
    static constexpr float maxFps = 1000;
    static constexpr int minSize = 16;
    static constexpr int maxLods = 8;

    float fps = 24;
    PixelFormat format = PixelFormat::Exr16;
    int maxSize = 4096;                      ///< The most texels across or down a page.
    Switch tangents = Switch::Auto;          ///< Auto bakes them where a material has a normal map.
    std::vector<std::string> clips;          ///< The labels of the clips to bake; none means all.
    std::vector<std::string> meshes;         ///< The names of the meshes to bake; none means all.
    std::map<std::string, TimeRange> ranges; ///< The range to bake, by clip; any other clip is baked whole.
    std::string preset = "native";           ///< The name of a Target.
    std::string mode = "vertex";             ///< The name of an Encoding.
    Normals normals = Normals::Separate;
    bool powerOfTwo = false;
    Switch loop = Switch::Auto; ///< On takes every clip for a loop, and closes it.
    bool closeLoops = false;    ///< Whether to close the loops that Auto finds.
    RootMotion rootMotion = RootMotion::Keep;
    std::string rootJoint;            ///< The root's name; if empty, the first node that travels.
    std::vector<std::string> sockets; ///< Nodes whose tracks are written.
    int lods = 0;                     ///< The number of coarser meshes to write, from 0 to maxLods.
    Budget budget;
    bool verify = true;
    std::string name; ///< What the names of the files start with. If it is empty, that is the rig's name.

    bool operator==(const BakeSettings&) const = default;
};

} // namespace rigkiln
