#include "ui/panels/compare_panel.h"

#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace rigkiln {

ComparePanel::ComparePanel(Document& document) : Form(document) {
    const Range pixels{1, maxPictureSize, 10, 0, tr("px")};
    addNumber(tr("Width"), tr("Of the compared picture"), pixels,
              tie<double>([](auto& scene) -> auto& { return scene.picture.size.x; }));
    addNumber(tr("Height"), tr("Of the compared picture"), pixels,
              tie<double>([](auto& scene) -> auto& { return scene.picture.size.y; }));
    addCheck(tr("Four samples a pixel"), tr("For the colour; the other stages take each pixel's centre"),
             {[](const Scene& scene) { return scene.picture.samples > 1; },
              [](Scene& scene, bool on) { scene.picture.samples = on ? 4 : 1; }});
    addNote()->setText(tr("Tolerances"));
    for (const ToleranceField& field : toleranceFields) {
        const double usual = Tolerances().*field.value;
        QString label = QString::fromUtf8(field.key);
        label[0] = label[0].toUpper();
        addNumber(label, QString::fromUtf8(field.meaning),
                  {0, 1e6, usual / 2, static_cast<int>(2.1 - std::log10(usual)) + 1},
                  tie<double>([value = field.value](auto& scene) -> auto& { return scene.tolerances.*value; }));
    }
    auto* reset = new QPushButton(tr("Reset tolerances"));
    rows().addRow(reset);
    connect(reset, &QPushButton::clicked, this,
            [&document, reset] { document.edit(reset->text(), [](Scene& scene) { scene.tolerances = {}; }); });
}

} // namespace rigkiln
