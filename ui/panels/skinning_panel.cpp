#include "ui/panels/skinning_panel.h"

#include "core/base/text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>

namespace rigkiln {
namespace {

QString describe(std::span<const Mesh> meshes) {
    int influences = 0;
    std::size_t morphs = 0;
    for (const Mesh& mesh : meshes) {
        influences = std::max(influences, maxInfluences(mesh));
        morphs = std::max(morphs, mesh.morphTargets.size());
    }
    return SkinningPanel::tr("Each vertex is weighted to at most %1. A mesh has up to %2.")
        .arg(counted(influences, "joint"), counted(static_cast<std::int64_t>(morphs), "morph target"));
}

/// Returns the choice of skinning that the mesh was imported with.
SkinningChoice ownChoice(const Mesh& mesh) {
    const SkinMethod dual =
        mesh.dualWeight == 1 && mesh.dualMask.empty() ? SkinMethod::DualQuaternion : SkinMethod::Blended;
    return {.method = mesh.dualWeight > 0 ? dual : SkinMethod::Linear, .points = mesh.isPointSkinned()};
}

} // namespace

std::span<const Mesh> SkinningPanel::meshes() const {
    const std::span<const Mesh> all = document().loaded()->asset().rig->meshes;
    return mesh_->currentIndex() > 0 ? all.subspan(mesh_->currentIndex() - 1, 1) : all;
}

SkinningChoice SkinningPanel::choiceIn(const Scene& scene) const {
    const auto found = scene.skinning.find(meshes()[0].name);
    return found == scene.skinning.end() ? ownChoice(meshes()[0]) : found->second;
}

template <class T, class Part>
Form::Tie<T> SkinningPanel::tiePart(Part SkinningChoice::* part) const {
    return {[this, part](const Scene& scene) { return static_cast<T>(choiceIn(scene).*part); },
            [this, part](Scene& scene, T value) {
                for (const Mesh& mesh : meshes()) {
                    if (!mesh.isPointSkinned()) {
                        SkinningChoice& choice = scene.skinning.try_emplace(mesh.name, ownChoice(mesh)).first->second;
                        choice.*part = static_cast<Part>(value);
                        if (choice == ownChoice(mesh)) {
                            scene.skinning.erase(mesh.name);
                        }
                    }
                }
            }};
}

SkinningPanel::SkinningPanel(Document& document)
    : Form(document), mesh_(addSubject(tr("Mesh"), tr("The mesh that these settings are for"), [](const Rig& rig) {
          std::vector<std::string> names = namesOf(rig.meshes);
          names.insert(names.begin(), tr("All meshes").toStdString());
          return names;
      })) {
    QComboBox* method = addChoice(tr("Method"),
                                  tr("Linear is what game engines use. Dual quaternion keeps the volume that linear "
                                     "skinning loses where a limb twists. Blended mixes the two."),
                                  {{SkinMethod::Linear, tr("Linear")},
                                   {SkinMethod::DualQuaternion, tr("Dual quaternion")},
                                   {SkinMethod::Blended, tr("Blended")}},
                                  tiePart<SkinMethod>(&SkinningChoice::method));
    QWidget* blend = addPercentage(tr("Blend"), tr("At 0% the skinning is linear, and at 100% it is dual quaternion"),
                                   tiePart<double>(&SkinningChoice::blend));
    QCheckBox* points = addCheck(tr("Point skin"),
                                 tr("Store each vertex as a weighted point in the space of each of its joints, as MD5 "
                                    "models do. The pose is the same. It needs the linear method."),
                                 tiePart<bool>(&SkinningChoice::points));
    method->setPlaceholderText(tr("Mixed"));
    whenRefreshed([this, method, blend, points, note = addNote()] {
        const SkinningChoice choice = choiceIn(this->document().scene());
        const bool stored = std::ranges::all_of(meshes(), &Mesh::isPointSkinned);
        setEnabled(!this->document().loaded()->asset().vat);
        const auto any = [this](auto has) {
            const auto& choices = this->document().scene().skinning;
            return std::ranges::any_of(meshes(), [&](const Mesh& mesh) {
                return has(choices.contains(mesh.name) ? choices.at(mesh.name) : ownChoice(mesh));
            });
        };
        method->setEnabled(!stored && !any([](const SkinningChoice& own) { return own.points; }));
        points->setEnabled(!stored && !any([](const SkinningChoice& own) { return own.method != SkinMethod::Linear; }));
        if (any([&](const SkinningChoice& own) { return own.method != choice.method; })) {
            method->setCurrentIndex(-1);
        }
        rows().setRowVisible(blend, choice.method == SkinMethod::Blended);
        note->setText(describe(meshes()) + (stored ? ' ' + tr("The file stores it as a point skin.") : QString()));
    });
}

} // namespace rigkiln
