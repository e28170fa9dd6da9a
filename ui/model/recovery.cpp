#include "ui/model/recovery.h"

#include "core/documents/project/project.h"

#include <QCoreApplication>
#include <QDir>
#include <QLockFile>
#include <QSettings>
#include <QUuid>

namespace rigkiln {

namespace {

/// Returns the folder for recovery copies, which lies beside the settings, as a file of theirs would.
Path folder() {
    const QSettings settings(QSettings::IniFormat, QSettings::UserScope, QCoreApplication::organizationName(),
                             "recovery");
    return toPath(settings.fileName()).replace_extension();
}

Path beside(Path copy, const char* extension) {
    return copy.replace_extension(extension);
}

std::unique_ptr<QLockFile> lockOf(const Path& copy) {
    auto lock = std::make_unique<QLockFile>(toQString(beside(copy, ".lock")));
    lock->setStaleLockTime(0); // It is stale when its process is gone, however long that has run.
    return lock;
}

} // namespace

void LostWork::discard() const {
    std::error_code error;
    std::filesystem::remove(copy, error);
    std::filesystem::remove(beside(copy, ".from"), error);
}

Recovery::Recovery(Document& document, std::function<Scene()> snapshot)
    : document_(document), snapshot_(std::move(snapshot)),
      own_{(folder() / toPath(QUuid::createUuid().toString(QUuid::Id128))).concat(projectExtension)},
      lock_(lockOf(own_.copy)) {
    delay_.setSingleShot(true);
    delay_.setInterval(1000);
    connect(&delay_, &QTimer::timeout, this, &Recovery::keepCopy);
    connect(&document, &Document::saved, this, &Recovery::keepCopy);
    connect(&document, &Document::sceneChanged, this, [this] {
        if (!delay_.isActive()) { // The timer is not restarted, so a long drag is copied as it goes.
            delay_.start();
        }
    });
}

Recovery::~Recovery() = default;

void Recovery::forget() {
    delay_.stop();
    own_.discard();
}

void Recovery::keepCopy() {
    if (!document_.hasUnsavedWork()) {
        forget();
        return;
    }
    const Result<> kept = makeFolder(folder())
                              .and_then([&] {
                                  return lock_->isLocked() || lock_->tryLock()
                                             ? Result<>()
                                             : fail("{}: cannot write there", toText(folder()));
                              })
                              .and_then([&] { return writeFile(beside(own_.copy, ".from"), toText(document_.file())); })
                              .and_then([&] { return writeProject(snapshot_(), own_.copy); });
    if (!kept && !std::exchange(warned_, true)) {
        Q_EMIT failed(tr("The recovery copy could not be saved, so a crash would lose your unsaved work: %1")
                          .arg(kept.error().message));
    }
}

std::vector<LostWork> Recovery::findLostWork() {
    std::vector<LostWork> found;
    for (const QFileInfo& entry :
         QDir(folder()).entryInfoList({'*' + QString::fromUtf8(projectExtension)}, QDir::Files, QDir::Time)) {
        const Path copy = entry.filesystemAbsoluteFilePath();
        if (const Result<Scene> scene = readProject(copy); scene && lockOf(copy)->tryLock()) {
            const Path project = toPath(readFile(beside(copy, ".from")).value_or(QByteArray()).toStdString());
            found.push_back({copy, project, toQString((project.empty() ? toPath(scene->source) : project).filename()),
                             entry.lastModified()});
        }
    }
    return found;
}

} // namespace rigkiln
