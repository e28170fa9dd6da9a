#include "ui/panels/garment_pages.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>

namespace rigkiln {

CollisionsPage::CollisionsPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    addSwitch(tr("Collide with the floor"),
              tr("Keeps the cloth above the floor, except in a clip that takes the character well below it"),
              &S::hitsGround);
    addFloor();
    addSwitch(tr("Collide with itself"),
              tr("Keeps folds from passing through each other. This is the slowest part of the simulation."),
              &S::hitsItself);
    addSwitch(tr("Collide with other garments"), tr("Keeps this garment outside the garments on lower layers"),
              &S::hitsGarments);
    addCount(tr("Layer"), tr("A garment of a higher layer lies over those of lower ones"), &S::layer);
    addMember(tr("Thickness"), tr("The gap that is kept between the cloth and whatever it collides with"),
              &S::thickness, millimetreRange(), 1000);
    addHeading(tr("Colliders"));
    addList();
    addColliderFields();
    addButton(tr("Remove this collider"), tr("Remove the collider that is chosen above"), [this](S& garment) {
        if (garment.colliders = collidersIn(this->document().scene()); this->tools().collider >= 0) {
            garment.colliders->erase(garment.colliders->begin() + this->tools().collider);
        }
    });
    addNewColliders();
    addButton(tr("Fit to the body"),
              tr("Replace all these colliders with capsules that are fitted to the other meshes"),
              [](S& garment) { garment.colliders.reset(); });
}

void CollisionsPage::addFloor() {
    const auto isSet = [](const Scene& scene) { return scene.cloth.floor.has_value(); };
    addCheck(tr("Set the floor's height"), tr("Otherwise the floor is what the character stands on"),
             {isSet, [](Scene& scene, bool on) { scene.cloth.floor = on ? std::optional(0.0f) : std::nullopt; }});
    showWhen({addNumber(tr("Floor height"), tr("The height of the floor that all garments collide with"),
                        millimetreRange(-1e9),
                        {[](const Scene& scene) { return 1000 * scene.cloth.floor.value_or(0); },
                         [](Scene& scene, double height) { scene.cloth.floor = static_cast<float>(height / 1000); }})},
             [=, this] { return isSet(document().scene()); });
}

std::vector<Collider> CollisionsPage::collidersIn(const Scene& scene) const {
    const std::shared_ptr<const Cloth>& cloth = document().loaded()->cloth();
    for (std::size_t i = 0; cloth && i < cloth->garments.size(); ++i) {
        if (cloth->settings.garments[i].mesh == tools().mesh) {
            return garmentIn(scene).colliders.value_or(cloth->attachments[i].colliders);
        }
    }
    return {};
}

Collider CollisionsPage::chosenIn(const Scene& scene) const {
    const std::vector<Collider> all = collidersIn(scene);
    return tools().collider >= 0 && tools().collider < std::ssize(all) ? all[tools().collider] : Collider();
}

template <class Shown, class T>
Form::Tie<Shown> CollisionsPage::tieCollider(T Collider::* member, float scale) const {
    return {[=, this](const Scene& scene) { return chosenIn(scene).*member * scale; },
            [=, this](Scene& scene, Shown value) {
                changeGarment(scene, [&](S& garment) {
                    if (garment.colliders = collidersIn(scene); tools().collider >= 0) {
                        (*garment.colliders)[tools().collider].*member = static_cast<T>(value) / scale;
                    }
                });
            }};
}

void CollisionsPage::addList() {
    auto* list = new QComboBox;
    addField(tr("Collider"), tr("The collider to edit. You can also drag its handles in the view."), list);
    connect(list, &QComboBox::activated, this, &GarmentForm::refresh);
    whenRefreshed([this, list] {
        const QStringList shapes{tr("capsule"), tr("plane"), tr("box")};
        const int chosen = std::exchange(added_, std::nullopt).value_or(std::max(list->currentIndex(), 0));
        list->clear();
        for (const Collider& collider : collidersIn(document().scene())) {
            list->addItem(QString("%1. %2, %3")
                              .arg(list->count() + 1)
                              .arg(collider.joint.empty() ? tr("the world") : QString::fromStdString(collider.joint),
                                   shapes[static_cast<int>(collider.shape)]));
        }
        list->setCurrentIndex(std::min(chosen, list->count() - 1));
        if (std::exchange(tools().collider, list->currentIndex()) != list->currentIndex()) {
            Q_EMIT toolsChanged();
        }
    });
}

void CollisionsPage::addColliderFields() {
    const auto isA = [this](ColliderShape shape) {
        return [=, this] { return tools().collider >= 0 && chosenIn(document().scene()).shape == shape; };
    };
    const QString tip = tr("Measured in the rest pose. A capsule runs from its start to its end. A plane passes "
                           "through its start and faces its end. For a box, the two are opposite corners.");
    showWhen(
        {addNumber(tr("Start radius"), tip, millimetreRange(0.1), tieCollider<double>(&Collider::fromRadius, 1000)),
         addNumber(tr("End radius"), tip, millimetreRange(0.1), tieCollider<double>(&Collider::toRadius, 1000))},
        isA(ColliderShape::Capsule));
    for (const auto& [label, end] : {std::pair{tr("Start"), &Collider::from}, {tr("End"), &Collider::to}}) {
        showWhen(addAxes(label, tip, millimetreRange(-1e9), tieCollider<glm::vec3>(end, 1000)),
                 [this] { return tools().collider >= 0; });
    }
    // A box keeps its size as it turns, so its corners go round with it.
    Tie<glm::vec3> turn = tieCollider<glm::vec3>(&Collider::turn, 1);
    turn.set = [this, set = turn.set](Scene& scene, glm::vec3 degrees) {
        const PosedCollider before = chosenIn(scene).atRest();
        const glm::vec3 half = glm::quat(glm::radians(degrees)) * before.inBoxAxes(before.to);
        set(scene, degrees);
        tieCollider<glm::vec3>(&Collider::from, 1).set(scene, before.pointAt(0.5f) - half);
        tieCollider<glm::vec3>(&Collider::to, 1).set(scene, before.pointAt(0.5f) + half);
    };
    showWhen(addAxes(tr("Rotation"), tr("Rotates the box about its centre"), {-360, 360, 5, 1, "°"}, turn),
             isA(ColliderShape::Box));
}

void CollisionsPage::addNewColliders() {
    QComboBox* joint = addSubject(tr("Add to joint"), tr("The joint that the next collider you add will move with"),
                                  [](const Rig& rig) {
                                      std::vector<std::string> labels = rig.nodeLabels();
                                      labels.insert(labels.begin(), tr("(the world)").toStdString());
                                      return labels;
                                  });
    const auto add = [this, joint](const QString& label, ColliderShape shape, glm::vec3 from, glm::vec3 to) {
        addButton(label, tr("Add a collider of this shape at the joint chosen above"), [=, this](S& garment) {
            const LoadedScene& loaded = *document().loaded();
            const int node = joint->currentIndex() - 1;
            const glm::vec3 place = node < 0 ? glm::vec3(0) : worldMatrices(*loaded.rig(), restPose, 0)[node][3];
            const float size = loaded.renderAssets().restBounds.diagonal() / 25;
            garment.colliders = collidersIn(document().scene());
            added_ = static_cast<int>(garment.colliders->size());
            garment.colliders->push_back({node < 0 ? "" : joint->currentText().toStdString(), place + size * from,
                                          place + size * to, size, size, shape});
        });
    };
    add(tr("Add a capsule"), ColliderShape::Capsule, {0, -1, 0}, {0, 1, 0});
    add(tr("Add a plane"), ColliderShape::Plane, glm::vec3(0), {0, 2, 0});
    add(tr("Add a box"), ColliderShape::Box, glm::vec3(-1.5f), glm::vec3(1.5f));
}

} // namespace rigkiln
