#pragma once

#include "core/base/files.h"

#include <glm/glm.hpp>

#include <functional>

// Point caches hold only where a mesh's points are. Their readers reject (see reject.h).
namespace rigkiln {

struct PointSeries {
    std::vector<Path> files;   ///< All that it is read from. Errors name the first.
    std::vector<double> times; ///< The samples' times on their program's timeline, in seconds.
    std::size_t pointCount = 0;
    bool lacksRate = false; ///< The file has only frames, and `times` are at the rate that the reader was given.
    /// It is called from many threads, for as long as the rig lives.
    std::function<std::vector<glm::vec3>(int index)> read;
};

/// Reads 3ds Max's Point Cache 2.
[[nodiscard]] PointSeries openPc2(const Path& file, double fps);
/// Reads LightWave's Motion Designer Data.
[[nodiscard]] PointSeries openMdd(const Path& file, double fps);
/// Reads Maya's nCache, given its XML file. With no `channel`, it takes the first that holds positions.
[[nodiscard]] PointSeries openMayaCache(const Path& description, const std::string& channel = {});

/// Chooses among those by the file's name.
[[nodiscard]] PointSeries openPointCache(const Path& file, double fps, const std::string& channel = {});
[[nodiscard]] bool isPointCacheFile(const Path& file);

} // namespace rigkiln
