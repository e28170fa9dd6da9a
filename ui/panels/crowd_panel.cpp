#include "ui/panels/crowd_panel.h"

#include "core/base/text.h"
#include "ui/panels/characters_form.h"
#include "ui/panels/placement_form.h"
#include "ui/widgets/sentence.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>

namespace rigkiln {

CrowdPanel::CrowdPanel(Document& document) : Form(document) {
    showWhile(addNumber(tr("Crowd size"), tr("The number of characters in the crowd"),
                        {1, CrowdSettings::maxInstances, 100},
                        tie<double>([](auto& scene) -> auto& { return scene.crowd.count; })),
              [](const Scene& scene) { return scene.crowd.placement != Placement::List; });
    rows().addRow(new PlacementForm(document));
    whenRefreshed([this, &document, note = addNote()] {
        QStringList lines;
        for (const std::string& line : document.loaded()->crowdNotes()) {
            lines << asSentence(QString::fromStdString(line));
        }
        note->setText(lines.join('\n'));
        rows().setRowVisible(note, !lines.empty());
    });
    addSetting(tr("Spacing"), &CrowdSettings::spacing, 0.1, "×");
    addNumber(tr("Random seed"), tr("Another number gives another random arrangement of the same crowd"),
              {0, std::numeric_limits<int>::max()}, tie<double>([](auto& scene) -> auto& { return scene.crowd.seed; }));
    addBehaviour();
    addHeading(tr("Characters"));
    rows().addRow(new CharactersForm(document));

    addVariation();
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
    addChoice(tr("Behaviour"),
              tr("With Loop, each character repeats one clip. With Cross-fade, it blends from clip to clip. With Walk, "
                 "it moves over the ground and stops now and then."),
              {{Behaviour::Loop, tr("Loop")}, {Behaviour::CrossFade, tr("Cross-fade")}, {Behaviour::Walk, tr("Walk")}},
              tie<Behaviour>([](auto& scene) -> auto& { return scene.crowd.behaviour; }));
    const std::array fading{addSetting(tr("Time per clip"), &CrowdSettings::hold, 0.5, tr("s")),
                            addSetting(tr("Blend time"), &CrowdSettings::fade, 0.1, tr("s"))};
    const std::array walking{addSetting(tr("Walk speed"), &CrowdSettings::speed, 0.1, tr("heights/s")),
                             addSetting(tr("Walk radius"), &CrowdSettings::roam, 0.5, tr("heights"))};
    showWhile(walking[1], [](const Scene& scene) {
        return scene.crowd.behaviour == Behaviour::Walk && scene.crowd.placement != Placement::AlongPath;
    });
    walking[0]->setSpecialValueText(tr("Automatic"));
    whenRefreshed([this, note = addNote()] {
        const LoadedScene& loaded = *document().loaded();
        const bool walks = loaded.scene().crowd.shown && loaded.scene().crowd.behaviour == Behaviour::Walk;
        const CharacterSpec main = walks ? specOf(*loaded.crowdAssets()->characters[0]) : CharacterSpec();
        const glm::vec2 velocity = main.locomotion.velocity;
        note->setText(
            tr("Going by its feet, the character covers %1 times its height each second, heading %2° from +Z. %3")
                .arg(glm::length(velocity) / main.height, 0, 'f', 2)
                .arg(std::lround(glm::degrees(std::atan2(velocity.x, velocity.y))))
                .arg(loaded.crowd().walk.laps > 0
                         ? tr("The crowd is dense, so neighbours walk together to avoid colliding.")
                         : tr("Each character has room to take its own route.")));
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

void CrowdPanel::addVariation() {
    addHeading(tr("Variation"));
    for (const auto& [label, spread] : {std::pair{tr("Start time"), &CrowdSettings::phaseSpread},
                                        {tr("Play speed"), &CrowdSettings::rateSpread},
                                        {tr("Size"), &CrowdSettings::scaleSpread},
                                        {tr("Tint"), &CrowdSettings::tintSpread},
                                        {tr("Heading"), &CrowdSettings::turnSpread}}) {
        addPercentage(label, QString::fromUtf8(std::ranges::find(crowdNumbers, spread, &CrowdNumber::value)->meaning),
                      tie<double>([value = spread](auto& scene) -> auto& { return scene.crowd.*value; }));
    }
}

void CrowdPanel::addDetail() {
    addHeading(tr("Level of detail"));
    addSetting(tr("LOD error"), &CrowdSettings::lodError, 0.25, tr("px"));
    addNumber(tr("Skinned nearest"),
              tr("This many of the characters nearest to the camera are posed from the rig's joints. The others play "
                 "the bake."),
              {0, CrowdSettings::maxSkinned, 5}, tie<double>([](auto& scene) -> auto& { return scene.crowd.skinned; }));
    addNumber(tr("Tiny triangles"),
              tr("Triangles smaller than this are drawn by a compute shader, which is faster for them. At 0 none are. "
                 "Automatic measures the best size for your graphics card."),
              {-1, 64, 1, 1, tr("px")},
              {[](const Scene& scene) { return scene.crowd.crossover.value_or(-1); },
               [](Scene& scene, double pixels) {
                   scene.crowd.crossover = pixels < 0 ? std::nullopt : std::optional(static_cast<float>(pixels));
               }})
        ->setSpecialValueText(tr("Automatic"));
}

QString CrowdPanel::describe() const {
    const LoadedScene& loaded = *document().loaded();
    if (!loaded.scene().crowd.shown) {
        return tr("To see the crowd, click Crowd in the toolbar.");
    }
    const auto& lods = loaded.crowdAssets()->characters[0]->lods;
    QStringList sentences{loaded.asset().vat || document().playsFreshBake()
                              ? tr("The crowd is playing the baked files.")
                              : tr("The crowd is playing a preview bake, which is not saved.")};
    if (lods.size() > 1) {
        sentences << tr("The main character has %1 levels of detail, from %2 down to %3.")
                         .arg(grouped(std::ssize(lods)), grouped(lods.front().triangles),
                              counted(lods.back().triangles, "triangle"));
    }
    return (sentences << tr("Press I for statistics.")).join(' ');
}

} // namespace rigkiln
