#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/base/listed_output.h"
#include "core/base/versions.h"
#include "core/documents/samples/samples.h"
#include "core/playback/reference/reference_renderer.h"
#include "render/renderer/backend_check.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QProcess>

namespace rigkiln {
namespace {

struct DoctorOptions : CommonFlags {
    bool isFull = false;
    std::string output = "rigkiln-doctor.json";
    bool replace = false;
};

void addFlags(Flags& flags, DoctorOptions& options) {
    flags.toggle("--full", "Also compare every sample on every backend, and write a report to attach to a bug",
                 options.isFull);
    flags
        .text("-o,--output", "FILE.json", "The file for the report of --full; rigkiln-doctor.json by default",
              options.output)
        .needs("--full");
    flags.toggle("--replace", "Overwrite the report's file if it exists", options.replace).needs("--full");
}

QJsonObject describeBackend(const BackendCheck& check) {
    QJsonObject json{{"name", toJson(backendNames[check.backend])},
                     {"available", check.outcome == BackendCheck::Passed || check.outcome == BackendCheck::Differs},
                     {"check", toJson(BackendCheck::outcomeNames[check.outcome])}};
    for (const auto& [key, value] :
         {std::pair{"device", check.device}, {"driver", check.driver}, {"reason", check.reason}}) {
        if (!value.empty()) {
            json[key] = toJson(value);
        }
    }
    return json;
}

std::string lineFor(const BackendCheck& check) {
    constexpr Names<BackendCheck::Outcome, 4> words{{"works", "differs", "crashes", "unavailable"}};
    std::string detail = check.device + (check.driver.empty() ? "" : ", driver " + check.driver);
    detail += (detail.empty() || check.reason.empty() ? "" : ": ") + check.reason;
    return formatted("  {:<8}{:<13}{}\n", backendNames[check.backend], words[check.outcome], detail);
}

/// Runs `compare` in a process of its own, so that a driver's crash ends no more than that.
Result<QJsonObject> compareInChild(std::string_view sample, Backend backend, const Progress& progress) {
    const QStringList arguments{"compare",   QString::fromUtf8(sample),
                                "--backend", QString::fromUtf8(backendNames[backend]),
                                "--size",    "640x360",
                                "--json"};
    QProcess child;
    child.start(QCoreApplication::applicationFilePath(), arguments);
    const QDeadlineTimer deadline(std::chrono::minutes(10));
    while (!child.waitForFinished(100) && child.state() != QProcess::NotRunning) {
        if (deadline.hasExpired() || !carryOn(progress)) {
            child.kill();
        }
    }
    RK_CHECK(carryOn(progress));
    const QJsonValue report = QJsonValue::fromJson(child.readAllStandardOutput());
    return QJsonObject{
        {"command", "rigkiln " + arguments.join(' ')},
        {"status", child.exitStatus() == QProcess::CrashExit ? "crashed" : report["status"].toString("not run")},
        {"messages", QString::fromUtf8(child.readAllStandardError())},
        {"report", report.toObject()}};
}

Result<QJsonArray> compareEverySample(std::span<const Backend> backends, bool json, const Progress& progress) {
    QJsonArray results;
    for (const Backend backend : backends) {
        for (const Sample& sample : samples()) {
            const auto total = static_cast<float>(backends.size() * samples().size());
            const auto done = static_cast<float>(results.size());
            RK_TRY(result, compareInChild(sample.source, backend, partOf(progress, done / total, (done + 1) / total)));
            const QString stage = result["report"].toObject()["first_stage"].toString();
            printNow(formatted("  {:<8}{:<18}{}{}\n", backendNames[backend], sample.source,
                               result["status"].toString().toStdString(),
                               stage.isEmpty() ? "" : " at " + stage.toStdString()),
                     json);
            results.append(result);
        }
    }
    return results;
}

Result<Report> doctor(const DoctorOptions& options, Host& /*host*/) {
    const ListedOutput output(toPath(options.output), "rigkiln-doctor", "doctor", {.replace = options.replace});
    if (extensionOf(toPath(options.output)) != ".json") {
        return fail("{}: the report's name must end in .json", options.output);
    }
    RK_CHECK(options.isFull ? output.claim({}) : Result<>());
    QJsonObject versions;
    for (const auto& [name, version] : componentVersions()) {
        versions[QString::fromStdString(name).toLower()] = toJson(version);
        printNow(formatted("{:<10}{}\n", name, version), options.json);
    }
    printNow("\nBackends\n", options.json);
    const Progress progress = consoleProgress("Checking");
    QJsonArray backends;
    std::vector<Backend> opened;
    bool isSound = true;
    for (std::size_t i = 0; i < backendNames.words.size(); ++i) {
        const auto backend = static_cast<Backend>(i);
        const BackendCheck check = backend == Backend::Cpu ? BackendCheck{.device = ReferenceRenderer().deviceName()}
                                                           : checkBackend(backend, Recheck::Always, progress);
        RK_CHECK(carryOn(progress));
        backends.append(describeBackend(check));
        printNow(lineFor(check), options.json);
        isSound = isSound && (check.outcome == BackendCheck::Passed || check.outcome == BackendCheck::Unavailable);
        if (backend != Backend::Cpu && !check.device.empty()) {
            opened.push_back(backend);
        }
    }
    QJsonObject json{{"versions", versions}, {"backends", backends}};
    if (!options.isFull) {
        return Report{json};
    }
    printNow("\nSamples\n", options.json);
    RK_TRY(results, compareEverySample(opened, options.json, progress));
    isSound = isSound && std::ranges::all_of(std::as_const(results),
                                             [](const QJsonValue& result) { return result["status"] == "passed"; });
    json["format"] = "rigkiln-doctor";
    json["date"] = QDateTime::currentDateTimeUtc().toString(Qt::ISODate);
    json["samples"] = results;
    RK_TRY(written, output.write(json, {}));
    const ExitCode whenSound = opened.empty() ? ExitCode::BackendUnavailable : ExitCode::Done;
    return Report{written, formatted("\nWrote {}; attach it to a bug report\n", options.output),
                  isSound ? whenSound : ExitCode::Different};
}

} // namespace

Command doctorCommand() {
    return makeCommand<DoctorOptions>("doctor", "Show versions, and check each backend against the CPU", addFlags,
                                      doctor);
}

} // namespace rigkiln
