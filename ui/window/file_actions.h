#pragma once

#include "ui/model/job.h"
#include "ui/model/recovery.h"
#include "ui/viewport/views.h"
#include "ui/widgets/banner.h"

namespace rigkiln {

/// Opening, saving, recovering and relinking, with the dialogs that they need.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(QWidget& window, Document& document, const Playback& playback, const Views& views);

    void chooseAndOpen();
    void chooseAnimations();
    void chooseAnimationFolder();
    void addClips(const QStringList& names);

    void chooseAndExportSkin();
    /// Writes the rig's caches as a skinned GLB, in the background.
    void exportSkin(const Path& file);
    /// Opens the first file and adds the clips of any others, once unsaved work is dealt with. Folders, and files that
    /// hold only clips, are added to the rig that is open.
    void open(const QStringList& names);
    /// Relinks a project's moved files where it can, and asks where it cannot. `load` changes the scene and
    /// loads it.
    void openProject(const Path& file, const Document::Loader& load = {});
    /// Goes on opening a project, once the user has said where a file went.
    void locate(const Path& found);
    /// Goes on opening a project, once its missing files have been looked for in and under `folder`.
    void searchForMissing(const Path& folder);
    /// Offers the unsaved work of an editor that crashed, if there is any.
    void offerLostWork();

    // These return false where the user gave up, or saving failed.
    bool save();
    bool saveAs();
    [[nodiscard]] bool mayDiscard();
    [[nodiscard]] bool mayClose();

    /// Returns the recently opened files, newest first. Those that are gone are left out.
    [[nodiscard]] static QStringList recentFiles();
    /// The scene with the time and the camera that the view shows, as it would be saved.
    [[nodiscard]] Scene snapshot() const;
    /// The folder that a dialog starts in.
    [[nodiscard]] QString startFolder() const;

Q_SIGNALS:
    void failed(const QString& message);
    void told(const QString& news);
    void offered(const QString& message, const std::vector<rigkiln::Remedy>& remedies);

private:
    bool saveTo(const Path& file);
    void openLinked(Opening opening);
    void recover(const LostWork& work);
    void addToRecent();
    void addClipFiles(const std::vector<Path>& files);
    [[nodiscard]] Remedy boneMapRemedy(const Path& file);
    /// Adds a file that turned out to hold only clips, or offers the bone map for one that matched nothing.
    void offerWayOut(const Error& error);
    /// Offers to check a doubtful match, or to merge clips, once the files that the user gave have loaded.
    void offerForClips();

    QWidget& window_;
    Document& document_;
    const Playback& playback_;
    const Views& views_;
    std::vector<Path> lastFiles_; ///< The files that the user gave, until they have loaded or failed.
    std::weak_ptr<const Rig> offeredFor_;
    Recovery recovery_;
    std::optional<Opening> unlinked_; ///< A project that is waiting for a missing file.
    Job exporting_;
    Job searching_;
};

} // namespace rigkiln
