#pragma once

#include "app/cli/host.h"
#include "app/cli/scene_flags.h"

// docs/performance.md gives each one's method and figures.
namespace rigkiln {

struct BenchOptions : DrawingFlags {
    std::string benchmark;
    std::string output; ///< The folder for pictures.
};

struct Measurements {
    std::string device;
    std::vector<std::pair<std::string, double>> results;
    std::vector<Path> pictures;
};

[[nodiscard]] Result<Measurements> benchBake(const BenchOptions& options, Host& host);
[[nodiscard]] Result<Measurements> benchBones(const BenchOptions& options, Host& host);
[[nodiscard]] Result<Measurements> benchCloth(const BenchOptions& options, Host& host);
[[nodiscard]] Result<Measurements> benchCrowd(const BenchOptions& options, Host& host);
[[nodiscard]] Result<Measurements> benchPointSkin(const BenchOptions& options, Host& host);
[[nodiscard]] Result<Measurements> benchReference(const BenchOptions& options, Host& host);
[[nodiscard]] Result<Measurements> benchViewport(const BenchOptions& options, Host& host);

/// The parts of `benchBake` that concern budgets: what they give for a real rig, and how their cost grows.
[[nodiscard]] Result<> measureBudgets(const BenchOptions& options, Measurements& measured);
[[nodiscard]] Result<> measureGrowth(Measurements& measured);

/// The median seconds of each job over `rounds`, after one round to warm up. The jobs take turns, so that a
/// change in the machine's load touches all alike.
[[nodiscard]] std::vector<double> medianSeconds(int rounds, std::span<const std::function<void()>> jobs);

/// A mesh of scattered vertices with four different joints each, every weight above zero. It has no triangles.
[[nodiscard]] Mesh scatteredSkin(int vertices, int joints);

/// Returns a pose of rigid joints that differs for each `seed`.
[[nodiscard]] MeshPose scatteredPose(int joints, unsigned seed);

} // namespace rigkiln
