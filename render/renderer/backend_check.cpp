#include "render/renderer/backend_check.h"

#include "core/base/versions.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDateTime>
#include <QJsonObject>
#include <QProcess>
#include <QSettings>
#include <QStandardPaths>

namespace rigkiln {
namespace {

// The child's time is counted in waits, so that it does not run out while the machine sleeps. A software driver on a
// busy machine needs minutes to compile the shaders.
constexpr int waitMilliseconds = 50;
constexpr int waitsToOpen = 60'000 / waitMilliseconds;
constexpr int waitsToCheck = 300'000 / waitMilliseconds;

/// A crash may have come from a lack of memory, so it is remembered only for so many seconds.
constexpr qint64 crashSeconds = 3600;

/// The remembered outcomes of one backend.
class CheckRecords : public QSettings {
public:
    explicit CheckRecords(Backend backend)
        : QSettings(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/rigkiln/backends.ini",
                    QSettings::IniFormat) {
        beginGroup(backendNames[backend]);
    }

    /// Returns the outcome's name and its reason, or nothing.
    [[nodiscard]] QStringList outcomeOf(const BackendCheck& check) const {
        const QStringList record = value(identityOf(check.device, check.driver)).toStringList();
        const bool hasExpired = record.size() > 2 && record[2].toLongLong() < QDateTime::currentSecsSinceEpoch();
        return hasExpired ? QStringList() : record;
    }

    void remember(const BackendCheck& check) {
        QStringList record{QString::fromUtf8(BackendCheck::outcomeNames[check.outcome]),
                           QString::fromStdString(check.reason)};
        if (check.outcome == BackendCheck::Crashed) {
            record << QString::number(QDateTime::currentSecsSinceEpoch() + crashSeconds);
        }
        if (!check.device.empty()) {
            setValue(identityOf(check.device, check.driver), record);
        }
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
            outcome = CheckRecords(check.backend).outcomeOf(check);
        }
    }
    const Result<BackendCheck::Outcome> parsed = BackendCheck::outcomeNames.parse(outcome.value(0).toStdString(), "");
    if (parsed) {
        check.outcome = *parsed;
        check.reason = outcome.value(1).toStdString();
        if (told["lasts"].toBool()) {
            CheckRecords(check.backend).remember(check);
        }
    }
    return parsed.has_value();
}

/// Returns nothing if the child ended without an outcome.
std::optional<BackendCheck> runChild(BackendCheck& check, Recheck recheck, const Progress& progress) {
    QProcess child;
    child.start(QCoreApplication::applicationFilePath(),
                {QString::fromUtf8(checkerFlag), QString::fromUtf8(backendNames[check.backend])});
    if (!child.waitForStarted()) {
        return BackendCheck{.backend = check.backend,
                            .outcome = BackendCheck::Unavailable,
                            .reason = "cannot start the process that checks it: " + child.errorString().toStdString()};
    }
    std::optional<BackendCheck> known;
    for (int waits = 0; !known;) {
        if (child.canReadLine()) {
            known = takeLine(child.readLine(), recheck, check) ? std::optional(check) : std::nullopt;
        } else if (child.state() == QProcess::NotRunning) {
            const QByteArray said = child.readAllStandardError().trimmed().split('\n').back().right(200);
            check.reason = said.isEmpty() ? "crashed" : formatted("crashed ({})", said.toStdString());
            return std::nullopt;
        } else if (!carryOn(progress)) {
            known = {
                .backend = check.backend, .outcome = BackendCheck::Unavailable, .reason = "its check was cancelled"};
        } else if (++waits > (check.device.empty() ? waitsToOpen : waitsToCheck)) {
            known = {check.backend, BackendCheck::Crashed, check.device, check.driver, "hung"};
            CheckRecords(check.backend).remember(*known);
        } else {
            child.waitForReadyRead(waitMilliseconds);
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
    BackendCheck check{.backend = backend, .outcome = BackendCheck::Crashed};
    const auto attempt = [&] { return runChild(check, recheck, progress); };
    const std::optional<BackendCheck> known = attempt().or_else(attempt);
    if (!known) {
        CheckRecords(backend).remember(check);
    }
    if (known && known->outcome == BackendCheck::Passed) {
        setLastPassed(backend, identityOf(known->device, known->driver));
    } else {
        CheckRecords(backend).remove("last");
    }
    return known.value_or(check);
}

std::string identityOf(const std::string& device, const std::string& driver) {
    const std::string all = formatted("{}\n{}\n{}", programVersion(), device, driver);
    return QCryptographicHash::hash(QByteArrayView(all), QCryptographicHash::Sha1).toHex().toStdString();
}

std::optional<std::string> takeLastPassed(Backend backend) {
    CheckRecords records(backend);
    const QString identity = records.value("last").toString();
    records.remove("last");
    records.sync();
    return identity.isEmpty() || records.status() != QSettings::NoError ? std::nullopt
                                                                        : std::optional(identity.toStdString());
}

void setLastPassed(Backend backend, const std::string& identity) {
    CheckRecords(backend).setValue("last", QString::fromStdString(identity));
}

} // namespace rigkiln
