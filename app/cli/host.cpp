#include "app/cli/host.h"

#include "core/base/versions.h"
#include "render/platform/headless.h"

#include <QApplication>

#include <clocale>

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
Result<Renderer*> Host::openFirst(std::span<const Backend> wanted) {
    std::string reasons;
    for (const Backend backend : backendsOrAll(wanted)) {
        const Result<Renderer*> renderer = open(backend);
        if (renderer) {
            return renderer;
        }
        reasons += formatted("{}{} is unavailable: {}", reasons.empty() ? "" : ". ", backendNames[backend],
                             renderer.error().message);
    }
    return unavailable(reasons);
}

} // namespace rigkiln
