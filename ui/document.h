#pragma once

#include "core/scene/stage.h"
#include "ui/background.h"

#include <QUndoStack>

namespace rigkiln {

/// A scene on its way to being the document.
struct Opening {
    Scene scene;
    Path file;            ///< Its project, if it has one.
    bool unsaved = false; ///< It is not what that file holds.
    std::vector<Finding> findings;
    std::function<Result<Asset>(Scene&)> load; ///< In place of loadAsset; it may change the scene.
    std::function<void()> whenOpen;
};

/// The scene being edited, its history, and the stage that is rebuilt from it in the background.
class Document : public QObject {
    Q_OBJECT
public:
    using Loader = decltype(Opening::load);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// Null until something is open. It may be an edit or two behind the scene.
    [[nodiscard]] const Stage* stage() const { return stage_ ? &*stage_ : nullptr; }
    [[nodiscard]] QUndoStack& history() { return history_; }
    /// Empty until the scene has a project file.
    [[nodiscard]] const Path& file() const { return file_; }
    /// The project, or else the source; empty for a sample.
    [[nodiscard]] Path shownFile() const;
    /// Looking around a rig, at another clip or at its crowd, is not work to lose unless there is a project.
    [[nodiscard]] bool hasUnsavedWork() const;
    [[nodiscard]] bool isBusy() const { return jobs_ > 0; }

    /// Replaces the scene once `source` has loaded; if it fails, what was open stays.
    void open(const std::string& source, const std::vector<Path>& animations = {});
    /// The same, with `load` giving it other settings than its own.
    void open(const std::string& source, const Loader& load);
    void open(const Opening& opening);
    /// Reads the scene's files again, unless they lack something that it has settings for.
    void reload() { reloadDropping(false); }
    void reloadDropping(bool mayDrop);
    /// Gives up on what is loading, and takes back an edit that waits for it.
    void cancel();

    /// Adds the clips of `files` as one edit, once they have loaded.
    void addAnimations(const std::vector<Path>& files);
    void setAnimations(const std::vector<Path>& files);

    enum class Merge { No, WithSameLabel };

    /// Makes an undoable edit, which is taken back if the scene cannot be built with it.
    /// Merging makes one step of the many that a drag or a held key gives.
    void edit(const QString& label, const std::function<void(Scene&)>& change, Merge merge = Merge::No);

    [[nodiscard]] const Spot& selection() const { return selection_; }
    /// Selecting is no edit, but the view of weights follows a joint.
    void select(const Spot& spot);
    /// The label of the selected node, if it is a joint.
    [[nodiscard]] std::optional<std::string> selectedJoint() const;
    void showClip(int clip);
    /// Shows the character at a spot's clip and time, and selects and frames it.
    void goTo(const Spot& spot);
    /// Pauses at a time, once the stage has caught up with the edits so far.
    void goTo(double time);

    /// The time and the camera are saved with the scene, though moving them is no edit.
    [[nodiscard]] Result<> save(const Path& file, double time, const Camera& camera);

    /// Shows the crowd from a bake of `rig` and `cloth` that was just written and read back.
    void playBake(std::shared_ptr<const Vat> vat, const std::shared_ptr<const Rig>& rig, const ClothScene& cloth);
    [[nodiscard]] bool playsFreshBake() const { return stage_ && fresh_ && stage_->vat() == fresh_; }

Q_SIGNALS:
    void opened();
    void sceneChanged();
    void stageChanged();
    void saved();
    void timeWanted(double time);
    void selectionChanged();
    void framingWanted();
    void reloadWouldDrop(const QString& names);
    /// Files are being read.
    void loading();
    void told(const QString& news);
    /// `task` is empty once nothing is running.
    void busyChanged(const QString& task);
    void failed(const QString& message);
    /// The user has made an edit.
    void edited();

private:
    class Edit;

    void setScene(const Scene& scene);
    void setStage(const Stage& stage);
    void rebuild();
    void whenIdle(std::function<void()> call);
    /// Calls `adopt` with the stage unless it failed, or something else was opened meanwhile.
    void build(const QString& task, std::function<Result<Stage>()> work, std::function<void(const Stage&)> adopt);

    Scene scene_;
    Scene saved_; ///< As it was opened or last saved.
    std::optional<Stage> stage_;
    std::shared_ptr<const Vat> fresh_;
    Path file_;
    QUndoStack history_;
    std::function<void()> whenIdle_;
    Spot selection_;
    bool unsaved_ = false; ///< Whatever the edits are.
    int cancels_ = 0;
    int jobs_ = 0;
    int edits_ = 0;      ///< Counts rebuilds.
    int requests_ = 0;   ///< Counts calls of `open`, so that the last one wins.
    int openings_ = 0;   ///< Counts those that succeeded.
    bool stale_ = false; ///< The scene has changed since the last rebuild began.
    Background background_;
};

} // namespace rigkiln
