#include "ui/model/reloader.h"

#include "core/assets/formats/import.h"
#include "core/documents/project/links.h"

#include <QDateTime>
#include <QFileInfo>

#include <ranges>

namespace rigkiln {

Reloader::Reloader(Document& document) : document_(document) {
    quiet_.setSingleShot(true);
    quiet_.setInterval(400);
    connect(&quiet_, &QTimer::timeout, this, &Reloader::look);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &quiet_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &quiet_, qOverload<>(&QTimer::start));
    connect(&document, &Document::loadedChanged, this, [this] {
        std::vector<Path> files = linkedFiles(document_.loaded()->scene());
        std::ranges::copy(document_.loaded()->asset().foundAnimations, std::back_inserter(files));
        if (std::exchange(files_, files) != files) {
            loaded_ = seen_ = stamps();
            watch();
        }
    });
}

Reloader::Stamps Reloader::stamps() const {
    Stamps all;
    for (const Path& linked : files_) {
        std::vector files{linked};
        if (isFolder(linked)) {
            files = listFolder(linked, true).files;
            std::erase_if(files, std::not_fn(isAnimatedRigFile));
        }
        for (const Path& file : files) {
            const QFileInfo info(file);
            all[info.filePath()] = {info.exists() ? info.size() : -1, info.lastModified().toMSecsSinceEpoch()};
        }
    }
    return all;
}

/// Watches the files and their folders too, since most programs save by replacing a file, which ends a watch
/// on it.
void Reloader::watch() {
    QStringList paths;
    for (const QString& file : std::views::keys(seen_)) {
        paths << file << QFileInfo(file).path();
    }
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    paths.removeDuplicates();
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.empty()) {
        watcher_.removePaths(watched);
    }
    if (!paths.empty()) {
        watcher_.addPaths(paths);
    }
}

void Reloader::look() {
    const bool steady = std::exchange(seen_, stamps()) == seen_;
    watch();
    if (!steady || document_.isBusy()) {
        quiet_.start(); // It may still be being written.
    } else if (std::ranges::none_of(seen_, [](const auto& entry) { return entry.second.first < 0; }) &&
               std::exchange(loaded_, seen_) != seen_) {
        document_.reload();
    }
}

} // namespace rigkiln
