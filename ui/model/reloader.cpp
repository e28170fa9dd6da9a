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
    connect(&document, &Document::opened, this, [this] {
        read_.clear();
        files_.clear();
        loaded_.clear();
    });
    connect(&document, &Document::loadedChanged, this, &Reloader::followFiles);
}

void Reloader::followFiles() {
    const LoadedScene& loaded = *document_.loaded();
    links_ = linkedFiles(loaded.scene());
    std::set<Path> read(std::from_range, links_);
    const auto addFilesOf = [&read](const Asset& asset) {
        for (const std::string& file : (asset.vat ? asset.vat->mesh : asset.rig)->files) {
            read.insert(toPath(file));
        }
    };
    addFilesOf(loaded.asset());
    for (const LoadedExtra& extra : loaded.extras()) {
        addFilesOf(extra.asset);
    }
    if (std::exchange(read_, read) == read) {
        return;
    }
    // A rig loads without a texture that has been deleted, and should get it back once it is exported again.
    std::erase_if(files_, isPresent);
    files_.merge(read);
    // A file that was watched before keeps its stamp, so that a change which is not yet loaded is not missed.
    Stamps before = seen_ = stampsOf(files_);
    for (auto& [file, stamp] : before) {
        stamp = loaded_.contains(file) ? loaded_.at(file) : stamp;
    }
    loaded_ = std::move(before);
    watch();
}

Reloader::Stamps Reloader::stampsOf(const std::set<Path>& paths) {
    Stamps all;
    for (const Path& linked : paths) {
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
    const bool steady = std::exchange(seen_, stampsOf(files_)) == seen_;
    watch();
    if (!steady || document_.isBusy()) {
        quiet_.start(); // It may still be being written.
    } else if (std::ranges::all_of(links_, isPresent) && std::exchange(loaded_, seen_) != seen_) {
        document_.reload();
    }
}

} // namespace rigkiln
