#include "ui/panels/rig_panel.h"

#include "core/base/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace rigkiln {

namespace {

/// The first choice is to leave it unset.
template <class Enum>
Form::Tie<int> tieOptional(std::optional<Enum> Orientation::* member) {
    return {[member](const Scene& scene) {
                return (scene.orientation.*member)
                    .transform([](Enum value) { return 1 + static_cast<int>(value); })
                    .value_or(0);
            },
            [member](Scene& scene, int index) {
                scene.orientation.*member = index == 0 ? std::nullopt : std::optional(static_cast<Enum>(index - 1));
            }};
}

} // namespace

RigPanel::RigPanel(Document& document) : Form(document) {
    addFacts();
    addOrientation();
    addClipFiles();
}

void RigPanel::addFacts() {
    whenRefreshed([this, facts = addNote()] {
        const Stage& stage = *document().stage();
        const Rig& rig = *stage.asset().rig;
        const glm::vec3 size = stage.look().restBounds.size();
        facts->setText(QString::fromStdString(
            formatted("{}, {}\n{}, {}\n{:.3g} × {:.3g} × {:.3g} m", counted(std::ssize(rig.meshes), "mesh", "meshes"),
                      counted(std::ssize(rig.jointNodes()), "joint"), counted(rig.vertexCount(), "vertex", "vertices"),
                      counted(rig.triangleCount(), "triangle"), size.x, size.y, size.z)));
    });
}

void RigPanel::addOrientation() {
    QComboBox* unit =
        addChoice(tr("Unit"), tr("What a length of 1 in the file is"),
                  {QString(), tr("Metres"), tr("Centimetres"), tr("Millimetres"), tr("Inches"), tr("Feet")},
                  tieOptional(&Orientation::unit));
    QComboBox* up = addChoice(tr("Up axis"), tr("Which way is up in the file"), {QString(), "X", "Y", "Z"},
                              tieOptional(&Orientation::up));
    whenRefreshed([this, unit, up] {
        const Asset& asset = document().stage()->asset();
        unit->setItemText(0, tr("The file's, %1 m").arg(asset.rig->fileUnit));
        up->setItemText(0, tr("The file's, %1").arg("XYZ"[static_cast<int>(asset.rig->fileUp)]));
        setEnabled(!asset.vat);
    });
}

void RigPanel::addClipFiles() {
    auto* button = new QPushButton;
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    addField(tr("Clip files"), tr("Files and folders whose clips are added to the rig, by the names of their joints"),
             button);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        menu->addAction(tr("Add…"), this, &RigPanel::clipsWanted);
        for (const Path& file : document().scene().animations) {
            menu->addAction(tr("Remove %1").arg(toQString(file.filename()).replace('&', "&&")), this, [this, file] {
                std::vector<Path> kept = document().scene().animations;
                std::erase(kept, file);
                document().setAnimations(kept);
            });
        }
    });
    whenRefreshed([this, button] {
        button->setText(document().scene().animations.empty()
                            ? tr("None")
                            : tr("%1 added").arg(document().scene().animations.size()));
    });
}

} // namespace rigkiln
