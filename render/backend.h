#pragma once

#include "core/base/names.h"
#include "core/scene/renderer.h"

#include "render/faults.h"
#include <functional>

namespace rigkiln {

enum class Backend { Cpu, Vulkan, OpenGL, D3D11, D3D12, Metal };
inline constexpr Names<Backend, 6> backendNames{{"cpu", "vulkan", "opengl", "d3d11", "d3d12", "metal"}};
inline constexpr Names<Backend, 6> backendTitles{
    {"CPU reference", "Vulkan", "OpenGL", "Direct3D 11", "Direct3D 12", "Metal"}};

/// The graphics APIs of this operating system, best first. A driver may still be missing.
[[nodiscard]] std::span<const Backend> deviceBackends();

struct DeviceOptions {
    bool compute = true;      ///< Off acts as a device without compute shaders.
    bool floatTargets = true; ///< Off acts as a device that cannot draw into float textures.
    bool software = false;    ///< Prefers a driver that runs on the CPU.
    std::optional<Fault> fault;
    /// The most that the compute rasteriser takes at once: some 400 million triangles. Its ids have room for 2^23 - 2.
    std::uint32_t meshletsPerBatch = 1 << 20;
    /// The most that it keeps of them, at 12 bytes each; past that it rasterises twice.
    std::size_t mostFragments = 10'000'000;
    /// Acts as a device that is lost after this many frames.
    std::optional<int> framesUntilLost;
};

/// The command line's flags for `options`.
[[nodiscard]] std::vector<std::string> flagsFor(const DeviceOptions& options);

/// The stages of a comparison that these options take away from a device.
[[nodiscard]] std::vector<FrameStage> stagesTurnedOff(const DeviceOptions& options);

/// Makes a renderer for the thread that calls it.
using RendererFactory = std::function<Result<std::unique_ptr<Renderer>>()>;

/// Does the part of opening a backend that belongs on the main thread, where the factory must be destroyed too,
/// after its renderers. Any backend but the CPU needs a QGuiApplication.
[[nodiscard]] RendererFactory prepareBackend(Backend backend, DeviceOptions options = {});

} // namespace rigkiln
