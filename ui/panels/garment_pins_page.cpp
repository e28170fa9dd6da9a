#include "ui/panels/garment_pages.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace rigkiln {

PinsPage::PinsPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    addChoice(tr("Pin"), tr("The part of the cloth that is fixed to the character, such as the top edge of a cape"),
              {{PinRule::None, tr("Nothing")},
               {PinRule::Top, tr("Top")},
               {PinRule::Left, tr("Left (−X)")},
               {PinRule::Right, tr("Right (+X)")},
               {PinRule::Back, tr("Back (−Z)")},
               {PinRule::Front, tr("Front (+Z)")},
               {PinRule::Joint, tr("By joint")},
               {PinRule::Colour, tr("By red vertex colour")}},
              tieGarment<PinRule>([](const S& garment) { return garment.pins; },
                                  [this](S& garment, PinRule rule) {
                                      const bool byWeight = rule >= PinRule::Joint;
                                      if (byWeight != (garment.pins >= PinRule::Joint)) {
                                          garment.pinFraction = byWeight ? 0.5f : S().pinFraction;
                                      }
                                      garment.pins = rule;
                                      const Rig& rig = *this->document().loaded()->rig();
                                      const Mesh& mesh = *std::ranges::find(rig.meshes, garment.mesh, &Mesh::name);
                                      garment.pinJoint =
                                          garment.pinJoint.empty()
                                              ? rig.nodeLabels()[mesh.joints[mesh.influences.items[0].joint].node]
                                              : garment.pinJoint;
                                  }));
    addMember(tr("Pin amount"),
              tr("For a side, how far the pins reach into the mesh. For a joint or a vertex colour, how much weight or "
                 "red a vertex needs to be pinned."),
              &S::pinFraction, {.step = 2, .decimals = 1, .unit = "%"}, 100);
    QComboBox* joint =
        addSubject(tr("Pin joint"), tr("The parts of the cloth that are weighted to this joint are pinned"),
                   &Rig::nodeLabels, [this](const std::string& name) {
                       editGarment(tr("Change pin joint"), [&](S& garment) { garment.pinJoint = name; });
                   });
    whenRefreshed([this, joint] {
        joint->setCurrentText(QString::fromStdString(garmentIn(this->document().scene()).pinJoint));
        rows().setRowVisible(joint, garmentIn(this->document().scene()).pins == PinRule::Joint);
    });
    addBrush();
}

void PinsPage::addBrush() {
    auto* kind = new QComboBox;
    kind->addItems({tr("Off"), tr("Pin"), tr("Unpin"), tr("Paint pull"), tr("Paint max distance")});
    addField(tr("Brush"),
             tr("Choose a brush, and drag over the cloth in the view. To orbit the camera meanwhile, hold Alt."), kind);
    QDoubleSpinBox* radius = addNumberField(
        tr("Brush radius"), tr("The size of the brush, measured on the cloth in its rest pose"), millimetreRange(0.1));
    QDoubleSpinBox* value =
        addNumberField(tr("Brush value"),
                       tr("The value to paint, as a percentage of the garment's Pull or Max distance. If that setting "
                          "is 0, 100% stands for a firm pull or for the garment's size."),
                       {0, 1000, 10, 0, "%"});
    value->setValue(50);
    const auto choose = [=, this] {
        const int index = kind->currentIndex();
        const std::array stamps{BrushStamp(), BrushStamp(), BrushStamp{.value = 0}, BrushStamp{.paint = Paint::Pull},
                                BrushStamp{.paint = Paint::MaxDistance}};
        tools().brush = stamps[index];
        tools().brush->radius = static_cast<float>(radius->value() / 1000);
        tools().brush->value *= index > 2 ? static_cast<float>(value->value() / 100) : 1;
        tools().brush = index == 0 ? std::nullopt : tools().brush;
        rows().setRowVisible(value, index > 2);
        Q_EMIT toolsChanged();
    };
    connect(kind, &QComboBox::currentIndexChanged, this, choose);
    connect(radius, &QDoubleSpinBox::valueChanged, this, choose);
    connect(value, &QDoubleSpinBox::valueChanged, this, choose);
    connect(&document(), &Document::opened, this, [=, this] {
        kind->setCurrentIndex(0);
        radius->setValue(30 * document().loaded()->renderAssets().restBounds.diagonal());
    });
    addButton(tr("Clear painting"), tr("Remove every stroke of the brush"), [](S& garment) { garment.stamps.clear(); });
}

} // namespace rigkiln
