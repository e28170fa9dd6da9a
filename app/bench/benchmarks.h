#pragma once

#include "app/host.h"

// docs/performance.md gives each one's method and figures.
namespace rigkiln {

struct Measurements {
    std::string device;
    std::vector<std::pair<std::string, double>> results;
    std::vector<Path> pictures;
};

[[nodiscard]] Result<Measurements> benchBake(const Options& options, Host& host);
[[nodiscard]] Result<Measurements> benchCloth(const Options& options, Host& host);
[[nodiscard]] Result<Measurements> benchCrowd(const Options& options, Host& host);
[[nodiscard]] Result<Measurements> benchPointSkin(const Options& options, Host& host);
[[nodiscard]] Result<Measurements> benchReference(const Options& options, Host& host);

/// The median seconds of each job over `rounds`, after one round to warm up. The jobs take turns, so that a
/// change in the machine's load touches all alike.
[[nodiscard]] std::vector<double> medianSeconds(int rounds, std::span<const std::function<void()>> jobs);

/// A mesh of scattered vertices with four different joints each, every weight above zero. It has no triangles.
[[nodiscard]] Mesh scatteredSkin(int vertices, int joints);

/// Rigid joints that differ for each `seed`.
[[nodiscard]] MeshPose scatteredPose(int joints, unsigned seed);

} // namespace rigkiln
