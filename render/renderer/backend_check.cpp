#include "render/renderer/backend_check.h"

#include "core/base/versions.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDeadlineTimer>
#include <QJsonObject>
#include <QProcess>
#include <QSettings>
#include <QStandardPaths>

namespace rigkiln {
namespace {

/// A software driver on a busy machine needs much of this to compile the shaders.
constexpr std::chrono::seconds patienceWithChild(300);

/// The remembered outcomes of one backend.
class CheckRecords : public QSettings {
public:
    explicit CheckRecords(Backend backend)
        : QSettings(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/rigkiln/backends.ini",
                    QSettings::IniFormat) {
        beginGroup(backendNames[backend]);
    }
};

/// Takes what a line of the child's tells. Returns whether the outcome is then known.
bool takeLine(const QByteArray& line, Recheck recheck, BackendCheck& check) {
    const qsizetype start = line.indexOf(checkerPrefix);
    const QJsonValue told =
        start < 0 ? QJsonValue() : QJsonValue::fromJson(line.sliced(start + std::ssize(checkerPrefix)));
    QStringList outcome{told["outcome"].toString(), told["reason"].toString()};
    if (told["device"].isString()) {
        check.device = told["device"].toString().toStdString();
        check.driver = told["driver"].toString().toStdString();
        if (recheck == Recheck::IfNew) {
            outcome = CheckRecords(check.backend).value(identityOf(check.device, check.driver)).toStringList();
        }
    }
    const Result<BackendCheck::Outcome> parsed = BackendCheck::outcomeNames.parse(outcome.value(0).toStdString(), "");
    if (parsed) {
        check.outcome = *parsed;
        check.reason = outcome.value(1).toStdString();
    }
    return parsed.has_value();
}

/// Returns nothing if the child ended without an outcome.
std::optional<BackendCheck> runChild(BackendCheck& check, Recheck recheck, const Progress& progress) {
    QProcess child;
    child.setStandardErrorFile(QProcess::nullDevice());
    child.start(QCoreApplication::applicationFilePath(),
                {QString::fromUtf8(checkerFlag), QString::fromUtf8(backendNames[check.backend])});
    if (!child.waitForStarted()) {
        return BackendCheck{.backend = check.backend,
                            .outcome = BackendCheck::Unavailable,
                            .reason = "cannot start the process that checks it: " + child.errorString().toStdString()};
    }
    std::optional<BackendCheck> known;
    for (const QDeadlineTimer deadline(patienceWithChild); !known;) {
        if (child.canReadLine()) {
            known = takeLine(child.readLine(), recheck, check) ? std::optional(check) : std::nullopt;
        } else if (child.state() == QProcess::NotRunning) {
            return std::nullopt;
        } else if (!carryOn(progress)) {
            known = {
                .backend = check.backend, .outcome = BackendCheck::Unavailable, .reason = "its check was cancelled"};
        } else if (deadline.hasExpired()) {
            known = {check.backend, BackendCheck::Crashed, check.device, check.driver, "hung"};
        } else {
            child.waitForReadyRead(50);
        }
    }
    child.kill();
    child.waitForFinished();
    return known;
}

} // namespace

std::string BackendCheck::message() const {
    const std::string who = formatted("{}{}", backendTitles[backend], device.empty() ? "" : " on " + device);
    return outcome == Crashed
               ? formatted("{} {} in a short test", who, reason)
               : formatted("{} {} ({})", who,
                           outcome == Differs ? "differs from the CPU in a short test" : "is unavailable", reason);
}

BackendCheck checkBackend(Backend backend, Recheck recheck, const Progress& progress) {
    // A child may also have been ended by the user, or for want of memory, so only a second crash counts.
    BackendCheck check{.backend = backend, .outcome = BackendCheck::Crashed, .reason = "crashed"};
    check =
        runChild(check, recheck, progress).or_else([&] { return runChild(check, recheck, progress); }).value_or(check);
    CheckRecords records(backend);
    records.remove("last");
    if (const std::string identity = identityOf(check.device, check.driver);
        !check.device.empty() && check.outcome != BackendCheck::Unavailable) {
        records.setValue(identity, QStringList{QString::fromUtf8(BackendCheck::outcomeNames[check.outcome]),
                                               QString::fromStdString(check.reason)});
        if (check.outcome == BackendCheck::Passed) {
            setLastPassed(backend, identity);
        }
    }
    return check;
}

std::string identityOf(const std::string& device, const std::string& driver) {
    const std::string all = formatted("{}\n{}\n{}", programVersion(), device, driver);
    return QCryptographicHash::hash(QByteArrayView(all), QCryptographicHash::Sha1).toHex().toStdString();
}

std::optional<std::string> takeLastPassed(Backend backend) {
    CheckRecords records(backend);
    const QString identity = records.value("last").toString();
    records.remove("last");
    return identity.isEmpty() ? std::nullopt : std::optional(identity.toStdString());
}

void setLastPassed(Backend backend, const std::string& identity) {
    CheckRecords(backend).setValue("last", QString::fromStdString(identity));
}

} // namespace rigkiln
