#include "app/cli/host.h"

#include "app/cli/console.h"
#include "core/base/platform.h"
#include "core/base/stopwatch.h"
#include "core/base/versions.h"
#include "render/platform/headless.h"
#include "render/renderer/backend_check.h"

#include <QApplication>

#include <clocale>
#include <iostream>

namespace rigkiln {

void introduceApplication() {
    QCoreApplication::setOrganizationName("Rigkiln");
    QCoreApplication::setApplicationName("Rigkiln");
    QCoreApplication::setApplicationVersion(QString::fromStdString(programVersion()));
    std::setlocale(LC_NUMERIC, "C");
}

template <class Application>
void Host::restart() {
    application_.reset();
    application_ = std::make_unique<Application>(argc_, argv_.data());
    introduceApplication();
}

Host::Host(char* program) : argv_{program, nullptr} {
    restart<QCoreApplication>();
}

Host::~Host() = default;

Result<Renderer*> Host::open(Backend backend) {
    renderer_.reset();
    factory_ = {};
    if (backend != Backend::Cpu) {
        application_.reset(); // The old platform must let go of its drivers before the new one is tried.
        const Result<> chosen = chooseHeadlessPlatform(backend);
        QGuiApplication::setDesktopSettingsAware(false);
        if (!chosen) {
            restart<QCoreApplication>();
            return std::unexpected(chosen.error());
        }
        restart<QGuiApplication>();
    }
    factory_ = prepareBackend(backend, device_);
    RK_TRY(renderer, factory_());
    renderer_ = std::move(renderer);
    backend_ = backend;
    return renderer_.get();
}

Result<> Host::openDisplay() {
    if (!hasDisplay()) {
        return unavailable("this needs a display; on a machine that has none, run it with xvfb-run");
    }
    renderer_.reset();
    factory_ = {};
    restart<QApplication>();
    return {};
}

Result<Renderer*> Host::openChecked(Backend backend, IfWrong ifWrong) {
    if (backend == Backend::Cpu) {
        return open(backend);
    }
    // Nearly always the device is the one that passed last time, which saves starting a process to ask.
    if (const std::optional<std::string> expected = takeLastPassed(backend)) {
        const Result<Renderer*> renderer = open(backend);
        if (renderer && identityOf((*renderer)->deviceName(), (*renderer)->driverVersion()) == *expected) {
            setLastPassed(backend, *expected);
            return renderer;
        }
    }
    const BackendCheck check =
        checkBackend(backend, Recheck::IfNew, [&, clock = Stopwatch(), isDue = errorIsTerminal()](float) mutable {
            if (clock.seconds() > 2 && std::exchange(isDue, false)) {
                std::cerr << formatted("Testing {} against the CPU, which is done once for each driver\n",
                                       backendTitles[backend]);
            }
            return true;
        });
    if (check.outcome == BackendCheck::Unavailable) {
        return unavailable(check.reason);
    }
    if (check.outcome == BackendCheck::Differs && ifWrong == IfWrong::Keep) {
        warn(check.message() + ", so its pictures may be wrong");
    } else if (check.outcome != BackendCheck::Passed) {
        return different(check.message());
    }
    return open(backend);
}

Result<Renderer*> Host::openFirst(std::span<const Backend> wanted, IfWrong ifWrong) {
    std::string reasons;
    std::vector<std::string> passedOver;
    for (const Backend backend : backendsOrAll(wanted)) {
        const Result<Renderer*> renderer = openChecked(backend, wanted.empty() ? ifWrong : IfWrong::Keep);
        if (renderer) {
            for (const std::string& message : passedOver) {
                warn(formatted("{}; using {} instead", message, backendTitles[backend]));
            }
            return renderer;
        }
        if (renderer.error().kind == Error::Kind::Different) {
            passedOver.push_back(renderer.error().message);
        }
        reasons += formatted("{}{} is unavailable: {}", reasons.empty() ? "" : ". ", backendNames[backend],
                             renderer.error().message);
    }
    return unavailable(passedOver.empty()
                           ? reasons
                           : reasons + ". Update the driver, or give --backend cpu; `rigkiln doctor` checks again");
}

} // namespace rigkiln
