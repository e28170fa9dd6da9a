#include "ui/panels/compare_panel.h"

#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace rigkiln {

ComparePanel::ComparePanel(Document& document) : Form(document) {
    const Range pixels{1, maxPictureSize, 10, 0, tr("px")};
    addNumber(tr("Width"), tr("The width of the pictures that are compared"), pixels,
              tie<double>([](auto& scene) -> auto& { return scene.picture.size.x; }));
    addNumber(tr("Height"), tr("The height of the pictures that are compared"), pixels,
              tie<double>([](auto& scene) -> auto& { return scene.picture.size.y; }));
    addCheck(tr("Antialiasing"),
             tr("Take four samples a pixel for the colour. The other stages always take each pixel's centre"),
             {[](const Scene& scene) { return scene.picture.samples > 1; },
              [](Scene& scene, bool on) { scene.picture.samples = on ? 4 : 1; }});
    addNote()->setText(tr("Tolerances: how far the two sides may differ"));
    for (const ToleranceField& field : toleranceFields) {
        const double usual = Tolerances().*field.value;
        addNumber(QString::fromUtf8(field.label),
                  tr("%1. On the command line: --tolerance %2=VALUE").arg(field.meaning, field.key),
                  {0, 1e6, usual / 2, static_cast<int>(2.1 - std::log10(usual)) + 1, QString::fromUtf8(field.unit)},
                  tie<double>([value = field.value](auto& scene) -> auto& { return scene.tolerances.*value; }));
    }
    auto* reset = new QPushButton(tr("Reset tolerances"));
    rows().addRow(reset);
    connect(reset, &QPushButton::clicked, this,
            [&document, reset] { document.edit(reset->text(), [](Scene& scene) { scene.tolerances = {}; }); });
}

} // namespace rigkiln
