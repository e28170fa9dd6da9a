#include "app/cli/backend_checker.h"

#include "app/cli/console.h"
#include "app/cli/host.h"
#include "core/base/json.h"
#include "core/base/platform.h"
#include "core/documents/compare/self_check.h"
#include "render/renderer/backend_check.h"

#include <QJsonDocument>

namespace rigkiln {
namespace {

void tellParent(const QJsonObject& object) {
    printNow(formatted("{}{}\n", checkerPrefix, QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString()),
             false);
}

/// A failure to draw, as for want of memory, says nothing that lasts about the driver.
void tellOutcome(BackendCheck::Outcome outcome, const Result<>& result) {
    tellParent({{"outcome", toJson(BackendCheck::outcomeNames[outcome])},
                {"reason", toJson(result ? "" : result.error().message)},
                {"lasts", result || result.error().kind == Error::Kind::Different}});
}

} // namespace

std::optional<int> serveAsBackendChecker(int argc, char** argv) {
    if (argc != 3 || argv[1] != checkerFlag) {
        return std::nullopt;
    }
    crashQuietly();
    Host host(argv[0]);
    const Result<Renderer*> renderer =
        backendNames.parse(argv[2], "the backend").and_then([&](Backend backend) { return host.open(backend); });
    if (!renderer) {
        tellOutcome(BackendCheck::Unavailable, std::unexpected(renderer.error()));
        return 0;
    }
    tellParent({{"device", toJson((*renderer)->deviceName())}, {"driver", toJson((*renderer)->driverVersion())}});
    const Result<> agrees = checkAgainstCpu(**renderer);
    tellOutcome(agrees ? BackendCheck::Passed : BackendCheck::Differs, agrees);
    return 0;
}

} // namespace rigkiln
