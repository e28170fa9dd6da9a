#include "core/assets/cloth/presets.h"
#include "ui/panels/garment_pages.h"

#include <QComboBox>
#include <QDoubleSpinBox>

namespace rigkiln {
namespace {

/// The pull, in 1/s², and the drag, in 1/s, at the right ends of their sliders.
constexpr float strongestPull = 1500;
constexpr float strongestDrag = 8;

class PhysicalValues final : public GarmentForm {
public:
    PhysicalValues(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
        addPull();
        const Range rate{.step = 0.1, .decimals = 2, .unit = "/s"};
        addMember(tr("Damping"), tr("How quickly the cloth stops swinging"), &S::damping, rate, -1);
        addMember(tr("Air drag"), tr("How quickly the cloth takes the wind's speed"), &S::drag, rate, -1);
        addMember(tr("Friction"),
                  tr("The coefficient of friction. At 0 the cloth slides freely, and at 1 it stays on a slope of 45°."),
                  &S::friction, {.step = 0.05, .decimals = 2});
        addMember(tr("Max stretch"), tr("How much longer than in the model an edge may get. 0 means no limit."),
                  &S::maxStretch, {.step = 1, .decimals = 1, .unit = "%"}, 100);
        addMember(tr("Stretch compliance"), tr("How easily the cloth stretches. At 0 it resists as hard as it can."),
                  &S::stretchCompliance, {.step = 0.0001, .decimals = 6});
        addMember(tr("Bend compliance"), tr("How easily the cloth bends, on top of what Softness gives"),
                  &S::bendCompliance, {.step = 0.01, .decimals = 4});
        addAxes(tr("Gravity"), tr("The acceleration of gravity. On Earth it is −9.81 m/s² along Y."),
                {-1e5, 1e5, 0.5, 2, tr("m/s²")}, tieVector(&S::gravity));
    }

private:
    void addPull() {
        const auto setPull = [](S& garment, double pull) { garment.pull = static_cast<float>(std::min(pull, 1e9)); };
        addMember(tr("Pull"),
                  tr("How strongly the cloth is pulled back to its animated shape, which is where the joints alone "
                     "would put it"),
                  &S::pull, {.step = 5, .decimals = 2, .unit = "/s²"});
        addNumber(
            tr("Sag"), tr("Another way to set the pull: how far loose cloth hangs below its animated shape"),
            millimetreRange(),
            tieGarment<double>(
                [](const S& garment) { return garment.pull > 0 ? 1000 * sagOf(garment.pull, garment.gravity) : 0; },
                [=](S& garment, double sag) {
                    setPull(garment, sag > 0 ? pullForSag(sag / 1000, garment.gravity) : 0);
                }))
            ->setSpecialValueText(tr("No pull"));
        addNumber(tr("Offset kept"),
                  tr("Another way to set the pull: how much of its distance from the animated shape the cloth keeps "
                     "after each simulation step"),
                  {0.001, 100, 0.5, 3, "%"},
                  tieGarment<double>(
                      [this](const S& garment) { return 100 * keptOf(garment.pull, document().scene().cloth.step); },
                      [=, this](S& garment, double kept) {
                          setPull(garment, pullForKept(kept / 100, document().scene().cloth.step));
                      }));
    }
};

} // namespace

FabricPage::FabricPage(Document& document, ClothTools& tools) : GarmentForm(document, tools) {
    using Chosen = std::optional<Fabric>;
    QComboBox* list =
        addChoice<Chosen>(tr("Fabric"), tr("A preset for the settings below. It leaves Follows the body as it is."),
                          {{Fabric::Silk, tr("Silk")},
                           {Fabric::Cotton, tr("Cotton")},
                           {Fabric::Leather, tr("Leather")},
                           {Fabric::Mail, tr("Chain mail")},
                           {Fabric::Hair, tr("Hair")}},
                          tieGarment<Chosen>(fabricOf, [](S& garment, Chosen fabric) {
                              applyFabric(fabric.value_or(Fabric::Cotton), garment);
                          }));
    list->setPlaceholderText(tr("Custom"));
    // A slider's place, raised to `power`, is the share of `full` that the member has.
    const auto addFelt = [this](const QString& label, const QString& tip, float S::* member, float full, double power) {
        addPercentage(
            label, tip,
            tieGarment<double>([=](const S& garment) { return std::pow(std::abs(garment.*member / full), 1 / power); },
                               [=](S& garment, double place) {
                                   garment.*member = full * static_cast<float>(std::pow(place, power));
                               }));
    };
    addFelt(tr("Follows the body"),
            tr("At 0% the cloth hangs freely. At 100% it keeps close to the shape that it was modelled in."), &S::pull,
            strongestPull, 3);
    addFelt(tr("Softness"), tr("At 0% the cloth is as stiff as card. At 100% it drapes in fine folds."), &S::softness,
            1, 1);
    addFelt(tr("Catches the air"),
            tr("At 0% the wind does not move the cloth. At 100% the cloth is light, and flies with the wind."),
            &S::drag, -strongestDrag, 2);
    addFelt(tr("Grip"), tr("At 0% the cloth slides over the body, the floor and itself. At 100% it clings to them."),
            &S::friction, 1, 1);
    addSwitch(tr("Subdivide the baked mesh"),
              tr("Draw and bake a coarse mesh with the extra vertices that its simulation uses, for finer folds"),
              &S::subdividesMesh);
    auto* values = new PhysicalValues(document, tools);
    addSection(tr("Physical values"), values);
    whenRefreshed([values] { values->refresh(); });
}

} // namespace rigkiln
