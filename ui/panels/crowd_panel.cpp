#include "ui/panels/crowd_panel.h"

#include "core/base/text.h"
#include "ui/panels/characters_form.h"
#include "ui/panels/placement_form.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>

namespace rigkiln {

CrowdPanel::CrowdPanel(Document& document) : Form(document) {
    showWhile(addNumber(tr("Instances"), tr("How many characters there are"), {1, CrowdSettings::maxInstances, 100},
                        tie<double>([](auto& scene) -> auto& { return scene.crowd.count; })),
              [](const Scene& scene) { return scene.crowd.placement != Placement::List; });
    rows().addRow(new PlacementForm(document));
    whenRefreshed([this, &document, note = addNote()] {
        QStringList lines;
        for (const std::string& line : document.loaded()->crowdNotes()) {
            lines << QString::fromStdString(line) + '.';
            lines.back()[0] = lines.back()[0].toUpper();
        }
        note->setText(lines.join('\n'));
        rows().setRowVisible(note, !lines.empty());
    });
    addSetting(tr("Spacing"), &CrowdSettings::spacing, 0.1, "×");
    addNumber(tr("Seed"), tr("Decides all that differs between instances"), {0, std::numeric_limits<int>::max()},
              tie<double>([](auto& scene) -> auto& { return scene.crowd.seed; }));
    addBehaviour();
    rows().addRow(new CharactersForm(document));

    addNote()->setText(tr("How much instances differ"));
    addSetting(tr("Phase"), &CrowdSettings::phaseSpread, 0.1);
    addSetting(tr("Pace"), &CrowdSettings::rateSpread, 0.1);
    addSetting(tr("Scale"), &CrowdSettings::scaleSpread, 0.1);
    addSetting(tr("Tint"), &CrowdSettings::tintSpread, 0.1);
    addSetting(tr("Turn"), &CrowdSettings::turnSpread, 0.1);
    addDetail();
    whenRefreshed([this, note = addNote()] { note->setText(describe()); });
}

QDoubleSpinBox* CrowdPanel::addSetting(const QString& label, float CrowdSettings::* value, double step,
                                       const QString& unit) {
    const CrowdNumber& number = *std::ranges::find(crowdNumbers, value, &CrowdNumber::value);
    return addNumber(label, QString::fromUtf8(number.meaning), {number.minimum, number.maximum, step, 2, unit},
                     tie<double>([value](auto& scene) -> auto& { return scene.crowd.*value; }));
}

void CrowdPanel::addBehaviour() {
    addChoice(tr("Behaviour"), tr("Each keeps to one clip, fades from one to another, or walks and stops"),
              {{Behaviour::Loop, tr("Loop")}, {Behaviour::CrossFade, tr("Cross-fade")}, {Behaviour::Walk, tr("Walk")}},
              tie<Behaviour>([](auto& scene) -> auto& { return scene.crowd.behaviour; }));
    const std::array fading{addSetting(tr("Hold"), &CrowdSettings::hold, 0.5, tr("s")),
                            addSetting(tr("Fade"), &CrowdSettings::fade, 0.1, tr("s"))};
    const std::array walking{addSetting(tr("Clip speed"), &CrowdSettings::speed, 0.1, tr("heights/s")),
                             addSetting(tr("Roam"), &CrowdSettings::roam, 0.5, tr("heights"))};
    showWhile(walking[1], [](const Scene& scene) {
        return scene.crowd.behaviour == Behaviour::Walk && scene.crowd.placement != Placement::AlongPath;
    });
    walking[0]->setSpecialValueText(tr("From the feet"));
    whenRefreshed([this, note = addNote()] {
        const LoadedScene& loaded = *document().loaded();
        const bool walks = loaded.scene().crowd.shown && loaded.scene().crowd.behaviour == Behaviour::Walk;
        const CharacterSpec main = walks ? specOf(*loaded.crowdAssets()->characters[0]) : CharacterSpec();
        const glm::vec2 velocity = main.locomotion.velocity;
        note->setText(tr("Its feet show %1 heights a second, towards %2°. %3")
                          .arg(glm::length(velocity) / main.height, 0, 'f', 2)
                          .arg(std::lround(glm::degrees(std::atan2(velocity.x, velocity.y))))
                          .arg(loaded.crowd().walk.laps > 0 ? tr("Neighbours keep together, so as not to meet.")
                                                            : tr("Each has room to go its own way.")));
        rows().setRowVisible(note, velocity != glm::vec2(0));
    });
    addSetting(tr("Repeat after"), &CrowdSettings::repeat, 1, tr("s"))->setSpecialValueText(tr("Never"));
    whenRefreshed([this, fading, walking] {
        for (const int i : {0, 1}) {
            rows().setRowVisible(fading[i], document().scene().crowd.behaviour == Behaviour::CrossFade);
            rows().setRowVisible(walking[i], document().scene().crowd.behaviour == Behaviour::Walk);
        }
    });
}

void CrowdPanel::addDetail() {
    addNote()->setText(tr("Detail"));
    addSetting(tr("LOD error"), &CrowdSettings::lodError, 0.25, tr("px"));
    addNumber(tr("Skinned"), tr("How many of the nearest are posed from their joints, not from the bake"),
              {0, CrowdSettings::maxSkinned, 5}, tie<double>([](auto& scene) -> auto& { return scene.crowd.skinned; }));
    addNumber(tr("Crossover"),
              tr("Triangles with shorter edges are rasterised in compute; 0 leaves all to the hardware"),
              {-1, 64, 1, 1, tr("px")},
              {[](const Scene& scene) { return scene.crowd.crossover.value_or(-1); },
               [](Scene& scene, double pixels) {
                   scene.crowd.crossover = pixels < 0 ? std::nullopt : std::optional(static_cast<float>(pixels));
               }})
        ->setSpecialValueText(tr("Measured"));
}

QString CrowdPanel::describe() const {
    const LoadedScene& loaded = *document().loaded();
    if (!loaded.scene().crowd.shown) {
        return tr("Choose Crowd in the toolbar, or bake, to see it.");
    }
    QStringList triangles;
    for (const Lod& lod : loaded.crowdAssets()->characters[0]->lods) {
        triangles << QString::fromStdString(grouped(lod.triangles));
    }
    const bool fromFiles = loaded.asset().vat || document().playsFreshBake();
    return tr("%1 Its levels of detail have %2 triangles. Press I for statistics.")
        .arg(fromFiles ? tr("Played from the baked files.") : tr("Played from a bake in memory."),
             triangles.join(" · "));
}

} // namespace rigkiln
