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
    addAxes(tr("Wind"),
            tr("The wind in every clip that has no wind of its own. You can also drag its arrow in the view."),
            speedRange(), tieVector(&S::wind));
    const double strongestGust = std::ranges::find(clothFloats(), &S::gust, &ClothNumber<float>::member)->maximum;
    addSlider(tr("Gusts"), tr("How much the wind's strength rises and falls"), {0, 100, 5, 0, "%"},
              tieGarment<double>([](const S& garment) { return 100 * garment.gust; },
                                 [](S& garment, double percent) { garment.gust = static_cast<float>(percent / 100); }),
              {{0, 100 * strongestGust}});
    addCheck(tr("Add headwind to walks and runs"),
             tr("A clip that walks or runs in place gets the wind that the character would feel if it moved forwards"),
             tie<bool>([](auto& scene) -> auto& { return scene.cloth.findsTravel; }));
    whenRefreshed([this, note = addNote()] {
        note->setText(tr("Wind has no effect until you raise Catches the air, under Fabric."));
        rows().setRowVisible(note, garmentIn(this->document().scene()).drag == 0);
    });
    addHeading(tr("This clip"));
    whenRefreshed([this, note = addNote()] {
        const std::shared_ptr<ClothTrack>& track = this->document().loaded()->clothTrack();
        const float speed = track ? glm::length(track->run().environment.travel) : 0;
        const QString travel =
            speed > 0 ? tr("The clip %1 gets the headwind of moving at %2 m/s.").arg(clip()).arg(speed, 0, 'f', 2)
                      : tr("The clip %1 gets no headwind.").arg(clip());
        note->setText(clip().empty() ? tr("Select a clip to give it its own wind.") : travel);
    });
    addOwnVector(tr("Give this clip its own wind"), tr("Clip's wind"),
                 tr("Use this wind in the selected clip, for all garments, in place of the wind above"),
                 &ClipConditions::wind, [this] { return garmentIn(this->document().scene()).wind; });
    addOwnVector(tr("Set this clip's travel speed"), tr("Travel"),
                 tr("How fast the character is meant to move in this clip, which sets its headwind. Otherwise the "
                    "speed is found from the feet."),
                 &ClipConditions::travel,
                 [this] { return this->document().loaded()->clothTrack()->run().environment.travel; });
    const Tie<float> settle = tieCondition(&ClipConditions::settle);
    showWhen({addNumber(tr("Settle time"),
                        tr("Holds the clip's last pose for this long, so that the cloth comes to rest. The clip then "
                           "plays once and does not loop."),
                        {0, 60, 0.5, 2, tr("s")},
                        {settle.get,
                         [settle](Scene& scene, double seconds) { settle.set(scene, static_cast<float>(seconds)); }})},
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
    const std::string atRest = tr("No other clip").toStdString();
    const auto choices = [atRest](const Rig& rig) {
        std::vector<std::string> labels = clipLabels(rig.clips);
        labels.insert(labels.begin(), atRest);
        return labels;
    };
    QComboBox* field = addSubject(tr("Starts after"),
                                  tr("The cloth starts where the chosen clip leaves it, as a landing follows a jump. "
                                     "The clip then plays once and does not loop."),
                                  choices, [=, this](const std::string& label) {
                                      document().edit(tr("Change the cloth's start"), [&](Scene& scene) {
                                          after.set(scene, label == atRest ? "" : label);
                                      });
                                  });
    whenRefreshed([=, this] {
        const std::string label = after.get(document().scene());
        field->setCurrentText(QString::fromStdString(label.empty() ? atRest : label));
    });
    showWhen({field}, [this] { return !clip().empty(); });
}

} // namespace rigkiln
