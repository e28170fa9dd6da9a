#pragma once

#include "core/playback/frame/faults.h"
#include "core/playback/frame/renderer.h"
#include "render/device/options.h"

#include <functional>

class QWindow;
namespace rigkiln {

/// The graphics APIs of this operating system, best first. A driver may still be missing.
[[nodiscard]] std::span<const Backend> deviceBackends();

/// The command line's flags for `options`.
[[nodiscard]] std::vector<std::string> flagsFor(const DeviceOptions& options);

/// The stages of a comparison that these options take away from a device.
[[nodiscard]] std::vector<FrameStage> stagesTurnedOff(const DeviceOptions& options);

/// Makes a renderer for the thread that calls it.
using RendererFactory = std::function<Result<std::unique_ptr<Renderer>>()>;

/// Does the part of opening a backend that belongs on the main thread, where the factory must be destroyed too,
/// after its renderers. Any backend but the CPU needs a QGuiApplication.
/// A `window` that has not yet been shown is set up for a Presenter, and the factory must then outlive its surface.
[[nodiscard]] RendererFactory prepareBackend(Backend backend, DeviceOptions options = {}, QWindow* window = nullptr);

} // namespace rigkiln
