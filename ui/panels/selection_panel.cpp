#include "ui/panels/selection_panel.h"

#include "core/baking/inspect/picking.h"
#include "core/base/text.h"
#include "ui/widgets/table.h"
#include "ui/widgets/theme.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>
#include <QTreeWidget>

namespace rigkiln {

namespace {

constexpr int sliderSteps = 100;

std::string describe(const Rig& rig, const RigLocation& location) {
    if (location.mesh >= 0) {
        const Mesh& mesh = rig.meshes[location.mesh];
        if (location.vertex >= 0) {
            const glm::vec3 at =
                glm::round(1000.0f * deformVertex(mesh, evaluatePose(rig)[location.mesh], location.vertex).position) /
                    1000.0f +
                0.0f; // This avoids showing -0.

            const std::string uv = mesh.uvs.empty() ? ""
                                                    : formatted("\nUV {:.3f}, {:.3f}", mesh.uvs[location.vertex].x,
                                                                mesh.uvs[location.vertex].y);
            return formatted("Vertex {} of {}\nRest position {:.3f}, {:.3f}, {:.3f} m{}", location.vertex, mesh.name,
                             at.x, at.y, at.z, uv);
        }
        return formatted("Mesh {}\n{}, {}\n{}\nMaterial {}", mesh.name,
                         counted(mesh.vertexCount(), "vertex", "vertices"), counted(mesh.triangleCount(), "triangle"),
                         mesh.rigid ? "Moves as one rigid piece"
                                    : formatted("{}, up to {} per vertex", counted(std::ssize(mesh.joints), "joint"),
                                                maxInfluences(mesh)),
                         rig.materials[mesh.material].name);
    }
    const std::string meshes = counted(std::ssize(meshesOf(rig, location)), "mesh", "meshes");
    if (location.node >= 0) {
        const std::vector<std::string> labels = rig.nodeLabels();
        const int parent = rig.nodes[location.node].parent;
        return formatted("{}{}\nIt moves {}. Drag a ring in the view to rotate it.", labels[location.node],
                         parent < 0 ? "" : ", a child of " + labels[parent], meshes);
    }
    if (location.material >= 0) {
        const Material& material = rig.materials[location.material];
        return formatted("Material {}, used by {}\nRoughness {:.2f}, metalness {:.2f}\n{}", material.name, meshes,
                         material.roughness, material.metallic,
                         material.baseColourTexture < 0 ? "No colour texture"
                                                        : "Texture " + rig.textures[material.baseColourTexture].name);
    }
    return "Click the character to see a vertex's weights. Press S for the skeleton, and click a joint to rotate it. "
           "If the rig has morphs, their sliders are below.";
}

} // namespace

SelectionPanel::SelectionPanel(Document& document)
    : Form(document), weights_(makeTable({tr("Joint"), tr("Weight")})), morphs_(new QFormLayout) {
    useNarrowLabels();
    facts_ = addNote();
    facts_->setObjectName("facts");
    weights_->setAccessibleName(tr("The vertex's weights"));
    weights_->setToolTip(tr("Click a joint to select it"));
    rows().addRow(weights_);
    whenChosen(*weights_, [&document](const QTreeWidgetItem& item) {
        RigLocation location = document.selection().location();
        location.node = item.data(0, Qt::UserRole).toInt();
        document.selection().select(location);
    });
    addTurns();
    rows().addRow(morphs_);
    morphs_->setHorizontalSpacing(12);
    morphs_->setVerticalSpacing(6);
    auto* reset = new QPushButton(tr("Clear the test pose"));
    reset->setToolTip(tr("Undo your test rotations and morph weights, so that the clip alone poses the rig"));
    rows().addRow(reset);
    connect(reset, &QPushButton::clicked, this,
            [&document] { document.edit(tr("Clear the test pose"), [](Scene& scene) { scene.testPose = {}; }); });
    whenRefreshed([this, &document, reset] {
        rows().setRowVisible(reset, !document.scene().testPose.empty());
        showMorphs();
    });
    connect(&document.selection(), &Selection::changed, this, &SelectionPanel::showSelection);
}

void SelectionPanel::addTurns() {
    const auto name = [this] {
        return document().selection().location().node < 0
                   ? ""
                   : document().loaded()->rig()->nodeLabels()[document().selection().location().node];
    };
    for (int axis = 0; axis < 3; ++axis) {
        const auto get = [=](const Scene& scene) -> double {
            const auto turn = scene.testPose.turns.find(name());
            return turn == scene.testPose.turns.end() ? 0 : turn->second[axis];
        };
        const auto set = [=](Scene& scene, double degrees) {
            scene.testPose.turns[name()][axis] = static_cast<float>(degrees);
            std::erase_if(scene.testPose.turns, [](const auto& entry) { return entry.second == glm::vec3(0); });
        };
        QWidget* field = addSlider(
            tr("Rotate %1").arg("XYZ"[axis]),
            tr("Rotates the joint about its own axis, on top of the clip, to test the skinning. This is never baked."),
            {-180, 180, 5, 0, "°"}, {get, set});
        whenRefreshed([this, field] { rows().setRowVisible(field, document().selection().location().node >= 0); });
    }
}

void SelectionPanel::showSelection() {
    const Rig& rig = *document().loaded()->rig();
    const RigLocation& location = document().selection().location();
    facts_->setText(QString::fromStdString(describe(rig, location)));
    rows().setRowVisible(weights_, location.vertex >= 0);
    if (location.vertex >= 0) {
        showWeights(rig.meshes[location.mesh], location.vertex);
    } else {
        listed_ = {};
    }
    refresh();
}

void SelectionPanel::showWeights(const Mesh& mesh, int vertex) {
    const std::vector<std::string> labels = document().loaded()->rig()->nodeLabels();
    // The rows stay while their vertex does, since a click on one leads here.
    if (const std::pair now(&mesh, vertex); std::exchange(listed_, now) != now) {
        weights_->clear();
        for (const Influence& influence : mesh.influences.of(vertex)) {
            const int node = mesh.joints[influence.joint].node;
            addRow(*weights_, {labels[node], formatted("{:.3f}", influence.weight)})->setData(0, Qt::UserRole, node);
        }
    }
    fitRows(*weights_, 8);
}

void SelectionPanel::addMorph(const std::string& name) {
    auto* slider = new QSlider(Qt::Horizontal);
    const QString label = QString::fromStdString(name);
    slider->setRange(0, sliderSteps);

    slider->setObjectName(label);
    slider->setAccessibleName(label);
    slider->setToolTip(tr("Try a weight for %1, from 0 to 1, in place of the clip's. This is never baked.")
                           .arg(label.toHtmlEscaped()));
    auto* title = new QLabel(fontMetrics().elidedText(label, Qt::ElideMiddle, 16 * fontMetrics().averageCharWidth()));
    title->setTextFormat(Qt::PlainText);
    slider->setPageStep(sliderSteps / 4);
    keepArrowKeys(*slider);
    auto* value = new QToolButton;
    value->setFixedWidth(7 * fontMetrics().averageCharWidth());
    value->setToolTip(tr("Click to let the clip animate this morph again"));
    connect(value, &QToolButton::clicked, this, [this, name] {
        document().edit(tr("Clear morph"), [&](Scene& scene) { scene.testPose.morphs.erase(name); });
    });
    auto* row = new QHBoxLayout;
    row->addWidget(slider, 1);
    row->addWidget(value);
    morphs_->addRow(title, row);
    connect(slider, &QSlider::valueChanged, this, [this, name](int step) {
        document().edit(
            tr("Change morph"),
            [&](Scene& scene) { scene.testPose.morphs[name] = static_cast<float>(step) / sliderSteps; },
            Document::Merge::WithSameLabel);
    });
}

void SelectionPanel::showMorphs() {
    const Rig& rig = *document().loaded()->rig();
    const std::vector<MorphTarget> targets = morphsOf(rig);
    if (std::exchange(morphNames_, namesOf(targets)) != morphNames_) {
        while (morphs_->rowCount() > 0) {
            morphs_->removeRow(0);
        }
        for (const MorphTarget& target : targets) {
            addMorph(target.name);
        }
    }
    const std::map<std::string, float>& set = document().scene().testPose.morphs;
    for (int row = 0; row < std::ssize(targets); ++row) {
        const QLayout& parts = *morphs_->itemAt(row, QFormLayout::FieldRole)->layout();
        auto* slider = static_cast<QSlider*>(parts.itemAt(0)->widget());
        const bool isSet = set.contains(targets[row].name);
        static_cast<QToolButton*>(parts.itemAt(1)->widget())
            ->setText(isSet ? QString::number(set.at(targets[row].name), 'f', 2) : tr("auto"));
        const QSignalBlocker quiet(slider);
        slider->setValue(qRound(sliderSteps * (isSet ? set.at(targets[row].name) : targets[row].restWeight)));
    }
}

} // namespace rigkiln
