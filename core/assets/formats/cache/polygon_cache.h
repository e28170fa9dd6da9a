#pragma once

#include "core/assets/formats/cache/polygons.h"
#include "core/assets/rig/rig.h"

namespace rigkiln {

/// An object's polygons through a file's samples.
struct PolygonSeries {
    enum class Wanted { All, AllButFaces };

    std::string name;
    std::string file;         ///< The file, as errors name it.
    std::vector<float> times; ///< The samples' times in their clip, in seconds. There is one if nothing changes.
    /// It rejects (see reject.h) a damaged sample, and is called from many threads for as long as the rig lives.
    std::function<Polygons(int index, Wanted wanted)> read;
    std::function<std::string()> digest;

    // What the file says without being read through.
    bool facesMayChange = true;
    bool coloursMayChange = true;
    bool uvsChange = false;
    bool isSmooth = false; ///< Without normals of its own, it has no hard edges.
};

/// Hangs a mesh for each of the object's materials on `node`, and gives `clip` their caches. Where the faces change,
/// the meshes are of loose triangles. Where the file has no normals, SmoothingGroups::byCreases finds its hard edges.
void addPolygonCache(Rig& rig, Clip& clip, int node, const PolygonSeries& series);

/// The index of a plain material of this name that shows both sides, which is added if the rig lacks it. One for a mesh
/// that has colours of its own is white.
[[nodiscard]] int cacheMaterial(Rig& rig, const std::string& name, bool hasColours);

} // namespace rigkiln
