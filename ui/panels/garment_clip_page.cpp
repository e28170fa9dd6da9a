#include "ui/panels/garment_pages.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>

namespace rigkiln {
namespace {

Form::Range speedRange() {
    return {-1e5, 1e5, 0.5, 2, Form::tr("m/s")};
}

} // namespace

std::string ClipConditionsPage::clip() const {
    const Asset& asset = document().loaded()->asset();
    const int shown = asset.clipOf(document().scene()).value_or(restPose);
    return shown == restPose ? "" : asset.clipLabels[shown];
}

template <class T>
Form::Tie<T> ClipConditionsPage::tieCondition(T ClipConditions::* member) const {
    return {[=, this](const Scene& scene) { return scene.cloth.conditionsOf(clip()).*member; },
            [=, this](Scene& scene, T value) {
                scene.cloth.clips[clip()].*member = std::move(value);
                std::erase_if(scene.cloth.clips, [](const auto& entry) { return entry.second == ClipConditions(); });
            }};
}

ClipConditionsPage::ClipConditionsPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    addAxes(tr("Wind"), tr("In every clip that has none of its own. You can drag its arrow in the view."), speedRange(),
            tieVector(&S::wind));
    addMember(tr("Gusts"), tr("How much the wind varies"), &S::gust, {.step = 5, .unit = "%"}, 100);
    addCheck(tr("Wind of travel from the feet"),
             tr("A loop that walks or runs in place gets the wind that it would move through"),
             tie<bool>([](auto& scene) -> auto& { return scene.cloth.findsTravel; }));
    whenRefreshed([this, note = addNote()] {
        note->setText(tr("Wind does nothing until the fabric catches the air."));
        rows().setRowVisible(note, garmentIn(this->document().scene()).drag == 0);
    });
    addHeading(tr("This clip"));
    whenRefreshed([this, note = addNote()] {
        const std::shared_ptr<ClothTrack>& track = this->document().loaded()->clothTrack();
        const float speed = track ? glm::length(track->run().environment.travel) : 0;
        const QString travel = speed > 0 ? tr("%1 moves in place at %2 m/s.").arg(clip()).arg(speed, 0, 'f', 2)
                                         : tr("%1 does not move in place.").arg(clip());
        note->setText(clip().empty() ? tr("Choose a clip to give it conditions of its own.") : travel);
    });
    addOwnVector(tr("Its own wind"), tr("Clip's wind"), tr("In place of the wind above, for all garments"),
                 &ClipConditions::wind, [this] { return garmentIn(this->document().scene()).wind; });
    addOwnVector(tr("Its own travel"), tr("Travel"),
                 tr("How fast the character is meant to move, in place of what its feet say"), &ClipConditions::travel,
                 [this] { return this->document().loaded()->clothTrack()->run().environment.travel; });
    const Tie<float> settle = tieCondition(&ClipConditions::settle);
    showWhen(
        {addNumber(
            tr("Settle"),
            tr("Lengthens the clip by holding its last pose, for the cloth to come to rest. The clip then plays once."),
            {0, 60, 0.5, 2, tr("s")},
            {settle.get, [settle](Scene& scene, double seconds) { settle.set(scene, static_cast<float>(seconds)); }})},
        [this] { return !clip().empty(); });
    addStart();
}

void ClipConditionsPage::addOwnVector(const QString& box, const QString& label, const QString& tip,
                                      std::optional<glm::vec3> ClipConditions::* member,
                                      const std::function<glm::vec3()>& usual) {
    const Tie<std::optional<glm::vec3>> own = tieCondition(member);
    const auto isOwn = [own](const Scene& scene) { return own.get(scene).has_value(); };
    showWhen(
        {addCheck(box, tip,
                  {isOwn, [=](Scene& scene, bool on) { own.set(scene, on ? std::optional(usual()) : std::nullopt); }})},
        [this] { return !clip().empty(); });
    showWhen(addAxes(label, tip, speedRange(),
                     {[own](const Scene& scene) { return own.get(scene).value_or(glm::vec3(0)); }, own.set}),
             [=, this] { return isOwn(document().scene()); });
}

void ClipConditionsPage::addStart() {
    const Tie<std::string> after = tieCondition(&ClipConditions::after);
    const std::string atRest = tr("(its own first pose)").toStdString();
    const auto choices = [atRest](const Rig& rig) {
        std::vector<std::string> labels = clipLabels(rig.clips);
        labels.insert(labels.begin(), atRest);
        return labels;
    };
    QComboBox* field =
        addSubject(tr("Starts after"), tr("The cloth starts as this clip leaves it. The clip then plays once."),
                   choices, [=, this](const std::string& label) {
                       document().edit(tr("Change the cloth's start"),
                                       [&](Scene& scene) { after.set(scene, label == atRest ? "" : label); });
                   });
    whenRefreshed([=, this] {
        const std::string label = after.get(document().scene());
        field->setCurrentText(QString::fromStdString(label.empty() ? atRest : label));
    });
    showWhen({field}, [this] { return !clip().empty(); });
}

} // namespace rigkiln
