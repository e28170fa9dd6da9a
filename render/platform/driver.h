#pragma once

#include "render/device/options.h"

class QRhi;
class QWindow;

namespace rigkiln {

/// The part of a graphics API that lives on the main thread.
class Driver {
public:
    Driver() = default;
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    /// Opens the device for the calling thread; with `software`, one that runs on the CPU if the API lets us choose.
    [[nodiscard]] virtual Result<std::shared_ptr<QRhi>> open(bool software) const = 0;
    /// Gives a window that has not yet been shown the kind of surface that the device can draw into.
    virtual void setUp(QWindow& window) const = 0;
};

/// Loads a backend's driver. The error says what is missing.
[[nodiscard]] Result<std::shared_ptr<const Driver>> loadDriver(Backend backend);

/// The version of a device's driver. It is empty for OpenGL, where the device's name holds it.
[[nodiscard]] std::string driverVersion(QRhi& rhi);

} // namespace rigkiln
