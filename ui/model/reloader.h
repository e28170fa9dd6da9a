#pragma once

#include "ui/model/document.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace rigkiln {

/// Has the document load its files again when another program has written them.
class Reloader : public QObject {
    Q_OBJECT

public:
    explicit Reloader(Document& document);

private:
    /// Each file's size and time.
    using Stamps = std::map<QString, std::pair<qint64, qint64>>;

    [[nodiscard]] static Stamps stampsOf(const std::set<Path>& paths);
    void followFiles();
    void watch();
    void look();

    Document& document_;
    std::vector<Path> links_; ///< The files and folders that the scene names, and cannot load without.
    std::set<Path> read_;     ///< Those, and all that the loaded scene read: textures, buffers, caches and frames.
    std::set<Path> files_;    ///< What is watched: those, and files that were read earlier and may come back.
    QFileSystemWatcher watcher_;
    QTimer quiet_;
    Stamps loaded_;
    Stamps seen_; ///< The stamps at the last check.
};

} // namespace rigkiln
