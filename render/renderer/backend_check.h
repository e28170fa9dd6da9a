#pragma once

#include "core/base/progress.h"
#include "render/device/options.h"

// No one can test every driver, so each earns trust on the user's own machine: a child process draws a few frames with
// it, and compares them with the CPU's. The outcome is remembered for that device, driver and version of Rigkiln.

namespace rigkiln {

struct BackendCheck {
    enum Outcome : std::uint8_t { Passed, Differs, Crashed, Unavailable };
    static constexpr Names<Outcome, 4> outcomeNames{{"passed", "differs", "crashed", "unavailable"}};

    Backend backend = Backend::Cpu;
    Outcome outcome = Passed;
    std::string device; ///< It is empty if the device did not open.
    std::string driver;
    std::string reason; ///< Why it did not pass.

    /// Says what is wrong, in a sentence without its full stop.
    [[nodiscard]] std::string message() const;
};

enum class Recheck : bool { IfNew, Always };

/// Starts the child process, and waits for it. That takes a moment for a device that is remembered, and seconds for
/// a new one. The child is this same program, which must call serveAsBackendChecker.
[[nodiscard]] BackendCheck checkBackend(Backend backend, Recheck recheck = Recheck::IfNew,
                                        const Progress& progress = {});

/// What tells one device and driver from another.
[[nodiscard]] std::string identityOf(const std::string& device, const std::string& driver);

/// Returns the identity that passed at a backend's last use, and forgets it until it is set again. So if opening the
/// device then crashes this process, the next one checks it in a child.
[[nodiscard]] std::optional<std::string> takeLastPassed(Backend backend);
void setLastPassed(Backend backend, const std::string& identity);

/// The child is given this flag and the backend's name.
inline constexpr std::string_view checkerFlag = "--check-backend";
/// The child prints lines of this prefix and a JSON object: the "device" and "driver" once it has opened, and at last
/// the "outcome" and "reason". Drivers print things too.
inline constexpr std::string_view checkerPrefix = "rigkiln-check ";

} // namespace rigkiln
