#include "ui/model/document.h"

#include "core/baking/bake/plan.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/documents/project/project.h"
#include "core/documents/workspace/edits.h"

#include <QTimer>

namespace rigkiln {

namespace {

/// Reads a scene's files, and drops its settings for what they no longer have.
Result<LoadedScene> readAgain(const Scene& scene, const Progress& progress) {
    RK_TRY(asset, loadAsset(scene, progress));
    return LoadedScene::salvage(scene, std::move(asset), {}, progress);
}

} // namespace

class Document::Edit final : public QUndoCommand {
public:
    Edit(Document& document, const QString& label, Scene after, Merge merge)
        : QUndoCommand(label), document_(document), before_(document.scene_), after_(std::move(after)), merge_(merge) {}

    void redo() override { document_.setScene(after_); }
    void undo() override {
        // If the scene cannot be built after the user's own undo, no edit is to blame.
        document_.untriedEdits_ = refused_ ? document_.untriedEdits_ - 1 : 0;
        document_.setScene(before_);
        setObsolete(refused_);
    }
    void refuse() { refused_ = true; }
    [[nodiscard]] int id() const override { return merge_ == Merge::No ? -1 : 0; }

    bool mergeWith(const QUndoCommand* next) override {
        constexpr double longestPause = 1.5; // After a pause of more seconds than this, another gesture begins.
        if (next->text() != text() || sinceChange_.seconds() > longestPause) {
            return false;
        }
        after_ = static_cast<const Edit*>(next)->after_;
        sinceChange_ = {};
        setObsolete(after_ == before_);
        return true;
    }

private:
    Document& document_;
    Scene before_;
    Scene after_;
    Merge merge_;
    bool refused_ = false;
    Stopwatch sinceChange_;
};

Document::Document() {
    connect(&loader_, &SceneLoader::readingFiles, this, &Document::loading);
    connect(&loader_, &SceneLoader::busyChanged, this, &Document::busyChanged);
}

void Document::build(SceneLoader::Purpose purpose, const QString& task, SceneLoader::Work work,
                     std::function<void(const LoadedScene&)> adopt) {
    // An edit that is being built has the old files, and might end last. It is built again afterwards.
    stale_ |= loader_.discard(SceneLoader::Purpose::Edit);
    loader_.load(
        purpose, task, std::move(work), [this, purpose, adopt = std::move(adopt)](const Result<LoadedScene>& loaded) {
            if (loaded) {
                adopt(*loaded);
            } else {
                if (purpose == SceneLoader::Purpose::Edit && !stale_ && untriedEdits_ > 0 && history_.canUndo()) {
                    // The stack deletes a command that is obsolete once it is undone.
                    static_cast<Edit*>(const_cast<QUndoCommand*>(history_.command(history_.index() - 1)))->refuse();
                    history_.undo();
                }
                Q_EMIT failed(QString::fromStdString(loaded.error().message));
                Q_EMIT refused(loaded.error());
            }
            if (stale_) {
                rebuild();
            }
        });
}

void Document::cancel() {
    stale_ = false;
    loader_.cancel();
    if (loaded_) {
        edit(tr("Cancel"), [this](Scene& scene) { scene = loaded_->scene(); });
    }
}

void Document::open(const std::string& source, const std::vector<Path>& animations) {
    open(source, [animations](Scene& scene, const Progress& progress) {
        std::ranges::transform(animations, std::back_inserter(scene.animations), absolutePath);
        return loadAsset(scene, progress);
    });
}

void Document::open(const std::string& source, const Loader& load) {
    if (const Result<Scene> scene = sceneFor(source); scene) {
        open(
            {.scene = *scene, .file = isProject(toPath(source)) ? absolutePath(toPath(source)) : Path(), .load = load});
    } else {
        Q_EMIT failed(QString::fromStdString(scene.error().message));
        Q_EMIT busyChanged({});
    }
}

void Document::open(const Opening& opening) {
    const auto load = [opening](const Progress& progress) -> Result<LoadedScene> {
        Scene scene = opening.scene;
        RK_TRY(asset, opening.load ? opening.load(scene, progress) : loadAsset(scene, progress));
        return LoadedScene::salvage(scene, std::move(asset), opening.findings, progress);
    };
    build(SceneLoader::Purpose::Open, tr("Opening %1…").arg(toQString(toPath(opening.scene.source).filename())), load,
          [this, opening](const LoadedScene& loaded) {
              file_ = opening.file;
              unsaved_ = opening.unsaved ||
                         std::ranges::contains(loaded.renderAssets().findings, "stale-name", &Finding::code);
              scene_ = saved_ = loaded.scene();
              loaded_ = loaded;
              fresh_.reset();
              stale_ = false;
              untriedEdits_ = 0;
              history_.clear();
              Q_EMIT opened();
              Q_EMIT sceneChanged();
              Q_EMIT loadedChanged();
              if (opening.whenOpen) {
                  opening.whenOpen();
              }
          });
}

void Document::reloadDropping(bool mayDrop) {
    const QString name = toQString(toPath(scene_.source).filename());
    build(SceneLoader::Purpose::Reload, tr("Reloading %1…").arg(name), std::bind_front(readAgain, scene_),
          [this, name, mayDrop, before = scene_](const LoadedScene& loaded) {
              if (scene_ != before) {
                  reloadDropping(mayDrop); // It was edited meanwhile.
                  return;
              }
              if (Scene kept = before; loaded.scene() != before && !mayDrop) {
                  Q_EMIT reloadWouldDrop(QString::fromStdString(listed(dropStaleNames(kept, loaded.asset()))));
                  return;
              }
              if (loaded.scene() != before) { // Earlier steps name what the rig no longer has.
                  history_.clear();
                  scene_ = loaded.scene();
                  stale_ = false;
              }
              setLoaded(loaded);
              Q_EMIT sceneChanged();
              Q_EMIT told(tr("Reloaded %1").arg(name));
          });
}

void Document::editImport(const QString& label, const std::function<void(Scene&)>& change) {
    Scene wanted = scene_;
    change(wanted);
    build(SceneLoader::Purpose::ChangeClips, label + "…", std::bind_front(readAgain, wanted),
          [this, label](const LoadedScene& loaded) {
              setLoaded(loaded);
              edit(label, [&](Scene& scene) {
                  scene.importSettings() = loaded.scene().importSettings();
                  dropStaleNames(scene, loaded.asset());
              });
          });
}

void Document::addAnimations(const std::vector<Path>& files) {
    Scene wanted = scene_;
    std::ranges::copy(loaded_->asset().foundAnimations, std::back_inserter(wanted.animations));
    std::ranges::transform(files, std::back_inserter(wanted.animations), absolutePath);
    const auto load = [wanted](const Progress& progress) {
        return LoadedScene::build(wanted, nullptr, nullptr, progress);
    };
    build(SceneLoader::Purpose::ChangeClips, tr("Adding clips…"), load, [this](const LoadedScene& loaded) {
        const std::size_t firstNew = loaded_->asset().clipLabels.size();
        setLoaded(loaded);
        edit(tr("Add clips"), [&](Scene& scene) {
            scene.animations = loaded.scene().animations;
            scene.clip = loaded.asset().clipLabels[std::min(firstNew, loaded.asset().clipLabels.size() - 1)];
            scene.restPose = false;
        });
    });
}

void Document::edit(const QString& label, const std::function<void(Scene&)>& change, Merge merge) {
    Scene after = scene_;
    change(after);
    if (loaded_ && after != scene_) {
        Q_EMIT edited();
        const int before = history_.index();
        history_.push(new Edit(*this, label, std::move(after), merge));
        // An edit that was merged into the last one has changed that, or has cancelled it out.
        untriedEdits_ =
            std::max(untriedEdits_, history_.index() == before ? 1 : untriedEdits_ + history_.index() - before);
    }
}

void Document::goTo(double time) {
    loader_.whenIdle([this, time] { Q_EMIT timeWanted(time); });
}

void Document::showClip(int clip) {
    edit(
        tr("Choose clip"),
        [&](Scene& scene) {
            scene.restPose = clip == restPose;
            scene.clip = clip == restPose ? scene.clip : loaded_->asset().clipLabels[clip];
        },
        Merge::WithSameLabel);
}

Path Document::shownFile() const {
    return !file_.empty() || scene_.isSample() ? file_ : toPath(scene_.source);
}

void Document::setScene(const Scene& scene) {
    scene_ = scene;
    Q_EMIT sceneChanged();
    rebuild();
}

void Document::setLoaded(const LoadedScene& loaded) {
    if (loaded.rig() != loaded_->rig() || loaded.cloth() != loaded_->cloth()) {
        fresh_.reset();
    }
    loaded_ = loaded;
    Q_EMIT loadedChanged();
}

void Document::rebuild() {
    stale_ = isBusy();
    if (stale_) {
        return;
    }
    const auto load = [scene = scene_, previous = *loaded_, fresh = fresh_](const Progress& progress) {
        return LoadedScene::build(scene, &previous, fresh, progress);
    };
    build(SceneLoader::Purpose::Edit, tr("Updating…"), load, [this](const LoadedScene& loaded) {
        untriedEdits_ = stale_ ? untriedEdits_ : 0;
        setLoaded(loaded);
    });
}

Result<> Document::save(const Path& file, double time, const Camera& camera) {
    Scene scene = scene_;
    scene.time = time;
    scene.camera = camera;
    RK_CHECK(writeProject(scene, file));
    file_ = absolutePath(file);
    unsaved_ = false;
    saved_ = scene_;
    history_.setClean();
    Q_EMIT saved();
    return {};
}

bool Document::hasUnsavedWork() const {
    Scene now = scene_;
    if (file_.empty()) {
        now.clip = saved_.clip;
        now.restPose = saved_.restPose;
        now.crowd.shown = saved_.crowd.shown;
        now.display = saved_.display;
        now.joint = saved_.joint;
        now.hidden = saved_.hidden;
        now.damages = saved_.damages;
    }
    return unsaved_ || now != saved_;
}

void Document::useBake(std::shared_ptr<const Vat> vat, const std::shared_ptr<const Rig>& rig, const ClothScene& cloth) {
    if (rig == loaded_->rig() && cloth == scene_.cloth) {
        fresh_ = std::move(vat);
        rebuild();
    }
}

void Document::playBake(std::shared_ptr<const Vat> vat, const std::shared_ptr<const Rig>& rig,
                        const ClothScene& cloth) {
    if (rig != loaded_->rig() || cloth != scene_.cloth) {
        return;
    }
    fresh_ = std::move(vat);
    const std::vector<VatClip>& baked = fresh_->descriptor.clips;
    const int shown = loaded_->clip();
    const bool containsShown =
        shown != restPose && std::ranges::contains(baked, loaded_->asset().clipLabels[shown], &VatClip::name);
    edit(tr("Show the bake"), [&](Scene& scene) {
        scene.crowd.shown |= !comparesBake(scene.display);
        scene.restPose = false;
        scene.clip = containsShown || baked[0].name == restLabel ? scene.clip : baked[0].name;
    });
    rebuild();
}

} // namespace rigkiln
