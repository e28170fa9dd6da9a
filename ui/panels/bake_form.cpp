#include "ui/panels/bake_form.h"

#include "core/vat/forecast.h"
#include "ui/panels/bake_options.h"
#include "ui/panels/check_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace rigkiln {

BakeForm::BakeForm(Document& document) : Form(document) {
    rows().setContentsMargins({});
    QStringList titles;
    for (std::size_t i = 0; i < presets.words.size(); ++i) {
        titles << QString::fromUtf8(conventionOf(static_cast<Preset>(i)).title);
    }
    addChoice(tr("Preset"), tr("Sets axes, units, layout and file names, and adds the engine's decoder"), titles,
              {[](const Scene& scene) { return static_cast<int>(scene.bake.preset); },
               [](Scene& scene, int preset) { applyPreset(static_cast<Preset>(preset), scene.bake); }});
    addChoice(tr("Mode"),
              tr("Bones take far less memory, but carry no morphs or cloth. The Check tab compares the modes."),
              modeTitles(),
              {[](const Scene& scene) { return static_cast<int>(scene.bake.mode); },
               [](Scene& scene, int mode) { scene.bake = inMode(scene.bake, static_cast<VatMode>(mode)); }});
    addNumber(tr("Max error"),
              tr("Finds the least rate for each clip, and the format, that keep every vertex this near the rig"),
              {0, 1e6, 1, 2, tr("mm")},
              {[](const Scene& scene) { return 1000.0 * scene.bake.budget.maxError; },
               [](Scene& scene, double length) { scene.bake.budget.maxError = static_cast<float>(length / 1000); }})
        ->setSpecialValueText(tr("No budget"));
    QWidget* rate =
        addNumber(tr("Rate"), tr("Frames a second. Each clip gets a little more, so that its frames lie evenly."),
                  {0.01, BakeSettings::mostFps, 1, 2, tr("fps")},
                  tie<double>([](auto& scene) -> auto& { return scene.bake.fps; }));
    QWidget* format =
        addChoice(tr("Format"), tr("Half floats are good to half a millimetre where a vertex moves under two metres"),
                  {tr("EXR, half float"), tr("EXR, full float"), tr("PNG, 16 bits"), tr("PNG, 8 bits")},
                  tie<int>([](auto& scene) -> auto& { return scene.bake.format; }));
    QWidget* keep = addCheck(tr("Keep the format"), tr("Leaves only the rates to the budget"),
                             tie<bool>([](auto& scene) -> auto& { return scene.bake.budget.keepFormat; }));
    addSection(tr("More options"), new BakeOptions(document));
    whenRefreshed([this, &document, rate, format, keep] {
        setEnabled(!document.stage()->asset().vat);
        const Budget& budget = document.scene().bake.budget;
        rate->setEnabled(budget.maxError == 0);
        format->setEnabled(budget.maxError == 0 || budget.keepFormat);
        rows().setRowVisible(keep, budget.maxError > 0);
    });
}

} // namespace rigkiln
