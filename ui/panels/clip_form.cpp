#include "ui/panels/clip_form.h"

#include "core/baking/bake/loops.h"
#include "core/documents/workspace/clip_frames.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QInputDialog>
#include <QMenu>
#include <QPushButton>

namespace rigkiln {

ClipForm::ClipForm(Document& document, const Playback& playback) : Form(document) {
    rows().setContentsMargins({});
    rows().setVerticalSpacing(4);
    addLoop();
    addRangeEnd(false);
    addRangeEnd(true);
    addEvents(playback);
    whenRefreshed([this, &document] { setEnabled(!document.loaded()->asset().vat && shown().second > 0); });
}

std::pair<std::string, float> ClipForm::shown() const {
    const Asset& asset = document().loaded()->asset();
    const int clip = asset.clipOf(document().scene()).value_or(restPose);
    return clip == restPose ? std::pair(std::string(), 0.0f)
                            : std::pair(asset.clipLabels[clip], asset.clipDurations[clip]);
}

void ClipForm::addLoop() {
    const auto get = [this](const Scene& scene) {
        const auto own = scene.bake.clipLoops.find(shown().first);
        if (own == scene.bake.clipLoops.end()) {
            return Switch::Auto;
        }
        return own->second ? Switch::On : Switch::Off;
    };
    const auto set = [this](Scene& scene, Switch loop) {
        scene.bake.clipLoops.erase(shown().first);
        if (loop != Switch::Auto) {
            scene.bake.clipLoops[shown().first] = loop == Switch::On;
        }
    };
    QComboBox* field = addChoice<Switch>(
        tr("Plays"),
        tr("Whether the selected clip loops in the engine. If you choose a loop, the clip's end is adjusted to match "
           "its start."),
        {{Switch::Auto, tr("Automatic")}, {Switch::On, tr("In a loop")}, {Switch::Off, tr("Once")}}, {get, set});
    connect(&document(), &Document::loadedChanged, this, [this, field] { judgeLoop(*field); });
}

void ClipForm::judgeLoop(QComboBox& field) {
    const LoadedScene& loaded = *document().loaded();
    if (judged_ && judged_->rig() == loaded.rig() && judged_->clip() == loaded.clip() &&
        judged_->scene().bake == loaded.scene().bake && judged_->cloth() == loaded.cloth()) {
        return;
    }
    judged_ = loaded;
    field.setItemText(0, tr("Automatic"));
    if (loaded.asset().vat || loaded.clip() == restPose) {
        judging_.discard();
        return;
    }
    judging_.run(
        [loaded](const Progress& progress) -> Result<bool> {
            BakeSettings settings = loaded.scene().bake;
            settings.clipLoops.clear();
            RK_TRY(plan, planBake({*loaded.rig(), loaded.cloth()}, settings, std::array{loaded.clip()}));
            RK_CHECK(plan.source->prepare(plan.sourceClips, progress));
            RK_CHECK(chooseSections(plan));
            return plan.descriptor.clips[0].loops;
        },
        [&field](const Result<bool>& loops) {
            if (loops) {
                field.setItemText(0, *loops ? tr("Automatic: in a loop") : tr("Automatic: once"));
            }
        });
}

std::vector<ClipEvent> ClipForm::events() const {
    const auto& all = document().scene().bake.events;
    const auto own = all.find(shown().first);
    return own == all.end() ? std::vector<ClipEvent>() : own->second;
}

void ClipForm::setEvents(const QString& title, std::vector<ClipEvent> all) {
    std::ranges::stable_sort(all, {}, &ClipEvent::time);
    document().edit(title, [&](Scene& scene) {
        scene.bake.events[shown().first] = all;
        std::erase_if(scene.bake.events, [](const auto& clip) { return clip.second.empty(); });
    });
}

void ClipForm::fillEventMenu(QMenu& menu, float time) {
    menu.clear();
    qDeleteAll(menu.findChildren<QMenu*>());
    menu.addAction(tr("Add an event at %1 s…").arg(time, 0, 'f', 2), this, [this, time] {
        const QString name = QInputDialog::getText(this, tr("Add an event"), tr("Name, such as footstep:")).trimmed();
        if (std::vector<ClipEvent> all = events(); !name.isEmpty()) {
            all.push_back({name.toStdString(), time});
            setEvents(tr("Add event"), all);
        }
    });
    for (const ClipEvent& event : events()) {
        const QString name = QString::fromStdString(event.name).replace('&', "&&");
        QMenu* own = menu.addMenu(tr("%1 s: %2").arg(event.time, 0, 'f', 2).arg(name));
        own->addAction(tr("Go to this event"), this, [this, event] { document().goTo(event.time); });
        own->addAction(tr("Move it to %1 s").arg(time, 0, 'f', 2), this, [this, event, time] {
            std::vector<ClipEvent> all = events();
            std::ranges::replace(all, event, ClipEvent{event.name, time});
            setEvents(tr("Move event"), all);
        });
        own->addAction(tr("Remove this event"), this, [this, event] {
            std::vector<ClipEvent> all = events();
            std::erase(all, event);
            setEvents(tr("Remove event"), all);
        });
    }
}

void ClipForm::addEvents(const Playback& playback) {
    auto* button = new QPushButton;
    button->setMenu(new QMenu(button));
    addField(tr("Events"),
             tr("Mark moments of the selected clip, such as footsteps. Your game is told when playback reaches one."),
             button);
    connect(button->menu(), &QMenu::aboutToShow, this, [this, button, &playback] {
        fillEventMenu(*button->menu(), std::min(static_cast<float>(playback.time()), shown().second));
    });
    whenRefreshed(
        [this, button] { button->setText(events().empty() ? tr("None") : QString::number(events().size())); });
}

void ClipForm::addRangeEnd(bool isLast) {
    const auto get = [this, isLast](const Scene& scene) -> double {
        const auto [label, duration] = shown();
        const auto [first, last] = rangeInFrames(scene.bake, document().loaded()->asset(), label, duration);
        return isLast ? last : first;
    };
    const auto set = [this, isLast](Scene& scene, double value) {
        const auto [label, duration] = shown();
        const auto [first, last] = rangeInFrames(scene.bake, document().loaded()->asset(), label, duration);
        const auto frame = static_cast<int>(value);
        std::ignore = setRangeInFrames(scene.bake, document().loaded()->asset(), label, duration,
                                       isLast ? std::min(first, frame) : frame, isLast ? frame : std::max(last, frame));
    };
    QDoubleSpinBox* field = addNumber(isLast ? tr("Last frame") : tr("First frame"),
                                      tr("Set the first and last frame to bake only a part of the selected clip. The "
                                         "numbers are those on the timeline."),
                                      {0, maxFrames, 1, 0, {}}, {get, set});
    whenRefreshed([this, field, get] {
        const QSignalBlocker quiet(field);
        field->setMaximum(rangeInFrames({.fps = document().scene().bake.fps}, document().loaded()->asset(),
                                        shown().first, shown().second)
                              .second);
        field->setValue(get(document().scene()));
    });
}

} // namespace rigkiln
