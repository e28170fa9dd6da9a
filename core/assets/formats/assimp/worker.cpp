#include "core/assets/formats/assimp/worker.h"

#include "core/assets/formats/assimp/reader.h"
#include "core/assets/rig/serial.h"
#include "core/base/platform.h"
#include "core/base/reject.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFile>
#include <QProcess>
#include <QTemporaryFile>

#include <clocale>

namespace rigkiln {

namespace {

constexpr std::string_view workerFlag = "--import-worker";
constexpr int rejected = 2;

// The child's limits have a floor, and grow with the file's size.
constexpr std::int64_t mebibyte = 1 << 20;

std::int64_t maxBytes(std::int64_t fileBytes) {
    return 1024 * mebibyte + 60 * fileBytes;
}

std::int64_t maxSeconds(std::int64_t fileBytes) {
    return 15 + 2 * fileBytes / mebibyte;
}

} // namespace

Rig readInWorker(const Path& file) {
    // The answer goes through a file, since Assimp prints to standard output.
    QTemporaryFile answer;
    if (!answer.open()) {
        reject("cannot make a temporary file to import it through: {}", answer.errorString().toStdString());
    }
    QProcess child;
    child.setStandardOutputFile(QProcess::nullDevice());
    child.setStandardErrorFile(QProcess::nullDevice());
    child.start(QCoreApplication::applicationFilePath(),
                {QString::fromUtf8(workerFlag), toQString(absolutePath(file)), answer.fileName()});
    if (!child.waitForStarted()) {
        reject("cannot start the process that imports it: {}", child.errorString().toStdString());
    }
    const std::int64_t seconds = maxSeconds(fileSize(file).value_or(0));
    const QDeadlineTimer deadline(1000 * seconds);
    while (!child.waitForFinished(50) && child.state() != QProcess::NotRunning) {
        if (deadline.hasExpired() || CancelScope::isCancelled()) {
            child.kill();
            child.waitForFinished();
            reject("it is damaged: Assimp had not read it after {} seconds", seconds);
        }
    }
    if (child.exitStatus() != QProcess::NormalExit || (child.exitCode() != 0 && child.exitCode() != rejected)) {
        reject("it is damaged: Assimp crashed on it");
    }
    const QByteArray bytes = answer.readAll();
    if (child.exitCode() == rejected) {
        reject("{}",
               bytes.isEmpty() ? "there is no room in the temporary folder to import it through" : bytes.toStdString());
    }
    return deserialise(bytes);
}

std::optional<int> serveAsImportWorker(int argc, char** argv) {
    if (argc != 4 || argv[1] != workerFlag) {
        return std::nullopt;
    }
    const QCoreApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    const Path file = toPath(QCoreApplication::arguments()[2]);
    QFile answer(QCoreApplication::arguments()[3]);
    if (!answer.open(QIODevice::WriteOnly | QIODevice::Append | QIODevice::ExistingOnly) || answer.size() > 0) {
        return 1;
    }
    crashQuietly();
    limitMemory(maxBytes(fileSize(file).value_or(0)));
    try {
        serialise(readWithAssimp(file),
                  [&](std::string_view bytes) { answer.write(bytes.data(), static_cast<qint64>(bytes.size())); });
    } catch (const std::bad_alloc&) {
        answer.write("it is damaged, or there is not enough memory to read it");
        return rejected;
    } catch (const Rejection& rejection) {
        answer.write(rejection.what());
        return rejected;
    }
    return answer.flush() || !answer.resize(0) ? 0 : rejected;
}

} // namespace rigkiln
