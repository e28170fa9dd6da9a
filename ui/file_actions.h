#pragma once

#include "ui/viewport/views.h"

namespace rigkiln {

/// Opening and saving, with the dialogs that they need.
class FileActions : public QObject {
    Q_OBJECT
public:
    FileActions(QWidget& window, Document& document, const Playback& playback, const Views& views);

    void chooseAndOpen();
    void chooseAnimations();
    /// Opens the first file and adds the clips of any others, once unsaved work is dealt with. Files that hold only
    /// clips are added to the rig that is open.
    void open(const QStringList& names);

    // These return false where the user gave up, or saving failed.
    bool save();
    bool saveAs();
    [[nodiscard]] bool mayDiscard();

Q_SIGNALS:
    void failed(const QString& message);

private:
    [[nodiscard]] QString startFolder() const;
    bool saveTo(const Path& file);

    QWidget& window_;
    Document& document_;
    const Playback& playback_;
    const Views& views_;
};

/// "*.glb *.fbx ...", for a file dialog.
[[nodiscard]] QString rigPatterns();

} // namespace rigkiln
