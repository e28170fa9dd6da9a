#pragma once

#include "ui/document.h"

#include <QDateTime>
#include <QTimer>

class QLockFile;

namespace rigkiln {

/// Unsaved work that an editor left behind when it ended without closing.
struct LostWork {
    Path copy;    ///< A project file.
    Path project; ///< Where it had been saved before, if anywhere.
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
    /// Newest first. The copies of editors that are still running are not among them.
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
