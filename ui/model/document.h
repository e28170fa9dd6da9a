#pragma once

#include "ui/model/scene_loader.h"
#include "ui/model/selection.h"

#include <QUndoStack>

namespace rigkiln {

/// A scene on its way to being the document.
struct Opening {
    Scene scene;
    Path file;            ///< The scene's project file, if it has one.
    bool unsaved = false; ///< Whether the scene differs from what that file holds.
    std::vector<Finding> findings;
    std::function<Result<Asset>(Scene&, const Progress&)>
        load; ///< If set, replaces loadAsset; it may change the scene.
    std::function<void()> whenOpen;
};

/// The scene being edited, its history, and the loaded scene that is rebuilt from it in the background.
class Document : public QObject {
    Q_OBJECT
public:
    using Loader = decltype(Opening::load);

    Document();

    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// The loaded scene, which is null until something is open. It may be an edit or two behind the scene.
    [[nodiscard]] const LoadedScene* loaded() const { return loaded_ ? &*loaded_ : nullptr; }
    [[nodiscard]] QUndoStack& history() { return history_; }
    /// The scene's project file; empty until it has one.
    [[nodiscard]] const Path& file() const { return file_; }
    /// The path of the project, or else of the source; empty for a sample.
    [[nodiscard]] Path shownFile() const;
    /// Looking around a rig, at another clip or at its crowd, is not work to lose unless there is a project.
    [[nodiscard]] bool hasUnsavedWork() const;
    [[nodiscard]] bool isBusy() const { return loader_.isBusy(); }
    [[nodiscard]] SceneLoader& loader() { return loader_; }
    [[nodiscard]] Selection& selection() { return selection_; }
    [[nodiscard]] const Selection& selection() const { return selection_; }

    /// Replaces the scene once `source` has loaded; if it fails, what was open stays.
    void open(const std::string& source, const std::vector<Path>& animations = {});
    /// Opens `source` as the overload above does, with `load` giving it other settings than its own.
    void open(const std::string& source, const Loader& load);
    void open(const Opening& opening);
    /// Reads the scene's files again, unless they lack something that it has settings for.
    void reload() { reloadDropping(false); }
    void reloadDropping(bool mayDrop);
    /// Gives up on what is loading, and takes back an edit that waits for it.
    void cancel();

    /// Adds the clips of `files` as one edit, once they have loaded.
    void addAnimations(const std::vector<Path>& files);
    /// Changes the scene's import settings as one edit, once its files have loaded with them. Settings for meshes and
    /// clips that are then gone are dropped.
    void editImport(const QString& label, const std::function<void(Scene&)>& change);

    enum class Merge { No, WithSameLabel };

    /// Makes an undoable edit, which is taken back if the scene cannot be built with it.
    /// Merging makes one step of the many that a drag or a held key gives.
    void edit(const QString& label, const std::function<void(Scene&)>& change, Merge merge = Merge::No);

    void showClip(int clip);
    /// Pauses at a time in seconds, once the loaded scene has caught up with the edits so far.
    void goTo(double time);

    /// The time and the camera are saved with the scene, though moving them is no edit.
    [[nodiscard]] Result<> save(const Path& file, double time, const Camera& camera);

    /// Shows the crowd from a bake of `rig` and `cloth` that was just written and read back.
    void playBake(std::shared_ptr<const Vat> vat, const std::shared_ptr<const Rig>& rig, const ClothScene& cloth);
    /// Plays such a bake wherever the scene shows one, without changing what it shows.
    void useBake(std::shared_ptr<const Vat> vat, const std::shared_ptr<const Rig>& rig, const ClothScene& cloth);
    [[nodiscard]] bool playsFreshBake() const { return loaded_ && fresh_ && loaded_->vat() == fresh_; }

Q_SIGNALS:
    void opened();
    void sceneChanged();
    void loadedChanged();
    void saved();
    void timeWanted(double time);
    void reloadWouldDrop(const QString& names);
    /// Files are being read.
    void loading();
    void told(const QString& news);
    /// The running task has changed. `task` is empty once nothing is running.
    void busyChanged(const QString& task);
    void failed(const QString& message);
    /// Follows `failed` where a scene could not be loaded, for those who know a way out.
    void refused(const rigkiln::Error& error);
    /// The user has made an edit.
    void edited();

private:
    class Edit;

    void setScene(const Scene& scene);
    void setLoaded(const LoadedScene& loaded);
    void rebuild();
    /// Calls `adopt` with the loaded scene, unless building it fails or something else is opened meanwhile.
    void build(SceneLoader::Purpose purpose, const QString& task, SceneLoader::Work work,
               std::function<void(const LoadedScene&)> adopt);

    Scene scene_;
    Scene saved_; ///< The scene as it was opened or last saved.
    std::optional<LoadedScene> loaded_;
    std::shared_ptr<const Vat> fresh_;
    Path file_;
    QUndoStack history_;
    Selection selection_{*this};
    bool unsaved_ = false; ///< Whether there is unsaved work even without any edit.
    int untriedEdits_ = 0; ///< The number of edits on top of the history that have never been built.
    bool stale_ = false;   ///< The scene has changed since the last rebuild began.
    SceneLoader loader_;
};

} // namespace rigkiln
