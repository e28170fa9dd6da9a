#include "ui/panels/display_panel.h"

#include "core/base/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>

namespace rigkiln {

DisplayPanel::DisplayPanel(Document& document) : Form(document) {
    addChoice(tr("Show"), tr("What the meshes' colours show"),
              {tr("Materials"), tr("Joint weights"), tr("Bake error"), tr("Motion"), tr("Crowd tiers")},
              tie<int>([](auto& scene) -> auto& { return scene.display; }));
    addCheck(tr("Shadows"), tr("Whether the sun casts them"),
             tie<bool>([](auto& scene) -> auto& { return scene.shadows; }));
    QComboBox* joint = addSubject(
        tr("Joint"), tr("The joint whose weights are shown"), &Rig::jointLabels, [&document](const std::string& name) {
            document.edit(
                tr("Choose joint"), [&](Scene& scene) { scene.joint = name; }, Document::Merge::WithSameLabel);
        });
    whenRefreshed([this, &document, joint, note = addNote()] {
        rows().setRowVisible(joint, document.scene().display == ViewMode::Weights);
        if (const Scene& scene = document.scene(); scene.display == ViewMode::Weights) {
            joint->setCurrentText(QString::fromStdString(
                scene.joint.empty() ? firstWeightedJoint(*document.stage()->rig()) : scene.joint));
        }
        note->setText(legend());
    });
}

QString DisplayPanel::legend() const {
    switch (document().scene().display) {
    case ViewMode::Weights:
        return tr("Blue is 0, green a half, and red 1.");
    case ViewMode::BakeError:
        if (const ClipError* error = document().stage()->bakeError()) {
            return tr("Distance from the rig. Red is the clip's worst, %1 at %2 s; RMS is %3.")
                .arg(millimetres(error->worst), std::format("{:.2f}", error->worstTime), millimetres(error->rms()));
        }
        break;
    case ViewMode::Motion:
        return tr("Where each point was a frame ago: redder to the right, greener above. Grey is still.");
    case ViewMode::Tiers:
        return document().scene().crowd.shown ? tr("How each instance is drawn; the statistics give the colours.")
                                              : tr("Choose Crowd in the toolbar to see them.");
    case ViewMode::Shaded:
        break;
    }
    return {};
}

} // namespace rigkiln
