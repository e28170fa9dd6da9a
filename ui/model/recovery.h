#pragma once

#include "ui/model/document.h"

#include <QDateTime>
#include <QTimer>

class QLockFile;

namespace rigkiln {

/// Unsaved work that an editor left behind when it ended without closing.
struct LostWork {
    Path copy;    ///< The project file that holds the unsaved work.
    Path project; ///< Where the work had been saved before, if anywhere.
    QString name;
    QDateTime time;

    void discard() const;
};

/// Keeps a copy of the document's unsaved work, a moment behind, for as long as there is any.
class Recovery : public QObject {
    Q_OBJECT

public:
    /// `snapshot` gives the scene with its time and camera.
    Recovery(Document& document, std::function<Scene()> snapshot);
    /// Leaves the copy: only `forget` says that it is not wanted.
    ~Recovery() override;

    void keepCopy();
    void forget();
    /// Returns the lost work, newest first. The copies of editors that are still running are left out.
    [[nodiscard]] static std::vector<LostWork> findLostWork();

Q_SIGNALS:
    void failed(const QString& message);

private:
    Document& document_;
    std::function<Scene()> snapshot_;
    LostWork own_;
    std::unique_ptr<QLockFile> lock_;
    QTimer delay_;
    bool warned_ = false;
};

} // namespace rigkiln
