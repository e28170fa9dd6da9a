#include "ui/panels/display_panel.h"

#include "core/base/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>

namespace rigkiln {

DisplayPanel::DisplayPanel(Document& document) : Form(document) {
    addChoice(tr("Show"), tr("What the meshes' colours show"),
              {tr("Materials"), tr("Joint weights"), tr("Bake error"), tr("Motion")},
              tie<int>([](auto& scene) -> auto& { return scene.display; }));
    QComboBox* joint = addSubject(tr("Joint"), tr("The joint whose weights are shown"), &Rig::jointLabels);
    connect(joint, &QComboBox::textActivated, this, [&document](const QString& name) {
        document.edit(
            tr("Choose joint"), [&](Scene& scene) { scene.joint = name.toStdString(); },
            Document::Merge::WithSameLabel);
    });
    connect(&document, &Document::sceneChanged, this, [&document, joint] {
        joint->setCurrentIndex(std::max(joint->findText(QString::fromStdString(document.scene().joint)), 0));
    });
    whenRefreshed([this, &document, joint, note = addNote()] {
        rows().setRowVisible(joint, document.scene().display == Display::Weights);
        note->setText(legend());
    });
}

QString DisplayPanel::legend() const {
    switch (document().scene().display) {
    case Display::Weights:
        return tr("Blue is 0, green a half, and red 1.");
    case Display::BakeError:
        return tr("How far the bake is from the rig, most of all between its frames. Blue is exact, and red is %1 mm "
                  "or more, if the rig is in metres.")
            .arg(1000 * document().stage()->redError(), 0, 'f', 1);
    case Display::Motion:
        return tr("Where each point was a frame ago: redder to the right, greener above. Grey is still.");
    case Display::Shaded:
        break;
    }
    return {};
}

} // namespace rigkiln
