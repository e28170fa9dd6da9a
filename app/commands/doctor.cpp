#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/base/versions.h"
#include "core/documents/samples/samples.h"
#include "core/documents/workspace/frames.h"

namespace rigkiln {
namespace {

struct DoctorOptions : CommonFlags {};

void addFlags(Flags& /*flags*/, DoctorOptions& /*options*/) {}

/// A backend counts as working once it has drawn a frame.
Result<std::string> tryBackend(Backend backend, const Frame& frame, Host& host) {
    RK_TRY(renderer, host.open(backend));
    RK_CHECK(renderer->render(frame));
    return renderer->deviceName();
}

Result<Report> doctor(const DoctorOptions& /*options*/, Host& host) {
    Report report;
    QJsonObject versions;
    for (const auto& [name, version] : componentVersions()) {
        versions[QString::fromStdString(name).toLower()] = toJson(version);
        report.text += formatted("{:<10}{}\n", name, version);
    }
    report.text += "\nBackends\n";
    RK_TRY(loaded, LoadedScene::build({.source = std::string(samples()[0].source)}));
    const Frame frame = makeFrame(loaded, requestFor(loaded, {64, 64}));
    QJsonArray backends;
    for (std::size_t i = 0; i < backendNames.words.size(); ++i) {
        const Result<std::string> device = tryBackend(static_cast<Backend>(i), frame, host);
        const std::string& detail = device ? *device : device.error().message;
        backends.append(QJsonObject{{"name", toJson(backendNames.words[i])},
                                    {"available", device.has_value()},
                                    {device ? "device" : "reason", toJson(detail)}});
        report.text += formatted("  {:<8}{:<13}{}\n", backendNames.words[i], device ? "works" : "unavailable", detail);
    }
    report.json = {{"versions", versions}, {"backends", backends}};
    return report;
}

} // namespace

Command doctorCommand() {
    return makeCommand<DoctorOptions>("doctor", "Show versions and backends, and why one is missing", addFlags, doctor);
}

} // namespace rigkiln
