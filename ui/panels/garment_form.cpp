#include "ui/panels/garment_form.h"

#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPushButton>

namespace rigkiln {

GarmentForm::GarmentForm(Document& document, ClothTools& tools) : Form(document), tools_(tools) {
    rows().setContentsMargins({});
    rows().setVerticalSpacing(5);
}

const ClothSettings& GarmentForm::garmentIn(const Scene& scene) const {
    static const S none;
    const auto found = std::ranges::find(scene.cloth.garments, tools_.mesh, &S::mesh);
    return found == scene.cloth.garments.end() ? none : *found;
}

void GarmentForm::changeGarment(Scene& scene, const std::function<void(S&)>& change) const {
    if (const auto found = std::ranges::find(scene.cloth.garments, tools_.mesh, &S::mesh);
        found != scene.cloth.garments.end()) {
        change(*found);
    }
}

void GarmentForm::editGarment(const QString& label, const std::function<void(S&)>& change) {
    document().edit(label, [&](Scene& scene) { changeGarment(scene, change); });
}

QDoubleSpinBox* GarmentForm::addMember(const QString& label, const QString& tip, float S::* member, Range range,
                                       double scale) {
    const ClothNumber<float>& number = *std::ranges::find(clothFloats(), member, &ClothNumber<float>::member);
    std::tie(range.minimum, range.maximum) = std::minmax({scale * number.minimum, scale * number.maximum});
    return addNumber(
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

void GarmentForm::addSwitch(const QString& label, const QString& tip, bool S::* member) {
    addCheck(label, tip,
             tieGarment<bool>([=](const S& garment) { return garment.*member; },
                              [=](S& garment, bool on) { garment.*member = on; }));
}

std::vector<QWidget*> GarmentForm::addAxes(const QString& label, const QString& tip, const Range& range,
                                           const Tie<glm::vec3>& vector) {
    std::vector<QWidget*> fields;
    for (int axis = 0; axis < 3; ++axis) {
        const auto get = [=](const Scene& scene) { return vector.get(scene)[axis]; };
        const auto set = [=](Scene& scene, double value) {
            glm::vec3 changed = vector.get(scene);
            changed[axis] = static_cast<float>(value);
            vector.set(scene, changed);
        };
        fields.push_back(addNumber(label + ' ' + QChar('X' + axis), tip, range, {get, set}));
    }
    return fields;
}

Form::Tie<glm::vec3> GarmentForm::tieVector(glm::vec3 S::* member) const {
    return tieGarment<glm::vec3>([=](const S& garment) { return garment.*member; },
                                 [=](S& garment, glm::vec3 value) { garment.*member = value; });
}

void GarmentForm::addButton(const QString& label, const QString& tip, std::function<void(S&)> change) {
    auto* button = new QPushButton(label);
    button->setObjectName(label);
    button->setToolTip(tip);
    connect(button, &QPushButton::clicked, this,
            [this, label, change = std::move(change)] { editGarment(label, change); });
    rows().addRow(button);
}

void GarmentForm::showWhen(std::vector<QWidget*> fields, std::function<bool()> isShown) {
    whenRefreshed([this, fields = std::move(fields), isShown = std::move(isShown)] {
        for (QWidget* field : fields) {
            rows().setRowVisible(field, isShown());
        }
    });
}

} // namespace rigkiln
