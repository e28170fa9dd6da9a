#include "ui/document.h"

#include "core/base/stopwatch.h"
#include "core/scene/project.h"
#include "core/vat/plan.h"
#include <QTimer>

namespace rigkiln {

class Document::Edit final : public QUndoCommand {
public:
    Edit(Document& document, const QString& label, Scene after, Merge merge)
        : QUndoCommand(label), document_(document), before_(document.scene_), after_(std::move(after)), merge_(merge) {}

    void redo() override { document_.setScene(after_); }
    void undo() override {
        document_.setScene(before_);
        setObsolete(refused_);
    }
    void refuse() { refused_ = true; }
    [[nodiscard]] int id() const override { return merge_ == Merge::No ? -1 : 0; }

    bool mergeWith(const QUndoCommand* next) override {
        constexpr double longestPause = 1.5; // Seconds; after more, it is another gesture.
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

void Document::build(const QString& task, std::function<Result<Stage>()> work,
                     std::function<void(const Stage&)> adopt) {
    ++jobs_;
    if (!task.isEmpty()) {
        Q_EMIT busyChanged(task);
    } else { // Most edits are done before a sign could be read.
        QTimer::singleShot(400, this, [this, job = ++edits_] {
            if (jobs_ > 0 && job == edits_) {
                Q_EMIT busyChanged(tr("Updating…"));
            }
        });
    }
    background_.run(
        std::move(work), [this, adopt = std::move(adopt), isEdit = task.isEmpty()](const Result<Stage>& stage) {
            if (stage) {
                adopt(*stage);
            } else {
                if (isEdit && !stale_ && history_.canUndo()) {
                    // The stack deletes a command that is obsolete once it is undone.
                    static_cast<Edit*>(const_cast<QUndoCommand*>(history_.command(history_.index() - 1)))->refuse();
                    history_.undo();
                }
                Q_EMIT failed(QString::fromStdString(stage.error().message));
            }
            if (--jobs_ == 0 && stale_) {
                rebuild();
            }
            if (jobs_ == 0) {
                Q_EMIT busyChanged({});
                if (const auto time = std::exchange(wantedTime_, {})) {
                    goTo(*time);
                }
            }
        });
}

void Document::open(const std::string& source, const std::vector<Path>& animations) {
    open(source, [source, animations]() -> Result<Stage> {
        RK_TRY(scene, sceneFor(source));
        std::ranges::transform(animations, std::back_inserter(scene.animations), absolutePath);
        RK_TRY(asset, loadAsset(scene));
        return Stage::salvage(scene, std::move(asset));
    });
}

void Document::open(const std::string& source, std::function<Result<Stage>()> load) {
    const Path path = toPath(source);
    build(tr("Opening %1…").arg(toQString(path.filename())), std::move(load),
          [this, path, request = ++requests_](const Stage& stage) {
              if (request != requests_) {
                  return;
              }
              ++openings_;
              file_ = isProject(path) ? absolutePath(path) : Path();
              scene_ = saved_ = stage.scene();
              stage_ = stage;
              fresh_.reset();
              stale_ = false;
              history_.clear();
              Q_EMIT opened();
              Q_EMIT sceneChanged();
              Q_EMIT stageChanged();
          });
}

void Document::addAnimations(const std::vector<Path>& files) {
    Scene wanted = scene_;
    std::ranges::copy(stage_->asset().foundAnimations, std::back_inserter(wanted.animations));
    std::ranges::transform(files, std::back_inserter(wanted.animations), absolutePath);
    build(
        tr("Adding clips…"), [wanted] { return Stage::build(wanted); },
        [this, opening = openings_](const Stage& stage) {
            if (opening != openings_) {
                return;
            }
            const std::size_t firstNew = stage_->asset().clipLabels.size();
            setStage(stage);
            edit(tr("Add clips"), [&](Scene& scene) {
                scene.animations = stage.scene().animations;
                scene.clip = stage.asset().clipLabels[std::min(firstNew, stage.asset().clipLabels.size() - 1)];
                scene.restPose = false;
            });
        });
}

void Document::edit(const QString& label, const std::function<void(Scene&)>& change, Merge merge) {
    Scene after = scene_;
    change(after);
    if (stage_ && after != scene_) {
        Q_EMIT edited();
        history_.push(new Edit(*this, label, std::move(after), merge));
    }
}

void Document::goTo(double time) {
    if (isBusy()) {
        wantedTime_ = time;
    } else {
        Q_EMIT timeWanted(time);
    }
}

void Document::setScene(const Scene& scene) {
    scene_ = scene;
    Q_EMIT sceneChanged();
    rebuild();
}

void Document::setStage(const Stage& stage) {
    if (stage.rig() != stage_->rig() || stage.cloth() != stage_->cloth()) {
        fresh_.reset();
    }
    stage_ = stage;
    Q_EMIT stageChanged();
}

void Document::rebuild() {
    stale_ = jobs_ > 0;
    if (stale_) {
        return;
    }
    build(
        {}, [scene = scene_, previous = *stage_, fresh = fresh_] { return Stage::build(scene, &previous, fresh); },
        [this, opening = openings_](const Stage& stage) {
            if (opening == openings_) {
                setStage(stage);
            }
        });
}

Result<> Document::save(const Path& file, double time, const Camera& camera) {
    Scene scene = scene_;
    scene.time = time;
    scene.camera = camera;
    RK_CHECK(writeProject(scene, file));
    file_ = absolutePath(file);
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
    }
    return now != saved_;
}

void Document::playBake(std::shared_ptr<const Vat> vat, const std::shared_ptr<const Rig>& rig,
                        const ClothScene& cloth) {
    if (rig != stage_->rig() || cloth != scene_.cloth) {
        return;
    }
    fresh_ = std::move(vat);
    const std::vector<VatClip>& baked = fresh_->shape.clips;
    const int shown = stage_->clip();
    const bool holdsShown =
        shown != restPose && std::ranges::contains(baked, stage_->asset().clipLabels[shown], &VatClip::name);
    edit(tr("Show the baked crowd"), [&](Scene& scene) {
        scene.crowd.shown = true;
        scene.restPose = false;
        scene.clip = holdsShown || baked[0].name == restLabel ? scene.clip : baked[0].name;
    });
    rebuild();
}

} // namespace rigkiln
