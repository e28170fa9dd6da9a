#include "core/import/worker.h"

#include "core/base/platform.h"
#include "core/base/reject.h"
#include "core/import/assimp_reader.h"
#include "core/rig/serial.h"

#include <QCoreApplication>
#include <QFile>
#include <QProcess>
#include <QTemporaryFile>

#include <clocale>

namespace rigkiln {

namespace {

constexpr std::string_view workerFlag = "--import-worker";
constexpr int rejected = 2;

// What the child may take: a floor, and more for a large file.
constexpr std::int64_t mebibyte = 1 << 20;

std::int64_t mostBytes(std::int64_t fileBytes) {
    return 1024 * mebibyte + 60 * fileBytes;
}

std::int64_t mostSeconds(std::int64_t fileBytes) {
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
    const std::int64_t seconds = mostSeconds(fileSize(file).value_or(0));
    if (!child.waitForFinished(static_cast<int>(std::min<std::int64_t>(1000 * seconds, INT_MAX)))) {
        child.kill();
        child.waitForFinished();
        reject("it is damaged: Assimp had not read it after {} seconds", seconds);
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
    limitMemory(mostBytes(fileSize(file).value_or(0)));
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
