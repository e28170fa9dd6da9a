#include "ui/panels/garment_form.h"

#include "core/base/maths.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace rigkiln {
namespace {

using S = ClothSettings;

Form::Range millimetreRange(double minimum = 0) {
    return {minimum, 1e9, 5, 1, GarmentForm::tr("mm")};
}

} // namespace

GarmentForm::GarmentForm(Document& document, ClothTools& tools) : Form(document), tools_(tools) {
    rows().setContentsMargins({});
    rows().setVerticalSpacing(5);
}

const ClothSettings& GarmentForm::garmentIn(const Scene& scene) const {
    static const ClothSettings none;
    const auto found = std::ranges::find(scene.cloth.garments, tools_.mesh, &S::mesh);
    return found == scene.cloth.garments.end() ? none : *found;
}

template <class T>
Form::Tie<T> GarmentForm::tieGarment(std::function<T(const S&)> get, std::function<void(S&, T)> set) const {
    return {[this, get = std::move(get)](const Scene& scene) { return get(garmentIn(scene)); },
            [this, set = std::move(set)](Scene& scene, T value) {
                if (const auto found = std::ranges::find(scene.cloth.garments, tools_.mesh, &S::mesh);
                    found != scene.cloth.garments.end()) {
                    set(*found, value);
                }
            }};
}

void GarmentForm::editGarment(const QString& label, const std::function<void(S&)>& change) {
    document().edit(label, [&](Scene& scene) {
        tieGarment<bool>({}, [&](S& garment, bool) { change(garment); }).set(scene, true);
    });
}

void GarmentForm::addMember(const QString& label, const QString& tip, float S::* member, Range range, double scale) {
    const ClothNumber<float>& number = *std::ranges::find(clothFloats(), member, &ClothNumber<float>::member);
    std::tie(range.minimum, range.maximum) = std::minmax({scale * number.minimum, scale * number.maximum});
    addNumber(
        label, tip, range,
        tieGarment<double>([=](const S& garment) { return scale * garment.*member + 0.0; },
                           [=](S& garment, double value) { garment.*member = static_cast<float>(value / scale); }));
}

void GarmentForm::addCount(const QString& label, const QString& tip, int S::* member) {
    const ClothNumber<int>& number = *std::ranges::find(clothIntegers(), member, &ClothNumber<int>::member);
    addNumber(label, tip, {static_cast<double>(number.minimum), static_cast<double>(number.maximum)},
              tieGarment<double>([=](const S& garment) { return garment.*member; },
                                 [=](S& garment, double value) { garment.*member = static_cast<int>(value); }));
}

void GarmentForm::addAxes(const QString& label, const QString& tip, const QString& unit, glm::vec3 S::* member) {
    for (int axis = 0; axis < 3; ++axis) {
        addNumber(
            label + ' ' + "XYZ" [axis], tip, { -1e5, 1e5, 0.5, 2, unit },
            tieGarment<double>([=](const S& garment) { return (garment.*member)[axis]; },
                               [=](S& garment, double value) { (garment.*member)[axis] = static_cast<float>(value); }));
    }
}

void GarmentForm::addButton(const QString& label, const QString& tip, std::function<void(S&)> change) {
    auto* button = new QPushButton(label);
    button->setToolTip(tip);
    connect(button, &QPushButton::clicked, this,
            [this, label, change = std::move(change)] { editGarment(label, change); });
    rows().addRow(button);
}

void GarmentForm::addPull() {
    const auto setPull = [](S& garment, double pull) { garment.pull = static_cast<float>(std::min(pull, 1e9)); };
    addMember(tr("Pull"), tr("The stiffness with which the cloth returns to its skinned shape"), &S::pull,
              {.step = 5, .decimals = 2, .unit = "/s²"});
    addNumber(
        tr("Sag"), tr("The same pull, as how far a free particle would hang below the skinned shape"),
        millimetreRange(),
        tieGarment<double>(
            [](const S& garment) { return garment.pull > 0 ? 1000 * sagOf(garment.pull, garment.gravity) : 0; },
            [=](S& garment, double sag) { setPull(garment, sag > 0 ? pullForSag(sag / 1000, garment.gravity) : 0); }))
        ->setSpecialValueText(tr("No pull"));
    addNumber(tr("Kept a step"),
              tr("The same pull, as the share of its distance from the skinned shape that a step leaves"),
              {0.001, 100, 0.5, 3, "%"},
              tieGarment<double>(
                  [this](const S& garment) { return 100 * keptOf(garment.pull, document().scene().cloth.step); },
                  [=, this](S& garment, double kept) {
                      setPull(garment, pullForKept(kept / 100, document().scene().cloth.step));
                  }));
}

void GarmentForm::addMotion() {
    addPull();
    const Range rate{.step = 0.1, .decimals = 2, .unit = "/s"};
    addMember(tr("Damping"), tr("How quickly motion dies away"), &S::damping, rate, -1);
    addMember(tr("Drag"), tr("How quickly the cloth takes the wind's speed"), &S::drag, rate, -1);
    addMember(tr("Softness"), tr("The compliance of bends: 0 is card, and 1 is silk"), &S::bendCompliance,
              {.step = 0.01, .decimals = 4});
    addAxes(tr("Wind"), tr("It acts through the drag"), tr("m/s"), &S::wind);
    addMember(tr("Gusts"), tr("How much the wind varies"), &S::gust, {.step = 5, .unit = "%"}, 100);
}

void GarmentForm::addPins() {
    addChoice(tr("Pin"), tr("The particles that keep to the skin"),
              {{PinRule::None, tr("Nothing")},
               {PinRule::Top, tr("Top")},
               {PinRule::Left, tr("Left (−X)")},
               {PinRule::Right, tr("Right (+X)")},
               {PinRule::Back, tr("Back (−Z)")},
               {PinRule::Front, tr("Front (+Z)")},
               {PinRule::Joint, tr("By joint")},
               {PinRule::Colour, tr("By red vertex colour")}},
              tieGarment<PinRule>([](const S& garment) { return garment.pins; },
                                  [this](S& garment, PinRule rule) {
                                      const bool byWeight = rule >= PinRule::Joint;
                                      if (byWeight != (garment.pins >= PinRule::Joint)) {
                                          garment.pinFraction = byWeight ? 0.5f : S().pinFraction;
                                      }
                                      garment.pins = rule;
                                      const Rig& rig = *document().loaded()->rig();
                                      const Mesh& mesh = *std::ranges::find(rig.meshes, garment.mesh, &Mesh::name);
                                      garment.pinJoint =
                                          garment.pinJoint.empty()
                                              ? rig.nodeLabels()[mesh.joints[mesh.influences.items[0].joint].node]
                                              : garment.pinJoint;
                                  }));
    addMember(tr("Share"), tr("Of the mesh's extent; or the least weight, or red, that pins"), &S::pinFraction,
              {.step = 2, .decimals = 1, .unit = "%"}, 100);
    QComboBox* joint = addSubject(tr("Pin joint"), tr("Particles with enough weight on it are pinned"),
                                  &Rig::nodeLabels, [this](const std::string& name) {
                                      editGarment(tr("Change pin joint"), [&](S& garment) { garment.pinJoint = name; });
                                  });
    whenRefreshed([this, joint] {
        joint->setCurrentText(QString::fromStdString(garmentIn(document().scene()).pinJoint));
        rows().setRowVisible(joint, garmentIn(document().scene()).pins == PinRule::Joint);
    });
    addBrush();
}

void GarmentForm::addBrush() {
    auto* kind = new QComboBox;
    kind->addItems({tr("Off"), tr("Pin"), tr("Unpin"), tr("Paint pull"), tr("Paint max distance")});
    addField(tr("Brush"), tr("Drag over the cloth in the view. Alt-drag orbits meanwhile."), kind);
    QDoubleSpinBox* radius = addNumberField(tr("Brush radius"), tr("On the cloth at rest"), millimetreRange(0.1));
    QDoubleSpinBox* value = addNumberField(
        tr("Brush value"), tr("The share of the garment's pull, or of its max distance or else its size"),
        {0, 1000, 10, 0, "%"});
    value->setValue(50);
    const auto choose = [=, this] {
        const int index = kind->currentIndex();
        const std::array stamps{BrushStamp(), BrushStamp(), BrushStamp{.value = 0}, BrushStamp{.paint = Paint::Pull},
                                BrushStamp{.paint = Paint::MaxDistance}};
        tools_.brush = stamps[index];
        tools_.brush->radius = static_cast<float>(radius->value() / 1000);
        tools_.brush->value *= index > 2 ? static_cast<float>(value->value() / 100) : 1;
        tools_.brush = index == 0 ? std::nullopt : tools_.brush;
        rows().setRowVisible(value, index > 2);
        Q_EMIT toolsChanged();
    };
    connect(kind, &QComboBox::currentIndexChanged, this, choose);
    connect(radius, &QDoubleSpinBox::valueChanged, this, choose);
    connect(value, &QDoubleSpinBox::valueChanged, this, choose);
    connect(&document(), &Document::opened, this, [=, this] {
        kind->setCurrentIndex(0);
        radius->setValue(30 * document().loaded()->renderAssets().restBounds.diagonal());
    });
    addButton(tr("Clear painting"), tr("Remove every stroke of the brush"), [](S& garment) { garment.stamps.clear(); });
}

std::vector<Collider> GarmentForm::collidersIn(const Scene& scene) const {
    const std::shared_ptr<const Cloth>& cloth = document().loaded()->cloth();
    for (std::size_t i = 0; cloth && i < cloth->garments.size(); ++i) {
        if (cloth->settings.garments[i].mesh == tools_.mesh) {
            return garmentIn(scene).colliders.value_or(cloth->attachments[i].colliders);
        }
    }
    return {};
}

void GarmentForm::addColliders() {
    addMember(tr("Thickness"), tr("Kept between the cloth and every collider"), &S::thickness, millimetreRange(), 1000);
    auto* list = new QComboBox;
    addField(tr("Collider"), tr("A capsule that moves with a joint. Its ends are given at rest."), list);
    connect(list, &QComboBox::activated, this, &GarmentForm::refresh);
    whenRefreshed([this, list] {
        const int chosen = std::exchange(addedCollider_, std::nullopt).value_or(std::max(list->currentIndex(), 0));
        list->clear();
        for (const Collider& collider : collidersIn(document().scene())) {
            list->addItem(QString::fromStdString(collider.joint));
        }
        list->setCurrentIndex(std::min(chosen, list->count() - 1));
        if (std::exchange(tools_.collider, list->currentIndex()) != list->currentIndex()) {
            Q_EMIT toolsChanged();
        }
    });
    addColliderFields();
    addButton(tr("Remove"), tr("Remove this collider"), [this](S& garment) {
        if (garment.colliders = collidersIn(document().scene()); tools_.collider >= 0) {
            garment.colliders->erase(garment.colliders->begin() + tools_.collider);
        }
    });
    QComboBox* joint = addSubject(tr("New on"), tr("The joint for a new collider"), &Rig::nodeLabels);
    addButton(tr("Add"), tr("Add a sphere at that joint"), [this, joint](S& garment) {
        const LoadedScene& loaded = *document().loaded();
        const glm::vec3 place = worldMatrices(*loaded.rig(), restPose, 0)[joint->currentIndex()][3];
        const float radius = loaded.renderAssets().restBounds.diagonal() / 25;
        garment.colliders = collidersIn(document().scene());
        addedCollider_ = static_cast<int>(garment.colliders->size());
        garment.colliders->push_back({joint->currentText().toStdString(), place, place, radius, radius});
    });
    addButton(tr("Fit to the body"), tr("Replace these with capsules fitted to the other meshes"),
              [](S& garment) { garment.colliders.reset(); });
}

void GarmentForm::addColliderFields() {
    const auto add = [this](const QString& label, double minimum, const std::function<float&(Collider&)>& place) {
        const auto get = [=, this](const S&) {
            std::vector<Collider> all = collidersIn(document().scene());
            return tools_.collider >= 0 && tools_.collider < std::ssize(all) ? 1000.0 * place(all[tools_.collider]) : 0;
        };
        const auto set = [=, this](S& garment, double value) {
            if (garment.colliders = collidersIn(document().scene()); tools_.collider >= 0) {
                place((*garment.colliders)[tools_.collider]) = static_cast<float>(value / 1000);
            }
        };
        addNumber(label, tr("Of the chosen collider, at rest"), millimetreRange(minimum), tieGarment<double>(get, set));
    };
    add(tr("Start radius"), 0.1, [](Collider& collider) -> float& { return collider.fromRadius; });
    add(tr("End radius"), 0.1, [](Collider& collider) -> float& { return collider.toRadius; });
    for (int i = 0; i < 6; ++i) {
        add((i < 3 ? tr("Start") : tr("End")) + ' ' + "XYZ"[i % 3], -1e9,
            [i](Collider& collider) -> float& { return (i < 3 ? collider.from : collider.to)[i % 3]; });
    }
}

void GarmentForm::addLimits() {
    addMember(tr("Max distance"), tr("From the skinned shape; 0 is no limit"), &S::maxDistance, millimetreRange(),
              1000);
    addMember(tr("Backstop"), tr("How far the cloth may go behind its skinned shape"), &S::backstopDistance,
              millimetreRange(), 1000);
    addMember(tr("Backstop radius"), tr("Of the sphere that stops it; 0 is none"), &S::backstopRadius,
              millimetreRange(), 1000);
    addMember(tr("Frontstop"), tr("How far the cloth may go in front of its skinned shape"), &S::frontstopDistance,
              millimetreRange(), 1000);
    addMember(tr("Frontstop radius"), tr("Of the sphere that stops it; 0 is none"), &S::frontstopRadius,
              millimetreRange(), 1000);
    const Range fraction{.step = 10, .unit = "%"};
    addMember(tr("Linear inertia"), tr("0 carries the cloth along as its joint moves"), &S::linearInertia, fraction,
              100);
    addMember(tr("Angular inertia"), tr("0 turns the cloth as its joint turns"), &S::angularInertia, fraction, 100);
    addMember(tr("Teleport"), tr("A longer jump in one frame resets the cloth; 0 is never"), &S::teleportDistance,
              millimetreRange(), 1000);
    addMember(tr("Teleport turn"), tr("A larger turn in one frame resets the cloth; 0 is never"), &S::teleportAngle,
              {.step = 5, .unit = "°"}, 180 / pi);
}

void GarmentForm::addSolver() {
    addCount(tr("Particles"), tr("A denser mesh is reduced to about this many"), &S::particles);
    addCount(tr("Substeps"), tr("More make the cloth less stretchy, and slower"), &S::substeps);
    addCount(tr("Iterations"), tr("In each substep"), &S::iterations);
    addCount(tr("Settle steps"), tr("Run at once after a reset"), &S::settleSteps);
    addMember(tr("Stretch"), tr("The compliance of edges; 0 is rigid"), &S::stretchCompliance,
              {.step = 0.0001, .decimals = 6});
    addAxes(tr("Gravity"), tr("In the rig's units"), tr("m/s²"), &S::gravity);
    addNumber(tr("Steps"), tr("A second, for all cloth"), {4, 2000, 30, 0, "/s"},
              {[](const Scene& scene) { return 1 / scene.cloth.step; },
               [](Scene& scene, double rate) { scene.cloth.step = static_cast<float>(1 / rate); }});
    addNumber(tr("Pre-roll"), tr("Simulated before a bake's first frame, for all cloth"), {0, 60, 1, 1, tr("s")},
              tie<double>([](auto& scene) -> auto& { return scene.cloth.preRoll; }));
    addCheck(tr("Keep folds"), tr("A crease returns to the side that it was modelled on"),
             tieGarment<bool>([](const S& garment) { return garment.keepFolds; },
                              [](S& garment, bool on) { garment.keepFolds = on; }));
    addCheck(tr("Tethers"), tr("Keep each particle within reach of its nearest pin"),
             tieGarment<bool>([](const S& garment) { return garment.tethers; },
                              [](S& garment, bool on) { garment.tethers = on; }));
}

} // namespace rigkiln
