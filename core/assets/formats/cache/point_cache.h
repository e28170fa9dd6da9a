#pragma once

#include "core/assets/formats/cache/point_files.h"
#include "core/assets/rig/rig.h"

namespace rigkiln {

/// A vertex's point in a cache, for each vertex of each of some meshes.
using PointNumbers = std::vector<std::vector<std::uint32_t>>;

/// Makes the channels by which `series` moves some of a rig's meshes, from its first sample on. `toMesh` leads from its
/// space to theirs. Normals follow the points, with the hard edges that the meshes have. It rejects (see reject.h).
[[nodiscard]] std::vector<CacheChannel> channelsFor(Rig& rig, std::span<const int> meshes, const PointNumbers& numbers,
                                                    const PointSeries& series, const glm::mat4& toMesh);

/// Adds a point cache's file to a rig, as a clip of its name. Fails, with the cause, if it is for another mesh.
[[nodiscard]] Result<> addPointCacheClip(const Path& file, Rig& rig);

} // namespace rigkiln
