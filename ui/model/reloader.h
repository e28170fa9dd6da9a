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

    [[nodiscard]] Stamps stamps() const;
    void watch();
    void look();

    Document& document_;
    std::vector<Path> files_;
    QFileSystemWatcher watcher_;
    QTimer quiet_;
    Stamps loaded_;
    Stamps seen_; ///< The stamps at the last check.
};

} // namespace rigkiln
