#pragma once

#include "core/playback/frame/fault_kinds.h"

#include <optional>

namespace rigkiln {

enum class Backend { Cpu, Vulkan, OpenGL, D3D11, D3D12, Metal };
inline constexpr Names<Backend, 6> backendNames{{"cpu", "vulkan", "opengl", "d3d11", "d3d12", "metal"}};
inline constexpr Names<Backend, 6> backendTitles{
    {"CPU reference", "Vulkan", "OpenGL", "Direct3D 11", "Direct3D 12", "Metal"}};

struct DeviceOptions {
    bool compute = true;      ///< If false, the device acts as one without compute shaders.
    bool floatTargets = true; ///< If false, the device acts as one without float render targets.
    bool software = false;    ///< Prefers a driver that runs on the CPU.
    std::optional<Fault> fault;
    /// The most meshlets that the compute rasteriser takes at once: some 400 million triangles. Its ids have
    /// room for 2^23 - 2.
    std::uint32_t meshletsPerBatch = 1 << 20;
    /// The most fragments that the compute rasteriser keeps, at 12 bytes each; past that it rasterises twice.
    std::size_t maxFragments = 25'000'000;
    /// If set, the device acts as if it were lost after this many frames.
    std::optional<int> framesUntilLost;
};

} // namespace rigkiln
