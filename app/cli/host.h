#pragma once

#include "render/renderer/backend.h"

class QCoreApplication;

namespace rigkiln {

/// The Qt application that a command runs in, which needs no display. It holds one backend open at a time, because
/// each wants an application of its own (see render/platform/headless.h).
class Host {
public:
    explicit Host(char* program);
    ~Host();

    /// What becomes of the best device, where none was asked for and it differs from the CPU.
    enum class IfWrong { PassOver, Keep };

    /// Closes the backend that was open, and opens this one, whether or not it has passed its check.
    [[nodiscard]] Result<Renderer*> open(Backend backend);
    /// Opens the first of `wanted` that works, or with none wanted, the best device. A device that is new is checked
    /// first, and there is a warning if it fails. One that is wanted is kept even so, unless it crashed.
    [[nodiscard]] Result<Renderer*> openFirst(std::span<const Backend> wanted, IfWrong ifWrong = IfWrong::PassOver);
    /// Closes the backend that was open, and starts an application that can show widgets.
    [[nodiscard]] Result<> openDisplay();
    [[nodiscard]] Backend backend() const { return backend_; }
    /// The options for the backends that are opened from now on.
    [[nodiscard]] DeviceOptions& deviceOptions() { return device_; }

private:
    template <class Application>
    void restart();
    [[nodiscard]] Result<Renderer*> openChecked(Backend backend, IfWrong ifWrong);

    int argc_ = 1;
    std::array<char*, 2> argv_;
    DeviceOptions device_;
    Backend backend_ = Backend::Cpu;
    std::unique_ptr<QCoreApplication> application_;
    RendererFactory factory_;
    std::unique_ptr<Renderer> renderer_;
};

/// Returns `wanted`, or if that is empty, the system's graphics APIs with the best first.
[[nodiscard]] inline std::span<const Backend> backendsOrAll(std::span<const Backend> wanted) {
    return wanted.empty() ? deviceBackends() : wanted;
}

/// Names the application, and undoes Qt's switch to the user's decimal mark, which libraries would misread files by.
void introduceApplication();

} // namespace rigkiln
