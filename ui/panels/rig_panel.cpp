#include "ui/panels/rig_panel.h"

#include "core/base/length_text.h"
#include "core/base/text.h"
#include "ui/panels/bone_map_dialog.h"
#include "ui/panels/cache_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace rigkiln {

namespace {

template <class T>
Form::Tie<T> tieOrientation(T Orientation::* member) {
    return Form::tie<T>([member](auto& scene) -> auto& { return scene.orientation.*member; });
}

} // namespace

RigPanel::RigPanel(Document& document) : Form(document) {
    addFacts();
    addOrientation();
    addClipFiles();
    addImportSwitch(tr("Merge clips"),
                    tr("Play all the clips at the same time, as one clip. Use this where an exporter wrote a separate "
                       "clip for each moving object."),
                    &Scene::mergesClips);
    addImportSwitch(tr("Hidden meshes"), tr("Also show and bake the meshes that the file marks as hidden"),
                    &Scene::showsHidden);
    QCheckBox* springs = addImportSwitch(tr("Spring bones"),
                                         tr("Simulate the hair and clothes that the VRM file sets up as spring bones"),
                                         &Scene::swingsSpringBones);
    whenRefreshed(
        [this, springs, &document] { rows().setRowVisible(springs, !document.loaded()->rig()->springBones.empty()); });
    rows().addRow(new CacheForm(document));
}

QCheckBox* RigPanel::addImportSwitch(const QString& label, const QString& tip, bool Scene::* setting) {
    auto* box = new QCheckBox;
    addField(label, tip, box);
    connect(box, &QCheckBox::clicked, this, [this, label, setting, box](bool isOn) {
        box->setChecked(!isOn); // The box follows the scene, which changes only if the files load.
        document().editImport(label, [&](Scene& scene) { scene.*setting = isOn; });
    });
    whenRefreshed([this, box, setting] { box->setChecked(document().scene().*setting); });
    return box;
}

void RigPanel::addFacts() {
    whenRefreshed([this, facts = addNote()] {
        const LoadedScene& loaded = *document().loaded();
        const Rig& rig = *loaded.asset().rig;
        const glm::vec3 size = loaded.renderAssets().restBounds.size();
        facts->setText(QString::fromStdString(formatted(
            "{}, {}\n{}, {}\n{} wide, {} tall, {} deep", counted(std::ssize(rig.meshes), "mesh", "meshes"),
            counted(std::ssize(rig.jointNodes()), "joint"), counted(rig.vertexCount(), "vertex", "vertices"),
            counted(rig.triangleCount(), "triangle"), lengthText(size.x), lengthText(size.y), lengthText(size.z))));
    });
}

void RigPanel::addOrientation() {
    QComboBox* unit = addChoice(
        tr("Unit"), tr("The unit that the file was modelled in. Change it if the rig is far too large or too small."),
        {{std::nullopt, QString()},
         {Unit::Metres, tr("Metres")},
         {Unit::Centimetres, tr("Centimetres")},
         {Unit::Millimetres, tr("Millimetres")},
         {Unit::Inches, tr("Inches")},
         {Unit::Feet, tr("Feet")}},
        tieOrientation(&Orientation::unit));
    QComboBox* up = addChoice(
        tr("Up axis"), tr("The axis that points up in the file. Change it if the rig lies on its back or its side."),
        {{std::nullopt, QString()}, {UpAxis::X, "X"}, {UpAxis::Y, "Y"}, {UpAxis::Z, "Z"}},
        tieOrientation(&Orientation::up));
    whenRefreshed([this, unit, up] {
        const Asset& asset = document().loaded()->asset();
        unit->setItemText(0, tr("From file (%1)").arg(lengthText(asset.rig->fileUnit)));
        up->setItemText(0, tr("From file (%1)").arg("XYZ"[static_cast<int>(asset.rig->fileUp)]));
        setEnabled(!asset.vat);
    });
}

void RigPanel::addClipFiles() {
    auto* button = new QPushButton;
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    addField(tr("Clip files"),
             tr("Add the clips of other files or folders to this rig, and choose which of their joints drive which of "
                "the rig's"),
             button);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        menu->addAction(tr("Add…"), this, &RigPanel::clipsWanted);
        for (const Path& file : document().scene().animations) {
            const QString name = toQString(file.filename()).replace('&', "&&");
            menu->addSeparator();
            menu->addAction(tr("Bone map of %1…").arg(name), this,
                            [this, file] { BoneMapDialog::openFor(document(), file, *this); });
            menu->addAction(tr("Remove %1").arg(name), this, [this, file] {
                document().editImport(tr("Remove clips"), [&](Scene& scene) {
                    std::erase(scene.animations, file);
                    scene.boneMaps.erase(file);
                });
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
