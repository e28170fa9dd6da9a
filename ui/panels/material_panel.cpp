#include "ui/panels/material_panel.h"

#include "core/base/text.h"
#include "core/documents/workspace/edits.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace rigkiln {

MaterialPanel::MaterialPanel(Document& document)
    : Form(document), material_(addSubject(tr("Material"), tr("The material that these settings are for"),
                                           [](const Rig& rig) { return namesOf(rig.materials); })) {
    whenRefreshed([this, opened = std::shared_ptr<const Rig>()]() mutable { // A scene opens on its skin, if it has any.
        const auto& skins = this->document().scene().skinMaterials;
        if (const auto& rig = this->document().loaded()->asset().rig;
            std::exchange(opened, rig) != rig && !skins.empty()) {
            material_->setCurrentText(QString::fromStdString(skins.begin()->first));
        }
    });
    const QCheckBox* skin = addCheck(
        tr("Skin"),
        tr("Shade this material as skin, with subsurface scattering: light spreads under its surface, and shines "
           "through its thin parts"),
        {[this](const Scene& scene) { return scene.skinMaterials.contains(material()); },
         [this](Scene& scene, bool on) {
             if (on) {
                 markAsSkin(scene, material(), this->document().loaded()->renderAssets().restBounds.diagonal());
             } else {
                 scene.skinMaterials.erase(material());
             }
         }});
    const QString spread =
        tr("How far light of this colour spreads, as a percentage of the radius. In human skin, red spreads furthest.");
    const std::array<QWidget*, 6> fields{
        addNumber(tr("Scatter radius"), tr("How far light spreads under the surface"), {0.01, 1e6, 1, 2, tr("mm")},
                  tieSkin([](Skin& own) -> float& { return own.radius; }, 1000)),
        addPercentage(tr("Red spread"), spread, tieSkin([](Skin& own) -> float& { return own.colour.r; })),
        addPercentage(tr("Green spread"), spread, tieSkin([](Skin& own) -> float& { return own.colour.g; })),
        addPercentage(tr("Blue spread"), spread, tieSkin([](Skin& own) -> float& { return own.colour.b; })),
        addPercentage(tr("Translucency"), tr("How much light from behind shines through thin parts, such as ears"),
                      tieSkin([](Skin& own) -> float& { return own.transmission; })),
        addChoice(tr("Scattering"),
                  tr("The method for all skin materials. Pre-integrated is faster than screen space, but does not "
                     "soften shadows as well."),
                  {{Scattering::ScreenSpace, tr("Screen space")},
                   {Scattering::PreIntegrated, tr("Pre-integrated")},
                   {Scattering::Off, tr("Off")}},
                  tie<Scattering>([](auto& scene) -> auto& { return scene.scattering; }))};
    whenRefreshed([this, skin, fields] {
        for (QWidget* field : fields) {
            rows().setRowVisible(field, skin->isChecked());
        }
    });
}

std::string MaterialPanel::material() const {
    return material_->currentText().toStdString();
}

Skin MaterialPanel::skinIn(const Scene& scene) const {
    const auto found = scene.skinMaterials.find(material());
    return found == scene.skinMaterials.end() ? Skin() : found->second;
}

Form::Tie<double> MaterialPanel::tieSkin(float& (*place)(Skin&), double scale) const {
    return {[this, place, scale](const Scene& scene) {
                Skin skin = skinIn(scene);
                return scale * place(skin);
            },
            [this, place, scale](Scene& scene, double value) {
                if (scene.skinMaterials.contains(material())) {
                    place(scene.skinMaterials[material()]) = static_cast<float>(value / scale);
                }
            }};
}

} // namespace rigkiln
