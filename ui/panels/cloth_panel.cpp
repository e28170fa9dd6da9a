#include "ui/panels/cloth_panel.h"

#include "core/base/text.h"
#include "core/documents/workspace/edits.h"
#include "ui/panels/garment_pages.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>

namespace rigkiln {
namespace {

enum class ClothPage { Fabric, Conditions, Pins, Collisions, Limits, Solver };

/// Says how well a clip's cloth keeps to its limits.
QString describeStrain(const ClothStrain& worst, float allowedDepth) {
    QStringList faults;
    if (worst.depth() > allowedDepth) {
        faults << ClothPanel::tr("is up to %1 %2 (red)")
                      .arg(millimetres(worst.depth()), worst.underFloor > worst.inCollider
                                                           ? ClothPanel::tr("under the floor")
                                                           : ClothPanel::tr("inside a collider"));
    }
    if (worst.stretch > ClothStrain::allowedStretch) {
        faults << ClothPanel::tr("stretches by up to %1% (yellow)").arg(std::lround(100 * worst.stretch));
    }
    return faults.empty() ? ClothPanel::tr("In this clip nothing penetrates or overstretches.")
                          : ClothPanel::tr("In this clip the cloth %1.").arg(faults.join(ClothPanel::tr(", and ")));
}

/// The first mesh that is cloth, or whose name suggests that it should be.
int likeliestMesh(const Rig& rig, const ClothScene& cloth) {
    static const QRegularExpression wearable("cape|cloak|skirt|hair|flag", QRegularExpression::CaseInsensitiveOption);
    const auto found = std::ranges::find_if(rig.meshes, [&](const Mesh& mesh) {
        return cloth.garments.empty() ? QString::fromStdString(mesh.name).contains(wearable)
                                      : mesh.name == cloth.garments[0].mesh;
    });
    return found == rig.meshes.end() ? 0 : static_cast<int>(found - rig.meshes.begin());
}

} // namespace

ClothPanel::ClothPanel(Document& document)
    : Form(document), mesh_(addSubject(tr("Mesh"), tr("The mesh to make cloth of, or to edit"),
                                       [](const Rig& rig) { return namesOf(rig.meshes); })) {
    mesh_->setObjectName("Cloth mesh");
    rows().setVerticalSpacing(5);
    auto* make = new QPushButton(tr("Make it"));
    make->setObjectName("Make it");
    make->setToolTip(tr("Start from a preset, or have the mesh follow another's simulation"));
    make->setMenu(new QMenu(make));
    rows().addRow(make);
    whenRefreshed([this, make, note = addNote(), opened = std::shared_ptr<const Rig>()]() mutable {
        const Asset& asset = this->document().loaded()->asset();
        if (std::exchange(opened, asset.rig) != asset.rig) {
            mesh_->setCurrentIndex(likeliestMesh(*asset.rig, this->document().scene().cloth));
        }
        tools_.mesh = mesh_->currentText().toStdString();
        setEnabled(!asset.vat);
        fillMenu(*make->menu());
        const LoadedScene& loaded = *this->document().loaded();
        const auto& preview = loaded.clothPreview();
        note->setText(
            describe() +
            (preview ? '\n' + describeStrain(preview->baked().worst(), allowedDepthOf(*loaded.cloth())) : QString()));
    });
    addOverlaySwitches();
    addPages();
}

void ClothPanel::addOverlaySwitches() {
    auto* boxes = new QWidget;
    auto* grid = new QGridLayout(boxes);
    grid->setContentsMargins({});
    for (const auto& [label, shown] : {std::pair{tr("Particles"), &tools_.particles},
                                       {tr("Pins"), &tools_.pins},
                                       {tr("Colliders"), &tools_.colliders},
                                       {tr("Skinned shape"), &tools_.skinnedShape},
                                       {tr("Faults"), &tools_.faults}}) {
        auto* box = new QCheckBox(label);
        box->setObjectName("Show " + label.toLower());
        box->setToolTip(tr("Show these in the views"));
        box->setChecked(*shown);
        grid->addWidget(box, grid->count() / 3, grid->count() % 3);
        connect(box, &QCheckBox::toggled, this, [this, flag = shown](bool on) {
            *flag = on;
            announceTools();
        });
    }
    rows().addRow(boxes);
    whenRefreshed([this, boxes] { rows().setRowVisible(boxes, !document().scene().cloth.garments.empty()); });
}

void ClothPanel::addPages() {
    page_ = new QComboBox;
    page_->addItems({tr("Fabric"), tr("Wind and this clip"), tr("Pins and painting"), tr("Collisions"), tr("Limits"),
                     tr("Solver")});
    addField(tr("Settings"), tr("Which settings to show"), page_);
    connect(page_, &QComboBox::currentIndexChanged, this, &ClothPanel::refresh);
    int index = 0;
    for (GarmentForm* page : std::initializer_list<GarmentForm*>{
             new FabricPage(document(), tools_), new ClipConditionsPage(document(), tools_),
             new PinsPage(document(), tools_), new CollisionsPage(document(), tools_),
             new LimitsPage(document(), tools_), new SolverPage(document(), tools_)}) {
        rows().addRow(page);
        connect(page, &GarmentForm::toolsChanged, this, &ClothPanel::announceTools);
        whenRefreshed([this, page, own = index++] {
            const bool isCloth =
                std::ranges::contains(document().scene().cloth.garments, tools_.mesh, &ClothSettings::mesh);
            rows().setRowVisible(page_, isCloth);
            rows().setRowVisible(page, isCloth && page_->currentIndex() == own);
            page->refresh();
        });
    }
    whenRefreshed([this] { announceTools(); });
}

void ClothPanel::setInFront(bool inFront) {
    inFront_ = inFront;
    announceTools();
}

void ClothPanel::announceTools() {
    // The brush, the chosen collider and the wind's arrow belong to their pages.
    const bool isShown = page_ != nullptr && page_->isVisibleTo(this) && inFront_;
    const ClothPage page = isShown ? static_cast<ClothPage>(page_->currentIndex()) : ClothPage::Fabric;
    ClothTools tools = tools_;
    tools.brush = page == ClothPage::Pins ? tools.brush : std::nullopt;
    tools.pins |= page == ClothPage::Pins;
    tools.collider = page == ClothPage::Collisions ? tools.collider : -1;
    tools.colliders |= page == ClothPage::Collisions;
    tools.wind = page == ClothPage::Conditions;
    Q_EMIT toolsChanged(tools);
}

void ClothPanel::fillMenu(QMenu& menu) {
    for (QAction* action : menu.actions()) { // One of them may be what led here.
        menu.removeAction(action);
        action->deleteLater();
    }
    const Choices<ClothPreset> presets{{ClothPreset::Cape, tr("A cape")},
                                       {ClothPreset::Skirt, tr("A skirt")},
                                       {ClothPreset::Hair, tr("Hair")},
                                       {ClothPreset::Flag, tr("A flag")}};
    for (const auto& choice : presets) {
        menu.addAction(choice.second, this, [this, preset = choice.first] {
            const Rig& rig = *document().loaded()->asset().rig;
            change(tr("Make cloth"), [&](ClothScene& cloth) { makeGarment(cloth, rig, tools_.mesh, preset).value(); });
        });
    }
    for (const ClothSettings& garment : document().scene().cloth.garments) {
        if (garment.mesh != tools_.mesh) {
            menu.addAction(tr("Follow %1").arg(garment.mesh), this, [this, leader = garment.mesh] {
                change(tr("Follow cloth"), [&](ClothScene& cloth) {
                    std::ranges::find(cloth.garments, leader, &ClothSettings::mesh)->followers.push_back(tools_.mesh);
                });
            });
        }
    }
    menu.addAction(tr("Not cloth"), this, [this] { change(tr("Remove cloth"), [](ClothScene&) {}); })
        ->setEnabled(document().scene().cloth.moves(tools_.mesh));
}

void ClothPanel::change(const QString& label, const std::function<void(ClothScene&)>& put) {
    document().edit(label, [&](Scene& scene) {
        removeFromCloth(scene.cloth, tools_.mesh);
        put(scene.cloth);
    });
}

QString ClothPanel::describe() const {
    const std::shared_ptr<const Cloth>& cloth = document().loaded()->cloth();
    for (std::size_t i = 0; cloth && i < cloth->garments.size(); ++i) {
        const ClothSettings& settings = cloth->settings.garments[i];
        const std::span<const Particle> particles = cloth->garments[i].ownParticles();
        if (settings.mesh == tools_.mesh) {
            const auto pinned = std::ranges::count(particles, 0.0f, &Particle::inverseMass);
            const QString loose = pinned == 0 && cloth->garments[i].parameters.pull == 0
                                      ? tr("\nWith no pins and no pull, it falls.")
                                      : QString();
            return tr("%1, %2 pinned; %3%4")
                .arg(counted(std::ssize(particles), "particle"), grouped(pinned),
                     counted(std::ssize(cloth->attachments[i].colliders), "collider"),
                     pinned == std::ssize(particles) ? tr("\nEverything is pinned, so nothing swings.") : loose);
        }
        if (std::ranges::contains(settings.followers, tools_.mesh)) {
            return tr("It follows %1.").arg(settings.mesh);
        }
    }
    return tr("It is skinned, not simulated.");
}

} // namespace rigkiln
