#include "ui/document.h"

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/scene/edits.h"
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
        Q_EMIT loading();
        Q_EMIT busyChanged(task);
    } else { // Most edits are done before a sign could be read.
        QTimer::singleShot(400, this, [this, job = ++edits_] {
            if (jobs_ > 0 && job == edits_) {
                Q_EMIT busyChanged(tr("Updating…"));
            }
        });
    }
    background_.run(std::move(work), [this, adopt = std::move(adopt), isEdit = task.isEmpty(),
                                      cancels = cancels_](const Result<Stage>& stage) {
        if (cancels != cancels_) {
            return;
        }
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
            if (const auto call = std::exchange(whenIdle_, {})) {
                call();
            }
        }
    });
}

void Document::whenIdle(std::function<void()> call) {
    isBusy() ? void(whenIdle_ = std::move(call)) : call();
}

void Document::cancel() {
    ++cancels_; // The work goes on in its thread, and comes to nothing.
    jobs_ = 0;
    stale_ = false;
    whenIdle_ = {};
    Q_EMIT busyChanged({});
    if (stage_) {
        edit(tr("Cancel"), [this](Scene& scene) { scene = stage_->scene(); });
    }
}

void Document::open(const std::string& source, const std::vector<Path>& animations) {
    open(source, [animations](Scene& scene) {
        std::ranges::transform(animations, std::back_inserter(scene.animations), absolutePath);
        return loadAsset(scene);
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
    const auto load = [opening]() -> Result<Stage> {
        Scene scene = opening.scene;
        RK_TRY(asset, opening.load ? opening.load(scene) : loadAsset(scene));
        return Stage::salvage(scene, std::move(asset), opening.findings);
    };
    build(tr("Opening %1…").arg(toQString(toPath(opening.scene.source).filename())), load,
          [this, opening, request = ++requests_](const Stage& stage) {
              if (request != requests_) {
                  return;
              }
              ++openings_;
              file_ = opening.file;
              unsaved_ = opening.unsaved || std::ranges::contains(stage.look().findings, "stale-name", &Finding::code);
              scene_ = saved_ = stage.scene();
              stage_ = stage;
              selection_ = {};
              fresh_.reset();
              stale_ = false;
              history_.clear();
              Q_EMIT opened();
              Q_EMIT sceneChanged();
              Q_EMIT stageChanged();
              Q_EMIT selectionChanged();
              if (opening.whenOpen) {
                  opening.whenOpen();
              }
          });
}

void Document::reloadDropping(bool mayDrop) {
    const QString name = toQString(toPath(scene_.source).filename());
    build(
        tr("Reloading %1…").arg(name),
        [scene = scene_] {
            return loadAsset(scene).and_then([&](Asset asset) { return Stage::salvage(scene, std::move(asset)); });
        },
        [this, name, mayDrop, opening = openings_, before = scene_](const Stage& stage) {
            if (opening != openings_) {
                return;
            }
            if (scene_ != before) {
                reloadDropping(mayDrop); // It was edited meanwhile.
                return;
            }
            if (Scene kept = before; stage.scene() != before && !mayDrop) {
                Q_EMIT reloadWouldDrop(QString::fromStdString(listed(dropStaleNames(kept, stage.asset()))));
                return;
            }
            if (stage.scene() != before) { // Earlier steps name what the rig no longer has.
                history_.clear();
                scene_ = stage.scene();
                stale_ = false;
            }
            setStage(stage);
            Q_EMIT sceneChanged();
            Q_EMIT told(tr("Reloaded %1").arg(name));
        });
}

void Document::setAnimations(const std::vector<Path>& files) {
    Scene wanted = scene_;
    wanted.animations = files;
    build(
        tr("Removing clips…"),
        [wanted] {
            return loadAsset(wanted).and_then([&](Asset asset) { return Stage::salvage(wanted, std::move(asset)); });
        },
        [this, opening = openings_](const Stage& stage) {
            if (opening == openings_) {
                setStage(stage);
                edit(tr("Remove clips"), [&](Scene& scene) {
                    scene.animations = stage.scene().animations;
                    dropStaleNames(scene, stage.asset());
                });
            }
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
    whenIdle([this, time] { Q_EMIT timeWanted(time); });
}

void Document::goTo(const Spot& spot) {
    edit(tr("Go to a finding"), [&](Scene& scene) {
        scene.crowd.shown = false;
        scene.damages.clear();
        scene.display = scene.display == ViewMode::BakeError ? ViewMode::Shaded : scene.display;
        scene.restPose = spot.clip < 0;
        scene.clip = spot.clip < 0 ? scene.clip : stage_->asset().clipLabels[spot.clip];
        scene.hidden.erase(spot.mesh < 0 ? "" : stage_->rig()->meshes[spot.mesh].name);
    });
    select({.mesh = spot.mesh, .vertex = spot.vertex, .node = spot.node});
    whenIdle([this, time = spot.time] {
        Q_EMIT timeWanted(time);
        Q_EMIT framingWanted();
    });
}

void Document::showClip(int clip) {
    edit(
        tr("Choose clip"),
        [&](Scene& scene) {
            scene.restPose = clip == restPose;
            scene.clip = clip == restPose ? scene.clip : stage_->asset().clipLabels[clip];
        },
        Merge::WithSameLabel);
}

std::optional<std::string> Document::selectedJoint() const {
    const Rig& rig = *stage_->rig();
    return std::ranges::binary_search(rig.jointNodes(), selection_.node)
               ? std::optional(rig.nodeLabels()[selection_.node])
               : std::nullopt;
}

void Document::select(const Spot& spot) {
    if (std::exchange(selection_, spot) == spot) {
        return;
    }
    Q_EMIT selectionChanged();
    if (const std::optional<std::string> joint = selectedJoint(); joint && scene_.display == ViewMode::Weights) {
        edit(tr("Choose joint"), [&](Scene& scene) { scene.joint = *joint; }, Merge::WithSameLabel);
    }
}

Path Document::shownFile() const {
    return !file_.empty() || scene_.isSample() ? file_ : toPath(scene_.source);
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
    const bool anotherRig = stage.asset().rig != stage_->asset().rig;
    selection_ = anotherRig ? Spot() : selection_;
    stage_ = stage;
    Q_EMIT stageChanged();
    if (anotherRig) {
        Q_EMIT selectionChanged();
    }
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
