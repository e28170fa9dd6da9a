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
    return faults.empty()
               ? ClothPanel::tr("In this clip the cloth stays outside its colliders, and does not overstretch.")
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
    : Form(document), mesh_(addSubject(tr("Mesh"), tr("The mesh to turn into cloth, or whose cloth settings to change"),
                                       [](const Rig& rig) { return namesOf(rig.meshes); })) {
    mesh_->setObjectName("Cloth mesh");
    rows().setVerticalSpacing(5);
    auto* make = new QPushButton(tr("Simulate as"));
    make->setObjectName("Simulate as");
    make->setToolTip(
        tr("Turn this mesh into cloth, starting from a preset, or have it follow a mesh that is cloth already"));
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
    for (const auto& [label, shown, tip] :
         {std::tuple{tr("Particles"), &tools_.particles, tr("Show the points that are simulated")},
          {tr("Pins"), &tools_.pins, tr("Show the points that are fixed to the character")},
          {tr("Colliders"), &tools_.colliders, tr("Show the shapes that the cloth cannot enter")},
          {tr("Animated shape"), &tools_.skinnedShape, tr("Show where the joints alone would put the cloth")},
          {tr("Problems"), &tools_.faults,
           tr("Mark the cloth red where it enters a collider or the floor, and yellow where it overstretches")}}) {
        auto* box = new QCheckBox(label);
        box->setObjectName("Show " + label.toLower());
        box->setToolTip(tip);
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
    addField(tr("Settings"), tr("The group of cloth settings to show below"), page_);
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
    const Choices<ClothPreset> presets{{ClothPreset::Cape, tr("Cape")},
                                       {ClothPreset::Skirt, tr("Skirt")},
                                       {ClothPreset::Hair, tr("Hair")},
                                       {ClothPreset::Flag, tr("Flag")}};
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
            const QString loose =
                pinned == 0 && cloth->garments[i].parameters.pull == 0
                    ? tr("\nNothing holds it up, so it falls. Pin a part of it, or raise Follows the body.")
                    : QString();
            return tr("The cloth has %1 (%2 pinned) and %3.%4")
                .arg(counted(std::ssize(particles), "particle"), grouped(pinned),
                     counted(std::ssize(cloth->attachments[i].colliders), "collider"),
                     pinned == std::ssize(particles) ? tr("\nEverything is pinned, so nothing swings.") : loose);
        }
        if (std::ranges::contains(settings.followers, tools_.mesh)) {
            return tr("This mesh follows the cloth of %1.").arg(settings.mesh);
        }
    }
    return tr("This mesh is not cloth. It moves with its joints.");
}

} // namespace rigkiln
