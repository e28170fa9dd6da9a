#include "ui/panels/crowd_panel.h"

#include "core/base/text.h"

#include <QLabel>

namespace rigkiln {

CrowdPanel::CrowdPanel(Document& document) : Form(document) {
    addNumber(tr("Instances"), tr("How many characters stand on the grid"), {1, CrowdSettings::mostInstances, 100},
              tie<double>([](auto& scene) -> auto& { return scene.crowd.count; }));
    addNumber(tr("Spacing"), tr("Between neighbours, in lengths of the character's longest side"),
              {0.1, 100, 0.1, 2, "×"}, tie<double>([](auto& scene) -> auto& { return scene.crowd.spacing; }));
    addNumber(tr("Seed"), tr("Gives each instance its own phase in the clip"), {0, std::numeric_limits<int>::max()},
              tie<double>([](auto& scene) -> auto& { return scene.crowd.seed; }));
    whenRefreshed([this, note = addNote()] { note->setText(describe()); });
}

QString CrowdPanel::describe() const {
    const Stage& stage = *document().stage();
    if (!stage.scene().crowd.shown) {
        return tr("Choose Crowd in the toolbar, or bake, to see it.");
    }
    const std::string triangles = counted(stage.scene().crowd.count * stage.asset().rig->triangleCount(), "triangle");
    const bool fromFiles = stage.asset().vat || document().playsFreshBake();
    return (fromFiles ? tr("%1, played from the baked files.") : tr("%1, played from a bake in memory."))
        .arg(triangles);
}

} // namespace rigkiln
